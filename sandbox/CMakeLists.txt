gatesh_library(sandbox USES gatesh_base static::cap)
