// For builds with GATESH_SANITIZE. Most of gatesh's processes have no standard error and can open no file to
// write, so each program maps the tests' file of reports as it starts, and its children inherit the mapping.
#pragma once

namespace gatesh {

#ifdef GATESH_SANITIZED
inline constexpr bool kIsSanitized = true;
#else
inline constexpr bool kIsSanitized = false;
#endif

// Made by tests/e2e/sanitizers.py, in a /home of its own.
inline constexpr const char* kSanitizerReports = "/home/.sanitizer-reports";
// The judge is confined before it starts, so it is handed that file.
inline constexpr int kJudgesReportsDescriptor = 4;

}  // namespace gatesh
