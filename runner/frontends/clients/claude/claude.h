// Claude Code, as its shell and through its hooks. docs/internals/clients.md says what is covered.
#pragma once

#include "runner/frontends/clients/client.h"

namespace gatesh::clients::claude {

// In wiring.cc.
Result<std::vector<FileEdits>> wire(const Installation& installation);
Status prepare_launch(const Installation& installation, Strings& arguments, Environment& environment);
[[nodiscard]] Strings find_overrides(const Installation& installation);
// Whether the person or the repository has hooks of their own that may ask about a call.
[[nodiscard]] bool has_other_hooks(const Places& places, const Environment& environment);
// ~/.claude, and where the client makes its temporary files.
[[nodiscard]] std::string own_folder(const Environment& environment);
[[nodiscard]] std::string temporary_folder(const Environment& environment);

// In hooks.cc.
Result<int> answer_hook(std::string_view input, const Environment& environment);

// In shell.cc.
Result<std::optional<Unwrapped>> unwrap(const ShellInvocation& invocation, Environment& environment);
// Whether it is what the log has in the place of one of the client's own start-up scripts.
[[nodiscard]] bool is_start_up_command(std::string_view text);

// In rehearse.cc.
[[nodiscard]] Rehearsal rehearse(const Installation& installation);

inline constexpr Client kClient{
    .name = "claude",
    .title = "Claude Code",
    .wire = wire,
    .answer_hook = answer_hook,
    .unwrap = unwrap,
    .prepare_launch = prepare_launch,
    .find_overrides = find_overrides,
    .rehearse = rehearse,
    .add_folder_option = "--add-dir",
    .can_be_managed = true,
    .launch_needs_install = false,
    .advice =
        "Start Claude Code again to use it. In a repository that you do not trust, start it with "
        "`gatesh launch claude`."};

}  // namespace gatesh::clients::claude
