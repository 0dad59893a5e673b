gatesh_library(classifier USES gatesh_base static::z)
