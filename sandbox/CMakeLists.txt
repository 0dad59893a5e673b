gatesh_library(sandbox USES gatesh_base static::cap static::z)

add_executable(compile-filters kernel/filter_main.cc)
target_include_directories(compile-filters PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(compile-filters PRIVATE static::seccomp)
add_custom_command(OUTPUT compiled_filters.cc COMMAND compile-filters compiled_filters.cc DEPENDS compile-filters)
target_sources(gatesh_sandbox PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/compiled_filters.cc)
