gatesh_library(settings USES gatesh_gate gatesh_sandbox)

add_executable(compile-profiles profile/compile_main.cc profile/profile_file.cc sections.cc)
target_include_directories(compile-profiles PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(compile-profiles PRIVATE gatesh_gate)
file(GLOB profiles CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/profiles/*.yaml)
add_custom_command(OUTPUT compiled_profiles.cc
                   COMMAND compile-profiles ${CMAKE_CURRENT_BINARY_DIR}/compiled_profiles.cc ${profiles}
                   DEPENDS compile-profiles ${profiles})
target_sources(gatesh_settings PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/compiled_profiles.cc)
