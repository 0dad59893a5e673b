gatesh_library(authority USES gatesh_records)
