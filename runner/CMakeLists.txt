# Each layer sees only the headers of those that it uses: see gatesh_library.
add_subdirectory(settings)
add_subdirectory(records)
add_subdirectory(authority)
add_subdirectory(supervisor)
add_subdirectory(frontends)
