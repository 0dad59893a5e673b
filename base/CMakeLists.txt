gatesh_library(base USES static::boost_filesystem static::sodium static::yaml-cpp Threads::Threads)
