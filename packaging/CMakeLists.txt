# What is installed besides the programs, and the .deb and tarball made of it. Paths are relative to the
# prefix and to each other, so the tree can be moved.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
install(CODE "
  execute_process(COMMAND \"${CMAKE_CURRENT_SOURCE_DIR}/describe.sh\" \"${generated}\"
                          ${CMAKE_CROSSCOMPILING_EMULATOR} \"$<TARGET_FILE:gatesh>\"
                  COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND \"${CMAKE_CURRENT_SOURCE_DIR}/notices.sh\" OUTPUT_FILE \"${generated}/copyright\"
                  RESULT_VARIABLE lacks_notices)
  if(lacks_notices AND CMAKE_INSTALL_PREFIX MATCHES _CPack_Packages)
    message(FATAL_ERROR \"A package must carry the notices of the libraries linked in\")
  endif()
  # Debian's zsh looks in a folder of its own under /usr.
  set(zsh_folder site-functions)
  if(CMAKE_INSTALL_PREFIX MATCHES \"/usr$\" AND EXISTS /etc/debian_version)
    set(zsh_folder vendor-completions)
  endif()
")
install(FILES ${generated}/gatesh.1.gz DESTINATION share/man/man1)
install(FILES ${generated}/gatesh.yaml.5.gz DESTINATION share/man/man5)
install(FILES ${generated}/gatesh.bash DESTINATION share/bash-completion/completions RENAME gatesh)
install(FILES ${generated}/gatesh.zsh DESTINATION "share/zsh/\${zsh_folder}" RENAME _gatesh)
install(FILES ${generated}/gatesh.fish DESTINATION share/fish/vendor_completions.d)
install(FILES ${generated}/copyright DESTINATION share/doc/gatesh)
install(FILES config.schema.json DESTINATION share/gatesh)
install(DIRECTORY apparmor action ../profiles DESTINATION share/gatesh)
install(DIRECTORY examples ../docs/ DESTINATION share/doc/gatesh)

# Some clients accept a shell only under this name.
file(CREATE_LINK ../../../bin/gatesh ${CMAKE_CURRENT_BINARY_DIR}/bash SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/bash DESTINATION libexec/gatesh/bin)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME gatesh-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The gatesh maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "shell for coding agents that judges and sandboxes each command")
set(CPACK_PACKAGE_DESCRIPTION "gatesh stands in for bash. It judges each command, and runs what it approves
in a sandbox that opens only what that command needs.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION shells)
# Only gatesh-model, which starts once a model is configured, needs libraries. The other programs are static.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "bash (>= 5)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git, libcurl4, libstdc++6")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/debian/postinst
                                       ${CMAKE_CURRENT_SOURCE_DIR}/debian/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
