// The programs that make up gatesh, and where they are.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "base/result.h"

namespace gatesh {

constexpr const char* kSupervisorName = "gatesh-supervisor";
constexpr const char* kJudgeName = "gatesh-judge";
constexpr const char* kRegistriesName = "gatesh-registries";
constexpr const char* kModelServiceName = "gatesh-model";
inline constexpr std::array kCompanions{kSupervisorName, kJudgeName, kRegistriesName, kModelServiceName};

// Beside the running program, or in ../libexec/gatesh.
Result<std::string> find_companion(std::string_view name);

// Differs from one build of a program to the next, as what it passes in base/wire.h's format may.
[[nodiscard]] std::string identity_of(const std::string& program);
// Of the running one.
[[nodiscard]] const std::string& build_identity();

}  // namespace gatesh
