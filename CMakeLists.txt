cmake_minimum_required(VERSION 3.22)
project(gatesh VERSION 0.1.0 LANGUAGES CXX)

option(GATESH_TESTS "Build the tests" ON)
option(GATESH_WERROR "Make warnings errors, as the project's own checks do" OFF)
option(GATESH_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(GATESH_FUZZ "Build the libFuzzer programs; needs Clang and GATESH_SANITIZE" OFF)
option(CMAKE_UNITY_BUILD "Compile each folder as one unit, which makes a full build three times as fast" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Designated initializers leave fields out on purpose. GCC 12 reports -Wrestrict inside std::string, GCC 13 takes
# any returned reference for dangling if an argument was a temporary, and Clang reports a deprecated call inside
# GCC 12's std::stable_sort.
add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${GATESH_WERROR}>:-Werror> -Wno-missing-field-initializers
                    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> $<$<CXX_COMPILER_ID:GNU>:-Wno-dangling-reference>
                    $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>
                    -ffunction-sections -fdata-sections -fstack-protector-strong)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(-Wl,--gc-sections)
if(GATESH_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
if(GATESH_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link -O1 -gline-tables-only)
endif()

include(cmake/libraries.cmake)

# gatesh_library(FOLDER [EXCEPT REGEX] [USES TARGET...]) builds the sources under a folder.
function(gatesh_library folder)
  cmake_parse_arguments(ARG "" "EXCEPT" "USES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/*.cc)
  list(FILTER sources EXCLUDE REGEX "main\\.cc$")
  if(ARG_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "${ARG_EXCEPT}")
  endif()
  add_library(gatesh_${folder} STATIC ${sources})
  set_target_properties(gatesh_${folder} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source ${sources})
    file(RELATIVE_PATH group ${PROJECT_SOURCE_DIR} ${source})
    cmake_path(GET group PARENT_PATH group)
    string(MAKE_C_IDENTIFIER ${group} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  target_include_directories(gatesh_${folder} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(gatesh_${folder} PUBLIC ${ARG_USES})
endfunction()

add_subdirectory(base)
add_subdirectory(classifier)
add_subdirectory(sandbox)
add_subdirectory(runner)
add_subdirectory(packaging)
if(GATESH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
