#include "tests/unit/support/scratch.h"

#include <gtest/gtest.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/process.h"

namespace gatesh {

Scratch::Scratch() : root_{join_path(testing::TempDir(), "gatesh-test-XXXXXX")} {
  EXPECT_NE(::mkdtemp(root_.data()), nullptr);
  root_ = real_path(root_);
}

Scratch::~Scratch() { EXPECT_TRUE(remove_tree(root_)); }

std::string Scratch::path(std::string_view relative) const { return absolute_path(root_, relative); }

void Scratch::write(std::string_view relative, std::string_view text) const {
  EXPECT_TRUE(replace_file(path(relative), text, text.starts_with("#!") ? 0755 : 0644));
}

std::string Scratch::shell(const std::string& script) const {
  const auto output = run_helper({
      .program = "/bin/bash",
      .arguments = {"-ec", "exec 2>&1\n" + script},
      .environment = {{"HOME=" + root_, "PATH=/usr/local/bin:/usr/bin:/bin", "GIT_CONFIG_NOSYSTEM=1",
                       "GIT_AUTHOR_NAME=Dev", "GIT_AUTHOR_EMAIL=dev@example.com", "GIT_COMMITTER_NAME=Dev",
                       "GIT_COMMITTER_EMAIL=dev@example.com"}},
      .folder = root_,
      .time_limit = std::chrono::minutes{2},
  });
  if (output && output->status == 0) return output->text;
  ADD_FAILURE() << script << "\n" << (output ? output->text : output.error().text());
  return {};
}

}  // namespace gatesh
