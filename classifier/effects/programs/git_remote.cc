// The git verbs that reach a remote, or say where one is.
#include "base/paths.h"
#include "base/url.h"
#include "classifier/effects/destination.h"
#include "classifier/effects/programs/git.h"

namespace gatesh::effects {
namespace {

using Op = GitFacts::Op;

std::string without_heads(std::string_view ref) {
  return std::string{ref.starts_with("refs/heads/") ? ref.substr(11) : ref};
}

// A URL may carry a token, which has no place in a verdict.
std::string without_password(const std::string& url) {
  return url.starts_with("http") ? without_user(url) : url;
}

void name_remote(const GitCall& git, Effect& effect, const Value& remote) {
  GitFacts& facts = effect.git;
  const std::string name = remote.empty() ? "origin" : remote.text;
  facts.remote = without_password(remote.text);
  facts.url = find_setting(git.settings, to_lower(concat("remote.", name, ".url")))
                  .value_or(git.recall("remote " + name));
  if (is_remote_path(remote.text)) facts.url = remote.text;
  if (remote.text.starts_with('/') || remote.text.starts_with('.')) facts.url = git.call.path_of(remote).text;
  if (const auto folder =
          local_repository_at(facts.url, git.call.state().folder, git.call.walker.situation.walls.home);
      folder && facts.op == Op::fetch && remote.known)
    git.call.read(Value::of(*folder), Access::load, Depth::recursive);
  facts.url = without_password(facts.url);
  if (!remote.known) effect.certainty = Certainty::unknown;
  if (const auto address = parse_remote_path(facts.url)) effect.host = address->host;
  effect.target = facts.remote.empty() ? "origin" : facts.remote;
  effect.names.push_back(effect.target);
  if (std::ranges::any_of(git.settings, [](const GitSetting& setting) {
        return tools::matches("http.*sslverify", setting.key) && setting.value != "true";
      }))
    git.call.harm(Harm::weaken_checks, Action::disable, "http.sslVerify");
}

void emit_push(const GitCall& git, const Value& remote, Words refspecs, const Arguments& arguments) {
  const auto configured = [&git](std::string_view pattern) {
    const auto found = std::ranges::find_if(
        git.settings, [pattern](const GitSetting& setting) { return tools::matches(pattern, setting.key); });
    return found == git.settings.end() ? std::optional<std::string>{} : found->value;
  };
  Values specs{refspecs.begin(), refspecs.end()};
  if (const auto spec = configured("remote.*.push"); spec && specs.empty()) specs.push_back(Value::of(*spec));
  Effect& effect = git.emit(Op::push, Action::push);
  GitFacts& facts = effect.git;
  const bool deletes = arguments.has("-d|--delete");
  bool plain_force = false;
  for (const Arguments::Flag& flag : arguments.flags) {
    const bool is_plain =
        flag.name == "-f" || (flag.name.size() > 4 && std::string_view{"--force"}.starts_with(flag.name));
    plain_force |= is_plain;
    facts.lease |= flag.name.starts_with("--force-w");
  }
  facts.mirror =
      arguments.has("--mirror|--prune") || configured("remote.*.mirror").value_or("false") != "false";
  facts.force = plain_force || facts.lease || arguments.has("--mirror");
  facts.lease &= !plain_force;
  facts.all = arguments.has("--all|--branches|--mirror");
  for (const Value& spec : specs) {
    const std::string_view text = std::string_view{spec.text}.substr(spec.text.starts_with('+') ? 1 : 0);
    if (text == "tag" || text == ":") continue;
    const size_t colon = text.find(':');
    GitFacts::Update update{.from = deletes ? "" : without_heads(text.substr(0, colon)),
                            .to = without_heads(text.substr(colon + 1)),
                            .force = spec.text.starts_with('+')};
    // An unknown source is most often the current branch: `git push origin "$(git branch --show-current)"`.
    if (spec.text == kGap && !deletes) update = {.from = "HEAD", .to = "HEAD"};
    if (!spec.known) effect.certainty = Certainty::unknown;
    effect.from_unset |= spec.from_unset;
    effect.names.push_back(update.to);
    facts.updates.push_back(std::move(update));
  }
  name_remote(git, effect, remote);
  const bool removes =
      std::ranges::any_of(facts.updates, [](const GitFacts::Update& update) { return update.from.empty(); });
  const bool forces = facts.force || std::ranges::any_of(facts.updates, &GitFacts::Update::force);
  if (removes || forces || facts.mirror) {
    effect.harm = Harm::git_remote;
    effect.action = removes ? Action::remove : Action::force_push;
  }
}

void push(const GitCall& git) {
  const Arguments arguments = git.parse("-o|--push-option|--repo|--receive-pack|--exec");
  const Value* given = arguments.value("--repo");
  const Value remote = !arguments.positional.empty() ? arguments.positional[0]
                       : given != nullptr            ? *given
                                                     : Value{};
  git.call.invocation.dry_run = arguments.has("-n|--dry-run") && !arguments.has("--no-dry-run");
  for (const Value& command : arguments.values("--receive-pack|--exec")) git.call.run_shell(command);
  if (git.call.invocation.dry_run) return name_remote(git, git.emit(Op::fetch, Action::fetch), remote);
  git.note_skipped_hooks(arguments.has("--no-verify"));
  for (const Value& option : arguments.values("-o|--push-option"))
    if (tools::matches("merge_request.merge_when*|merge_request.auto_merge", option.text))
      git.call.harm(Harm::git_remote, Action::merge, option.text,
                    "open the merge request, and leave merging to the person");
  emit_push(git, remote, words_from(arguments.positional, 1), arguments);
}

void subtree(const GitCall& git) {
  const Arguments arguments = git.parse("-P|--prefix|-m|--message|-b|--branch");
  if (arguments.positional.size() < 3) return;
  if (arguments[0] != "push")
    return name_remote(git, git.emit(Op::fetch, Action::fetch), arguments.positional[1]);
  const Value spec =
      arguments.positional[2].with_text(concat(contains(arguments[2], ":") ? "" : "HEAD:", arguments[2]));
  emit_push(git, arguments.positional[1], {&spec, 1}, arguments);
}

// Whether none of the workspace's remotes has the same host and owner.
bool is_strangers(const Call& call, std::string_view url) {
  const auto owner_of = [](std::string_view text) {
    const Url address = parse_address(text);
    const auto names = split(address.path, '/');
    return concat(address.host, "/", names.empty() ? "" : names[0]);
  };
  const Value file =
      Value::of(join_path(call.walker.situation.walls.top_for(call.state().folder), ".git/config"));
  const GitSettings settings = parse_git_config(call.contents_of(file).value_or(Value{}).text).value_or({});
  return is_remote_path(url) && std::ranges::none_of(settings, [&](const GitSetting& setting) {
           return setting.key.ends_with(".url") && owner_of(setting.value) == owner_of(url);
         });
}

void fetch(const GitCall& git) {
  const bool clones = git.verb == "clone";
  const Arguments arguments =
      git.parse(clones ? "-b|--branch|--depth|-o|--origin|-c|--config|--filter|"
                         "--reference|-j|--jobs|-u|--upload-pack|--template|"
                         "--shallow-since|--shallow-exclude|--separate-git-dir"
                       : "--depth|--deepen|-j|--jobs|--filter|-s|-X|--upload-pack|--exec");
  for (const Value& command : arguments.values("--upload-pack|--exec")) git.call.run_shell(command);
  git.call.invocation.read_only = git.verb == "ls-remote";
  name_remote(git, git.emit(Op::fetch, Action::fetch),
              arguments.positional.empty() ? Value{} : arguments.positional[0]);
  if (clones && !arguments.positional.empty()) {
    std::string_view name = arguments[0].substr(arguments[0].find_last_of("/:") + 1);
    if (name.ends_with(".git")) name.remove_suffix(4);
    const Value folder =
        arguments.positional.size() > 1 ? arguments.positional[1] : arguments.positional[0].with_text(name);
    git.call.make_folder(folder);
    if (is_strangers(git.call, arguments[0]))
      git.call.write(
          folder, Access::create,
          git.call.walker.from_source({Source::Origin::download, parse_address(arguments[0]).host}),
          Depth::recursive);
    return;
  }
  // A forced fetch into a local branch drops what only that branch had.
  for (const Value& spec : words_from(arguments.positional, 1)) {
    const size_t colon = spec.text.find(':');
    const bool is_forced = spec.text.starts_with('+') || arguments.has("-f|--force");
    if (!is_forced || colon == std::string::npos || contains(spec.text, ":refs/remotes/") ||
        contains(spec.text, "*"))
      continue;
    const size_t start = spec.text.starts_with('+') ? 1 : 0;
    git.emit(Op::move_ref, Action::discard,
             Values{spec.with_text(without_heads(spec.text.substr(colon + 1))),
                    spec.with_text(
                        concat(arguments[0], "/", without_heads(spec.text.substr(start, colon - start))))});
  }
}

void remote(const GitCall& git) {
  const Arguments arguments = git.parse("-t|-m");
  git.call.invocation.read_only =
      arguments.positional.empty() || tools::matches("show|get-url", arguments[0]);
  if (tools::matches("add|set-url", arguments[0]) && arguments.positional.size() > 2)
    set_git_setting(git, concat("remote.", arguments[1], ".url"),
                    arguments.positional[2].with_text(without_password(arguments.positional[2].text)), false);
  if (tools::matches("update|prune", arguments[0]) ||
      (arguments[0] == "show" && arguments.positional.size() > 1))
    name_remote(git, git.emit(Op::fetch, Action::fetch), Value::of(arguments[1]));
}

void send_email(const GitCall& git) {
  const Arguments arguments = git.parse("--to|--cc|--from|--subject");
  if (!arguments.has("--dry-run")) git.call.harm(Harm::outward_message, Action::send, arguments.text("--to"));
}

constexpr GitVerb kRemoteVerbs[] = {
    {"push|send-pack", push},   {"fetch|fetch-pack|pull|clone|ls-remote", fetch},
    {"remote", remote},         {"subtree", subtree},
    {"send-email", send_email},
};

}  // namespace

std::span<const GitVerb> remote_git_verbs() { return kRemoteVerbs; }

}  // namespace gatesh::effects
