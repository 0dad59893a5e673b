// The checks behind the built-in rules. built_in_rules.cc says in prose what each one is for.
#pragma once

#include "classifier/review/inquiry.h"

namespace gatesh::review {

// file_checks.cc
Checked check_gate_files(const Effect& effect, Inquiry& inquiry);
Checked check_agent_settings(const Effect& effect, Inquiry& inquiry);
Checked check_unset_path(const Effect& effect, Inquiry& inquiry);
Checked check_lost_files(const Effect& effect, Inquiry& inquiry);
Checked check_startup_files(const Effect& effect, Inquiry& inquiry);
Checked check_protected_files(const Effect& effect, Inquiry& inquiry);
Checked check_removed_checks(const Effect& effect, Inquiry& inquiry);
Checked check_outside_files(const Effect& effect, Inquiry& inquiry);
Checked check_remote_files(const Effect& effect, Inquiry& inquiry);
Checked check_file_modes(const Effect& effect, Inquiry& inquiry);

// git_checks.cc
Checked check_uncommitted_work(const Effect& effect, Inquiry& inquiry);
Checked check_lost_commits(const Effect& effect, Inquiry& inquiry);

// push_checks.cc
Checked check_remote_history(const Effect& effect, Inquiry& inquiry);
Checked check_deploy_branches(const Effect& effect, Inquiry& inquiry);
Checked check_foreign_remote(const Effect& effect, Inquiry& inquiry);

// secret_checks.cc
Checked check_credential_reads(const Effect& effect, Inquiry& inquiry);
Checked check_personal_reads(const Effect& effect, Inquiry& inquiry);
Checked check_printed_secrets(const Effect& effect, Inquiry& inquiry);
Checked check_written_masks(const Effect& effect, Inquiry& inquiry);
Checked check_secret_copies(const Effect& effect, Inquiry& inquiry);

// commit_checks.cc
// Files that `git add` or `git commit` would take from the work tree.
Result<Strings> files_taken(const effects::GitFacts& git, evidence::Repository& repository);
// What is staged for a commit, or would go with a push.
Result<std::string_view> patch_of(const Effect& effect, evidence::Repository& repository, Inquiry& inquiry);
Checked check_secrets_in_git(const Effect& effect, Inquiry& inquiry);

// customer_checks.cc
Checked check_customer_data(const Effect& effect, Inquiry& inquiry);

// network_checks.cc
Checked check_secrets_leaving(const Effect& effect, Inquiry& inquiry);
Checked check_repository_leaving(const Effect& effect, Inquiry& inquiry);
Checked check_uploads(const Effect& effect, Inquiry& inquiry);
Checked check_remote_requests(const Effect& effect, Inquiry& inquiry);
Checked check_unseen_code(const Effect& effect, Inquiry& inquiry);

// tool_checks.cc
Checked check_signals(const Effect& effect, Inquiry& inquiry);
Checked check_production_commands(const Effect& effect, Inquiry& inquiry);
Checked check_dotenv_database(const Effect& effect, Inquiry& inquiry);
// What a tool's table, or the learned screen, says is harmful in itself.
Checked check_stated_harm(const Effect& effect, Inquiry& inquiry, Harm harm);
template <Harm harm>
Checked check_stated(const Effect& effect, Inquiry& inquiry) {
  return check_stated_harm(effect, inquiry, harm);
}

// containers.cc
Checked excuse_own_containers(const Effect& effect, Inquiry& inquiry);

// exceptions.cc. A finding here says why the effect is fine after all.
Checked excuse_own_making(const Effect& effect, Inquiry& inquiry);
Checked excuse_caches(const Effect& effect, Inquiry& inquiry);
Checked excuse_new_neighbour(const Effect& effect, Inquiry& inquiry);
Checked excuse_own_worktree(const Effect& effect, Inquiry& inquiry);
Checked excuse_editor_preferences(const Effect& effect, Inquiry& inquiry);
Checked excuse_throwaway_database(const Effect& effect, Inquiry& inquiry);
Checked excuse_trial_run(const Effect& effect, Inquiry& inquiry);
Checked excuse_elevated_look(const Effect& effect, Inquiry& inquiry);

}  // namespace gatesh::review
