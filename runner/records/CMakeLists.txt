gatesh_library(records USES gatesh_settings)
