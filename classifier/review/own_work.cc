#include "classifier/review/own_work.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/shown_file.h"
#include "base/word_list.h"
#include "classifier/review/checks.h"
#include "classifier/words/pieces.h"

namespace gatesh::review {
namespace {

using evidence::Repository;
using std::ranges::all_of;
using std::ranges::any_of;

std::vector<OwnProcess> jobs_of(const Inquiry& inquiry) {
  return inquiry.situation().jobs ? inquiry.situation().jobs() : std::vector<OwnProcess>{};
}

Result<bool> takes_only_own_work(const Effect& effect, Repository& repository, Inquiry& inquiry) {
  effects::GitFacts taking = effect.git;
  if (taking.op == GitOp::stash_save) taking.op = GitOp::add;
  TRY_ASSIGN(Strings paths, files_taken(taking, repository));
  TRY_ASSIGN(const Strings staged, repository.staged());
  for (const std::string& name : staged) paths.push_back(join_path(repository.top(), name));
  const auto is_own = [&](const std::string& path) {
    const std::string name{relative_to(path, repository.top())};
    const auto index = repository.index();
    return is_agents_own_work(path, inquiry) || (index && (*index)->find(name) && !has(staged, name) &&
                                                 repository.edited_within(name).value_or({name}).empty());
  };
  const auto head = repository.resolve("HEAD");
  return all_of(paths, is_own) &&
         (!effect.git.amend || (head && are_own_commits({*head}, repository, inquiry)));
}

}  // namespace

bool is_agents_own_work(const std::string& path, Inquiry& inquiry) {
  if (!inquiry.situation().history) return false;
  const FileHistory history = inquiry.situation().history(path);
  if (history.is_made || history.earlier_versions.empty()) return history.is_made;
  // Not the index: what somebody has staged is uncommitted work too.
  Repository* repository = inquiry.repositories().containing(parent_path(path));
  const auto committed =
      repository ? repository->committed_text(relative_to(path, repository->top())) : Error{};
  return committed && has(history.earlier_versions, version_of(*committed));
}

bool saves_only_own_work(Inquiry& inquiry) {
  const auto& calls = inquiry.analysis().invocations;
  const auto saves = [](const Invocation& call) {
    return is_git(call, {"commit", "stash", "rebase"}) && !call.read_only;
  };
  // These bring in work, or commits, that cannot be told from the agent's afterwards.
  const auto brings_in = [](const Invocation& call) {
    return is_git(call, {"fetch", "pull", "merge", "cherry-pick", "am", "apply", "reset"}) ||
           (is_git(call, {"stash"}) && has_word(call, {"pop", "apply"})) ||
           (is_one_of(call.program, {"cp", "mv"}) && call.in_text);
  };
  if (!inquiry.situation().deeds.are_kept || std::ranges::none_of(calls, saves) || any_of(calls, brings_in))
    return false;
  const auto switches = [](const Invocation& call) {
    return is_git(call, {"checkout", "switch"}) || (call.program == "gh" && has_word(call, {"checkout"}));
  };
  for (const Invocation& call : calls) {
    // What they rewrite is looked up from HEAD as it is now.
    if ((is_git(call, {"rebase"}) || has_word(call, {"--amend"})) && any_of(calls, switches)) return false;
    if (!is_git(call, {"rebase"})) continue;
    Repository* repository = inquiry.repositories().containing(call.folder);
    const Strings onto = git_operands(call);
    const auto moved = repository && onto.size() == 1 ? repository->commits_ahead("HEAD", onto[0]) : Error{};
    if (!moved || !are_own_commits(*moved, *repository, inquiry)) return false;
  }
  return all_of(inquiry.analysis().effects, [&](const Effect& effect) {
    const GitOp op = effect.git.op;
    if (op != GitOp::add && op != GitOp::commit && op != GitOp::stash_save) return true;
    Repository* repository = inquiry.repository_of(effect);
    return !repository || takes_only_own_work(effect, *repository, inquiry).value_or(false);
  });
}

bool are_own_commits(const Strings& ids, Repository& repository, const Inquiry& inquiry) {
  return all_of(ids, [&](const std::string& id) {
    // A commit's own date is whatever its maker says. Once it is packed, nothing is known.
    const auto object =
        entry_info(concat(repository.folders().common, "/objects/", id.substr(0, 2), '/', id.substr(2)));
    const int64_t written = object ? milliseconds_of(object->st_mtim) : 0;
    return any_of(inquiry.situation().deeds.own_saves,
                  [written](const Period& save) { return save.begin <= written && written <= save.end; });
  });
}

bool names_own_job(const std::string& pattern, const Inquiry& inquiry) {
  const std::vector<OwnProcess> jobs = pattern.empty() ? std::vector<OwnProcess>{} : jobs_of(inquiry);
  return !jobs.empty() && all_of(split(pattern, '|'), [&jobs](std::string_view name) {
    return any_of(jobs, [name](const OwnProcess& job) {
      return contains(job.name, name) || contains(job.command_line, name);
    });
  });
}

bool reaches_own_database(const Invocation& call, const Inquiry& inquiry) {
  std::string addressed = concat(join(call.words, " "), ' ', join(call.assignments, " "));
  for (const char* name : {"PGHOST", "PGPORT", "DATABASE_URL"})
    addressed += concat(' ', inquiry.situation().environment.get(name));
  const auto ports_in = [](std::string_view text) {
    Strings ports = words::pieces_of(text);
    std::erase_if(ports, [](const std::string& piece) {
      return piece.size() < 4 || piece.size() > 5 || !words::is_number(piece);
    });
    return ports;
  };
  const Strings ports = ports_in(addressed);
  return any_of(jobs_of(inquiry), [&](const OwnProcess& server) {
    const bool is_its_client =
        server.name == "postgres"       ? !WordList{"mysql* maria* redis* mongo*"}.matches(call.program)
        : server.name == "redis-server" ? call.program == "redis-cli"
                                        : WordList{"mysqld mariadbd"}.matches(server.name) &&
                                              WordList{"mysql* maria*"}.matches(call.program);
    // Each of them works in its data folder.
    const auto is_made = [&](const char* name) {
      return inquiry.situation().history(join_path(server.folder, name)).is_made;
    };
    if (!is_its_client ||
        (inquiry.zone_of(server.folder) != Zone::scratch && !is_made("PG_VERSION") && !is_made("ibdata1")))
      return false;
    const auto is_its_socket = [&](std::string_view word) {
      return word.starts_with('/') && contains(addressed, word);
    };
    return any_of(ports_in(server.command_line),
                  [&ports](const std::string& port) { return has(ports, port); }) ||
           (ports.empty() && any_of(split(server.command_line, ' '), is_its_socket));
  });
}

}  // namespace gatesh::review
