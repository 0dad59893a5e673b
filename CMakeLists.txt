cmake_minimum_required(VERSION 3.22)
project(gatesh VERSION 0.2.0 LANGUAGES CXX)

option(GATESH_TESTS "Build the tests" ON)
option(GATESH_WERROR "Make warnings errors, as the project's own checks do" OFF)
set(GATESH_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")
option(GATESH_FUZZ "Build the libFuzzer programs; needs Clang and GATESH_SANITIZE" OFF)
option(CMAKE_UNITY_BUILD "Compile each folder as one unit, which makes a full build three times as fast" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2")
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
                    -ffunction-sections -fdata-sections -fstack-protector-strong -fPIE)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(-Wl,--gc-sections,-z,relro,-z,now)
set(position_independent -static-pie)
# glibc aborts such a program if it has a run path, which conda's and Nix's compilers add to each.
if(NOT CMAKE_CROSSCOMPILING)
  include(CheckCXXSourceRuns)
  set(CMAKE_REQUIRED_FLAGS "-fPIE -static-pie")
  check_cxx_source_runs("int main() {}" static_pie_runs)
  if(NOT static_pie_runs)
    message(WARNING "This compiler makes no working static PIE, so gatesh is linked dynamically, and starts more slowly.")
    set(position_independent -pie)
  endif()
endif()
if(GATESH_SANITIZE)
  set(position_independent -pie)
  add_compile_options(-fsanitize=${GATESH_SANITIZE} -fno-sanitize-recover=all)
  add_compile_definitions(GATESH_SANITIZED)
  add_link_options(-fsanitize=${GATESH_SANITIZE})
endif()
if(GATESH_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link -O1 -gline-tables-only)
endif()

include(cmake/libraries.cmake)

# gatesh_library(FOLDER [EXCEPT REGEX] [USES TARGET...]) builds the sources under a folder. Its
# include path holds only a link to that folder, and those of the targets that it uses. So including a header of
# any other layer fails to build.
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
  file(RELATIVE_PATH own ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  cmake_path(GET own PARENT_PATH above)
  set(headers ${PROJECT_BINARY_DIR}/layers/${folder})
  file(MAKE_DIRECTORY ${headers}/${above})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${headers}/${own} SYMBOLIC)
  target_include_directories(gatesh_${folder} PUBLIC ${headers})
  target_link_libraries(gatesh_${folder} PUBLIC ${ARG_USES})
endfunction()

# Has a sanitized program's reports reach the tests. Only gatesh itself must be able to die as its command did.
function(gatesh_report_to_tests name)
  if(GATESH_SANITIZE)
    target_sources(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests/sanitized_program.cc)
    target_compile_definitions(${name} PRIVATE GATESH_IS_JUDGE=$<STREQUAL:${name},gatesh-judge>
                                               GATESH_ON_FAULT="$<IF:$<STREQUAL:${name},gatesh>,1,2>")
  endif()
endfunction()

# gatesh_program(NAME MAIN LIBRARY INSTALLED-IN). Static, since it starts often, and at an address of its own each time.
function(gatesh_program name main library destination)
  add_executable(${name} ${main})
  target_link_libraries(${name} PRIVATE ${library})
  target_link_options(${name} PRIVATE ${position_independent})
  gatesh_report_to_tests(${name})
  install(TARGETS ${name} DESTINATION ${destination})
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
