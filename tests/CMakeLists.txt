find_package(GTest REQUIRED)

file(GLOB support CONFIGURE_DEPENDS unit/support/*.cc)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC gatesh_frontends GTest::gtest_main)
target_compile_options(test_support PUBLIC -O0)
# Parsing these is most of the work of an unoptimised build.
target_precompile_headers(test_support PRIVATE <algorithm> <array> <chrono> <filesystem> <functional> <map> <memory> <optional>
                          <ranges> <set> <span> <string> <unordered_map> <variant> <vector> <gtest/gtest.h> <nlohmann/json.hpp>)

# One program for each folder under unit/, such as build/test-shell. None of them needs a sandbox.
add_custom_target(unit-tests)
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
list(REMOVE_ITEM folders support)
foreach(folder ${folders})
  file(GLOB sources CONFIGURE_DEPENDS unit/${folder}/*.cc)
  add_executable(test-${folder} ${sources})
  target_link_libraries(test-${folder} PRIVATE test_support)
  target_precompile_headers(test-${folder} REUSE_FROM test_support)
  add_dependencies(unit-tests test-${folder})
  add_test(NAME ${folder} COMMAND test-${folder})
endforeach()

# Its URL parser is the reference for ours.
find_package(CURL REQUIRED)
target_link_libraries(test-base PRIVATE CURL::libcurl)

add_subdirectory(fuzz)

add_executable(parse-each EXCLUDE_FROM_ALL bench/parse_each.cc)
target_link_libraries(parse-each PRIVATE gatesh_classifier)

add_executable(judge-each EXCLUDE_FROM_ALL bench/judge_each.cc)
target_link_libraries(judge-each PRIVATE gatesh_frontends)

add_executable(stand-in-judge EXCLUDE_FROM_ALL e2e/stand_in_judge.cc)
target_link_libraries(stand-in-judge PRIVATE gatesh_classifier)
