add_executable(compile-tables tools/compile_tables_main.cc)
target_include_directories(compile-tables PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(compile-tables PRIVATE gatesh_gate)

file(GLOB_RECURSE tables CONFIGURE_DEPENDS tools/tables/*.yaml)
set(catalog ${CMAKE_CURRENT_BINARY_DIR}/built_in_tables.cc)
add_custom_command(OUTPUT ${catalog} COMMAND compile-tables ${catalog} ${tables}
                   DEPENDS compile-tables ${tables} COMMENT "Compiling the tool tables" VERBATIM)
add_library(gatesh_tables STATIC ${catalog})
target_include_directories(gatesh_tables PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(gatesh_tables PUBLIC gatesh_gate)

gatesh_library(classifier EXCEPT /model/service/ USES gatesh_tables static::z)
gatesh_program(gatesh-judge judge/main.cc gatesh_classifier libexec/gatesh)
add_subdirectory(learned/training)
add_subdirectory(model/service)
