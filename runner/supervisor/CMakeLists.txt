gatesh_library(supervisor USES gatesh_authority)
gatesh_program(gatesh-supervisor main.cc gatesh_supervisor libexec/gatesh)
