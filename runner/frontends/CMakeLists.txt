gatesh_library(frontends USES gatesh_supervisor gatesh_classifier)
target_compile_definitions(gatesh_frontends PUBLIC GATESH_VERSION="${PROJECT_VERSION}")

gatesh_program(gatesh-registries registries/main.cc gatesh_supervisor libexec/gatesh)
gatesh_program(gatesh main.cc gatesh_frontends bin)
add_dependencies(gatesh gatesh-supervisor gatesh-judge gatesh-registries gatesh-model)
