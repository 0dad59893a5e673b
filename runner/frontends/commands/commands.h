// The subcommands. Each describes itself in its own file, and has a place in the list in commands.cc.
#pragma once

#include "runner/frontends/commands/subcommand.h"

namespace gatesh {

extern const Subcommand kCheckCommand, kDeniedCommand, kApproveCommand, kWatchCommand, kModeCommand,
    kDiffCommand, kUndoCommand, kLogCommand, kReportCommand, kTrustCommand, kRulesCommand, kAutoModeCommand,
    kPsCommand, kStopCommand, kDoctorCommand, kJobCommand, kInstallCommand, kUninstallCommand, kLaunchCommand,
    kHookCommand, kMcpCommand, kStatusCommand, kHelpCommand;

// What gatesh takes among bash's own flags. shell/invocation.cc reads them.
inline constexpr Option kProfileOption{
    "profile", "NAME", "one of dev (the default), offline, readonly, ci; or a file of your own"};
inline constexpr Option kModeOption{"mode", "MODE",
                                    "one of auto (the default), manual, acceptEdits, bypassPermissions"};
inline constexpr Option kIntentOption{"intent", "MESSAGE",
                                      "something that you said to the agent; repeat it, oldest first"};
inline constexpr Option kShellConversationOption{"conversation", "ID",
                                                 "commands with one ID keep one workspace"};
inline constexpr Option kShellWorkspaceOption{"workspace", "DIR", "the folder that commands may change"};
inline constexpr Option kAddDirOption{"add-dir", "DIR",
                                      "a further folder that belongs to the workspace; repeat it"};
inline constexpr Option kTimeoutOption{"timeout", "SECONDS",
                                       "end a command after this long, with status 124"};

// The one that a command line starts with, unless it means a script. If it could mean both, says which is
// taken.
[[nodiscard]] const Subcommand* choose_subcommand(const Strings& words);

// `words` are those after its name. Returns the exit status.
int run_subcommand(const Subcommand& command, const Strings& words);

[[nodiscard]] std::string help_text();

// For a first word that is neither a subcommand nor a script.
[[nodiscard]] std::string subcommand_hint(std::string_view word);

}  // namespace gatesh
