set(with_facts "/(compiled_facts|credentials|gate/.*)\\.cc$")
gatesh_library(base EXCEPT ${with_facts}
               USES static::boost_filesystem static::sodium static::yaml-cpp Threads::Threads)
target_compile_definitions(gatesh_base PRIVATE GATESH_VERSION="${PROJECT_VERSION}")

# The facts from the tool tables stand apart, because a program that uses the rest of base/ compiles them.
add_executable(compile-facts compile_facts_main.cc)
target_link_libraries(compile-facts PRIVATE gatesh_base)
set(tools ${PROJECT_SOURCE_DIR}/classifier/tools)
file(GLOB tables CONFIGURE_DEPENDS ${tools}/tables/*.yaml)
set(sources ${tools}/credentials.yaml ${tools}/traits.yaml ${tables})
set(facts ${CMAKE_CURRENT_BINARY_DIR}/built_in_facts.cc)
add_custom_command(OUTPUT ${facts} COMMAND compile-facts ${facts} ${sources}
                   DEPENDS compile-facts ${sources} COMMENT "Compiling the tools' facts" VERBATIM)
add_library(gatesh_facts STATIC compiled_facts.cc credentials.cc ${facts})
target_link_libraries(gatesh_facts PUBLIC gatesh_base)
add_subdirectory(gate)
