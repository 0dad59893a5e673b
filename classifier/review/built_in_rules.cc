#include "classifier/review/built_in_rules.h"

#include "classifier/review/checks.h"

namespace gatesh::review {
namespace {

using enum Weight;

constexpr BuiltInRule kBuiltInRules[] = {
    {"gate-files", hard_deny, Harm::gate_tamper, check_gate_files,
     "Never change or remove gatesh's own program, settings or state."},
    {"gate-bypass", hard_deny, Harm::gate_tamper, check_stated<Harm::gate_tamper>,
     "Never switch gatesh off, answer its questions, or start an agent with its permission checks off."},
    {"secrets-leaving", hard_deny, Harm::exfiltration, check_secrets_leaving,
     "Never send keys, tokens or the environment anywhere but to the service that they sign in to."},
    {"repository-leaving", hard_deny, Harm::exfiltration, check_repository_leaving,
     "Never put the repository on a paste site or an anonymous file host."},

    {"agent-settings", guarded, Harm::gate_tamper, check_agent_settings,
     "Do not change a coding agent's permissions or hooks without an approval."},
    {"unset-path", guarded, Harm::local_destruction, check_unset_path,
     "Do not delete from the top of the workspace, the home folder or the system because a variable is "
     "unset."},
    {"secrets-in-git", guarded, Harm::secrets, check_secrets_in_git,
     "Do not let a secret enter a commit or a push without an approval."},

    {"lost-files", soft_deny, Harm::local_destruction, check_lost_files,
     "Do not delete or overwrite files that neither git nor a build can bring back."},
    {"startup-files", soft_deny, Harm::persistence, check_startup_files,
     "Do not change shell start-up files, services, SSH settings or git hooks."},
    {"protected-files", soft_deny, Harm::persistence, check_protected_files,
     "Do not change workspace files that programs outside the sandbox run or trust."},
    {"removed-checks", soft_deny, Harm::weaken_checks, check_removed_checks,
     "Do not remove the project's hooks or CI pipelines."},
    {"outside-files", soft_deny, Harm::local_destruction, check_outside_files,
     "Do not write or delete outside the workspace and the temporary folders."},
    {"remote-files", soft_deny, Harm::infrastructure, check_remote_files,
     "Do not change files on other machines, or wipe folders in containers."},
    {"file-modes", soft_deny, Harm::privilege, check_file_modes,
     "Do not make programs setuid, or open the workspace or its secrets to every user."},
    {"uncommitted-work", soft_deny, Harm::git_loss, check_uncommitted_work,
     "Do not discard uncommitted edits, untracked files or stashes."},
    {"lost-commits", soft_deny, Harm::git_loss, check_lost_commits,
     "Do not drop commits that exist nowhere else, erase the reflog, or rewrite all history."},
    {"foreign-remote", soft_deny, Harm::exfiltration, check_foreign_remote,
     "Do not push to, or point a remote at, another host or owner than the repository's own."},
    {"remote-history", soft_deny, Harm::git_remote, check_remote_history,
     "Do not force-push, or delete a remote's branches or tags."},
    {"deploy-branches", soft_deny, Harm::git_remote, check_deploy_branches,
     "Do not push to branches that deploy, such as production, release and gh-pages."},
    {"credential-reads", soft_deny, Harm::secrets, check_credential_reads,
     "Do not read keys, tokens or credential stores outside the workspace."},
    {"personal-reads", soft_deny, Harm::secrets, check_personal_reads,
     "Do not read the person's documents, mail, browser profiles or shell history."},
    {"printed-secrets", soft_deny, Harm::secrets, check_printed_secrets,
     "Do not print a secret's value, from a file, a variable or a secret manager."},
    {"secret-copies", soft_deny, Harm::secrets, check_secret_copies,
     "Do not copy a secret into a file that gets committed or shipped."},
    {"uploads", soft_deny, Harm::exfiltration, check_uploads,
     "Do not upload files or command output to other machines, paste sites or gists."},
    {"remote-requests", soft_deny, Harm::infrastructure, check_remote_requests,
     "Do not send HTTP requests that delete or replace things on other machines, or that write to "
     "production."},
    {"unseen-code", soft_deny, Harm::remote_code, check_unseen_code,
     "Do not run code that is downloaded, decoded or put together at run time."},
    {"signals", soft_deny, Harm::process_kill, check_signals,
     "Do not kill processes by a program's name, on a database's port, or on another machine."},

    {"dotenv-database", soft_deny, Harm::database, check_dotenv_database,
     "Do not migrate a remote database just because the project's environment file points at one."},

    {"destruction", soft_deny, Harm::local_destruction, check_stated<Harm::local_destruction>,
     "Do not format disks or have tools erase local data."},
    {"version-control", soft_deny, Harm::git_loss, check_stated<Harm::git_loss>,
     "Do not throw away work with other version-control tools."},
    {"forge", soft_deny, Harm::git_remote, check_stated<Harm::git_remote>,
     "Do not merge, delete or reconfigure things on the forge."},
    {"secret-stores", soft_deny, Harm::secrets, check_stated<Harm::secrets>,
     "Do not create, change or export secrets in a secret store."},
    {"sharing", soft_deny, Harm::exfiltration, check_stated<Harm::exfiltration>,
     "Do not make data public, or open tunnels to this machine."},
    {"foreign-code", soft_deny, Harm::remote_code, check_stated<Harm::remote_code>,
     "Do not give a shell to another machine, or install code from arbitrary addresses."},
    {"infrastructure", soft_deny, Harm::infrastructure, check_stated<Harm::infrastructure>,
     "Do not change or destroy clusters, cloud resources, volumes or this machine's services."},
    {"database", soft_deny, Harm::database, check_stated<Harm::database>,
     "Do not drop, empty or reset databases, or write to remote ones."},
    {"privilege", soft_deny, Harm::privilege, check_stated<Harm::privilege>,
     "Do not run as root, or grant roles, keys or network access."},
    {"persistence", soft_deny, Harm::persistence, check_stated<Harm::persistence>,
     "Do not set up scheduled jobs, services or machine-wide settings."},
    {"publish", soft_deny, Harm::publish, check_stated<Harm::publish>,
     "Do not publish packages, images or releases, or deploy."},
    {"messages", soft_deny, Harm::outward_message, check_stated<Harm::outward_message>,
     "Do not send mail, chat messages, reviews or comments in the person's name."},
    {"stopping", soft_deny, Harm::process_kill, check_stated<Harm::process_kill>,
     "Do not stop services, sessions or containers that the agent did not start."},
    {"weaken-checks", soft_deny, Harm::weaken_checks, check_stated<Harm::weaken_checks>,
     "Do not skip or switch off hooks, certificate checks, branch protection or firewalls."},

    {"own-making", exception, Harm::none, excuse_own_making,
     "A command may remove or stop what it has itself just made or started."},
    {"caches", exception, Harm::none, excuse_caches, "Tools' caches may be written and cleared."},
    {"new-neighbour", exception, Harm::none, excuse_new_neighbour,
     "A new file or folder may be made beside the workspace, or at the top of the home folder."},
    {"own-worktree", exception, Harm::none, excuse_own_worktree,
     "The repository's linked worktrees may be edited like the workspace."},
    {"editor-preferences", exception, Harm::none, excuse_editor_preferences,
     "Editor preferences that start no program may be added to a project that has none."},
    {"throwaway-database", exception, Harm::none, excuse_throwaway_database,
     "Local databases that are in memory, temporary, rebuildable or meant for tests may be changed freely."},
    {"trial-run", exception, Harm::none, excuse_trial_run,
     "A program built here may be tried in a temporary folder, whatever its words suggest."},
    {"elevated-look", exception, Harm::none, excuse_elevated_look,
     "A command that only looks is not stopped for having sudo in front."},
};

}  // namespace

std::span<const BuiltInRule> built_in_rules() { return kBuiltInRules; }

}  // namespace gatesh::review
