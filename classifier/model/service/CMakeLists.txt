# The only program that links HTTP and TLS.
find_package(CURL REQUIRED)
add_executable(gatesh-model main.cc adviser.cc apis.cc command.cc http.cc)
target_link_libraries(gatesh-model PRIVATE gatesh_classifier CURL::libcurl)
target_link_options(gatesh-model PRIVATE -pie)
gatesh_report_to_tests(gatesh-model)
install(TARGETS gatesh-model DESTINATION libexec/gatesh)
