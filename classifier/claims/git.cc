#include "base/files.h"
#include "classifier/claims/claimer.h"

namespace gatesh::claims {
namespace {

using Op = effects::GitFacts::Op;

bool asks_to_sign(const std::string& word, bool is_tag) {
  if (word.starts_with("--"))
    return word.starts_with("--gpg-sign") ||
           (is_tag && (word == "--sign" || word.starts_with("--local-user")));
  // In a run of letters, what follows one that takes a value is that value.
  if (word.starts_with('-')) return word.find_first_of(is_tag ? "su" : "S") < word.find_first_of("mFCcX");
  // After `-c`. A key alone means true.
  const size_t end = std::min(word.find('='), word.size());
  return turns_signing_on({to_lower(word.substr(0, end)), word.substr(std::min(end + 1, word.size()))});
}

evidence::Repository* repository_at(const std::string& folder, review::Inquiry& inquiry) {
  return folder.empty() || inquiry.walls().is_private(folder) ? nullptr
                                                              : inquiry.repositories().containing(folder);
}

void list_submodules(evidence::Repository& repository, RemoteClaim& claim) {
  const std::string text = read_file(repository.top() + "/.gitmodules").value_or("");
  for (GitSetting& setting : parse_git_config(text).value_or({}))
    if (matches_wildcard("submodule.*.url", setting.key))
      claim.submodules.push_back(std::move(setting.value));
  if (claim.submodules.empty()) return;
  const auto id = repository.resolve("HEAD:.gitmodules");
  claim.are_submodules_committed = id && repository.blob(*id).value_or("") == text;
}

RemoteClaim claim_remote(const Effect& effect, Claimer& claimer) {
  const Invocation& call = claimer.inquiry().call_of(effect);
  evidence::Repository* repository = repository_at(effect.git.folder, claimer.inquiry());
  RemoteClaim claim{.by = claimer.claimant(call),
                    .top = repository ? repository->top() : "",
                    .name = effect.git.remote,
                    .resolved_name = effect.target,
                    .url = effect.git.url,
                    .pushes = effect.git.op == Op::push,
                    .recurses = review::has_word(call, {"--recursive", "--recurse-submodules"}),
                    .was_reviewed = claimer.is_contested(effect),
                    .may_go_unsigned = !claimer.has_unseen_code()};
  if (repository && !claim.pushes) list_submodules(*repository, claim);
  return claim;
}

SigningClaim claim_signing(const Invocation& call, review::Inquiry& inquiry) {
  const bool is_tag = review::is_git(call, {"tag"});
  const evidence::Repository* repository = repository_at(call.folder, inquiry);
  return {call.program, repository ? repository->top() : "",
          std::ranges::any_of(call.words, [is_tag](const auto& word) { return asks_to_sign(word, is_tag); })};
}

}  // namespace

void claim_for_git(Claimer& claimer) {
  review::Inquiry& inquiry = claimer.inquiry();
  for (const Effect& effect : inquiry.analysis().effects)
    if ((effect.git.op == Op::fetch || effect.git.op == Op::push) &&
        claimer.can_claim(inquiry.call_of(effect)))
      claimer.claims.emplace_back(claim_remote(effect, claimer));
  for (const Invocation& call : inquiry.analysis().invocations)
    if (review::is_git(call, {"commit", "tag", "merge", "rebase", "cherry-pick", "revert", "am", "pull",
                              "commit-tree"}) &&
        !call.read_only && claimer.can_claim(call))
      claimer.claims.emplace_back(claim_signing(call, inquiry));
}

}  // namespace gatesh::claims
