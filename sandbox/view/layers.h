// The person's package caches, each under a layer of the sandbox's own that takes every change. A layer must
// be mounted only once, so init does that, and views are given copies.
#pragma once

#include <span>
#include <string>

#include "sandbox/view/plan.h"

namespace gatesh::sandbox {

// In init. Where overlayfs cannot be had, the private home's own cache is used instead, and starts cold.
void mount_layers(const std::string& stage, std::span<const Mount> mounts);

// Where that leaves it.
[[nodiscard]] std::string layer_in(const std::string& stage, const Mount& mount);

}  // namespace gatesh::sandbox
