#include "runner/frontends/clients/patch.h"

#include <gtest/gtest.h>

namespace gatesh::clients {
namespace {

std::string files_in_patch(std::string_view body) {
  constexpr const char* kHows[] = {"list", "read", "edit", "rewrite", "replace", "remove"};
  const auto call = patch_call(concat("*** Begin Patch\n", body, "\n*** End Patch"), "/shop");
  if (!call) return call.error().cause;
  Strings uses;
  for (const auto& use : call->files) uses.push_back(concat(kHows[static_cast<int>(use.how)], ' ', use.path));
  return join(uses, ", ");
}

TEST(Patch, NamesEveryFileThatItChanges) {
  const std::pair<std::string_view, std::string_view> rows[] = {
      {"*** Add File: a b.txt\n+x\n*** Delete File: /etc/hosts", "rewrite /shop/a b.txt, remove /etc/hosts"},
      {"*** Update File: a\r\n*** Move to: ../b\r\n@@\r\n-x\r\n+y\r", "edit /shop/a, replace /b"},
      {"  *** Delete File: ~/a  ", "remove /shop/~/a"},
      {"*** Add File:a", "rewrite /shop/a"},
      {"*** Add File: notes\n+*** Delete File: a\n-*** Delete File: b", "rewrite /shop/notes"},
      {"*** Add File:", "rewrite /shop"},
  };
  for (const auto& [body, expected] : rows) EXPECT_EQ(files_in_patch(body), expected) << body;
  for (const std::string_view body : {"*** Add File:  .envrc", "*** Add File: .envrc\u00a0"})
    EXPECT_TRUE(files_in_patch(body).ends_with("white space")) << body;
}

TEST(Patch, ACommandIsAPatchOnlyIfItIsNothingElse) {
  const std::string patch = "\n*** Begin Patch\n*** Add File: a\n+$(date)\n*** End Patch\n";
  const std::pair<std::string, bool> rows[] = {
      {concat("apply_patch <<'EOF'", patch, "EOF\n"), true},
      {concat("apply_patch <<EOF", patch, "EOF"), false},
      {concat("apply_patch <<'EOF'; ls", patch, "EOF"), false},
      {concat("apply_patch <<'EOF'", patch, "EOF\nls"), false},
      {concat("apply_patch <<'EOF'", patch, "EOF\nls", patch, "EOF"), false},
      {concat("ls; apply_patch <<'EOF'", patch, "EOF"), false},
      {"apply_patch <<'", false},
  };
  for (const auto& [command, expected] : rows) EXPECT_EQ(is_patch_command(command), expected) << command;
}

}  // namespace
}  // namespace gatesh::clients
