gatesh_library(runner USES gatesh_classifier gatesh_sandbox)
target_compile_definitions(gatesh_runner PUBLIC GATESH_VERSION="${PROJECT_VERSION}")

add_executable(gatesh frontends/main.cc)
target_link_libraries(gatesh PRIVATE gatesh_runner)
add_dependencies(gatesh gatesh-model)
if(NOT GATESH_SANITIZE)
  target_link_options(gatesh PRIVATE -static)
endif()
if(CMAKE_BUILD_TYPE STREQUAL Release)
  set(hot_code ${PROJECT_SOURCE_DIR}/cmake/hot_code.ld)
  target_link_options(gatesh PRIVATE -Wl,-T,${hot_code})
  set_target_properties(gatesh PROPERTIES LINK_DEPENDS ${hot_code})
endif()
install(TARGETS gatesh)

add_executable(compile-profiles settings/profile/compile_main.cc settings/profile/profile_file.cc
                                settings/sections.cc)
target_link_libraries(compile-profiles PRIVATE gatesh_gate)
file(GLOB profiles CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/profiles/*.yaml)
add_custom_command(OUTPUT compiled_profiles.cc
                   COMMAND compile-profiles ${CMAKE_CURRENT_BINARY_DIR}/compiled_profiles.cc ${profiles}
                   DEPENDS compile-profiles ${profiles})
target_sources(gatesh_runner PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/compiled_profiles.cc)
