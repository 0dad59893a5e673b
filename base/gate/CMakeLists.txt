gatesh_library(gate USES gatesh_facts)
