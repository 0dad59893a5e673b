gatesh_library(authority USES gatesh_records)
# GCC 12 finds an uninitialized member in moving a variant that holds an empty struct.
target_compile_options(gatesh_authority PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
