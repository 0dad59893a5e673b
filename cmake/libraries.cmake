# Static archives only: gatesh starts once per command, and shared libraries would triple that time.
function(gatesh_static_library name)
  find_library(${name}_ARCHIVE lib${name}.a REQUIRED)
  add_library(static::${name} STATIC IMPORTED)
  set_target_properties(static::${name} PROPERTIES IMPORTED_LOCATION ${${name}_ARCHIVE})
endfunction()

foreach(name yaml-cpp seccomp cap sodium boost_filesystem z)
  gatesh_static_library(${name})
endforeach()

# Used as headers alone.
foreach(header boost/process.hpp cereal/cereal.hpp nlohmann/json.hpp spdlog/spdlog.h)
  string(MAKE_C_IDENTIFIER ${header} variable)
  find_path(${variable} ${header} REQUIRED)
endforeach()
add_compile_definitions(FMT_HEADER_ONLY SPDLOG_FMT_EXTERNAL)

find_package(Threads REQUIRED)
