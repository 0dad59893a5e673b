gatesh_library(runner USES gatesh_classifier gatesh_sandbox)
target_compile_definitions(gatesh_runner PRIVATE GATESH_VERSION="${PROJECT_VERSION}")

add_executable(gatesh main.cc)
target_link_libraries(gatesh PRIVATE gatesh_runner)
if(NOT GATESH_SANITIZE)
  target_link_options(gatesh PRIVATE -static)
endif()
install(TARGETS gatesh)
