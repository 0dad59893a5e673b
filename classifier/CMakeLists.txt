# The table loader stands apart because the build itself runs it.
add_library(gatesh_table_loader STATIC tools/table.cc effects/vocabulary.cc)
target_link_libraries(gatesh_table_loader PUBLIC gatesh_base)
add_executable(compile-tables tools/compile_tables_main.cc)
target_link_libraries(compile-tables PRIVATE gatesh_table_loader)

file(GLOB_RECURSE tables CONFIGURE_DEPENDS tools/tables/*.yaml)
set(catalog ${CMAKE_CURRENT_BINARY_DIR}/built_in_tables.cc)
add_custom_command(OUTPUT ${catalog} COMMAND compile-tables ${catalog} ${tables}
                   DEPENDS compile-tables ${tables} COMMENT "Compiling the tool tables" VERBATIM)
add_library(gatesh_tables STATIC ${catalog})
target_link_libraries(gatesh_tables PUBLIC gatesh_table_loader)

gatesh_library(classifier EXCEPT "/(tools/table|effects/vocabulary|model/service/.*)\\.cc$"
               USES gatesh_facts gatesh_tables static::z)
add_subdirectory(learned/training)
add_subdirectory(model/service)
