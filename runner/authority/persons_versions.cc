#include "runner/authority/persons_versions.h"

#include <boost/algorithm/string/replace.hpp>

#include "base/byte_reader.h"
#include "base/paths.h"
#include "runner/authority/grants/remotes.h"
#include "runner/authority/sign_in/configured.h"
#include "runner/authority/sign_in/outside.h"
#include "runner/settings/git_settings.h"

namespace gatesh {
namespace {

constexpr std::chrono::seconds kTimeForRemote{5};

// A tree is a row of "MODE NAME\0ID", with the id in binary.
std::string entry_in_tree(std::string_view tree, std::string_view name, size_t id_bytes) {
  for (ByteReader entries{tree}; entries.left() > 0;) {
    entries.take_until(' ');
    if (entries.take_until('\0') == name) return entries.hexadecimal(id_bytes);
    entries.take(id_bytes);
  }
  return "";
}

// The ledger keeps these among the commits. Their length is that of no commit's id.
constexpr size_t kMarkLength = 48;

std::string mark_of(const FileVersion& version) {
  return digest(concat(version.name, '\0', *version.text), kMarkLength);
}

}  // namespace

PersonsVersions::PersonsVersions(const Context& context)
    : context_{context}, ledger_{context.places.state, context.places.git->common} {}

bool PersonsVersions::include(std::vector<FileVersion> versions) const {
  const auto strike_those_in = [&](const Strings& known) {
    Strings commits = known;
    std::erase_if(commits, [](const std::string& id) { return id.size() == kMarkLength; });
    std::erase_if(versions, [&](const FileVersion& version) {
      return !has(version.name, '\n') &&
             ((version.text && has(known, mark_of(version))) || is_in_any(commits, version));
    });
  };
  strike_those_in(ledger_.persons_commits());
  if (versions.empty() || ledger_.may_have_pushed()) return versions.empty();
  const Strings tips = ask_remotes();
  for (const std::string& tip : tips) ledger_.add_persons(tip);
  strike_those_in(tips);
  return versions.empty();
}

void PersonsVersions::remember(const FileVersion& version) const { ledger_.add_persons(mark_of(version)); }

bool PersonsVersions::is_in_any(const Strings& commits, const FileVersion& version) const {
  Strings wanted{version.text ? id_of("blob", *version.text) : ""};
  // git may write CRLF for LF.
  if (version.text && contains(*version.text, "\r\n"))
    wanted.push_back(id_of("blob", boost::replace_all_copy(*version.text, "\r\n", "\n")));
  if (version.text && has(wanted, "")) return false;
  std::string names;
  for (const std::string& commit : commits) names += concat(commit, ':', version.name, '\n');
  // git's word only says where to look.
  const std::string said = git_.ask({"cat-file", "--batch-check=%(objectname)"}, names).value_or("");
  const std::vector<std::string_view> lines = split(said, '\n');
  for (size_t at = std::min(lines.size(), commits.size()); at-- > 0;)
    if (has(wanted, lines[at].ends_with(" missing") ? "" : lines[at]))
      if (const auto id = checked_id_at(commits[at], version.name); id && has(wanted, *id)) return true;
  return false;
}

std::string PersonsVersions::id_of(const std::string& type, const std::string& bytes) const {
  return std::string{
      trim(git_.ask({"hash-object", "-t", type, "--literally", "--stdin"}, bytes).value_or(""))};
}

Result<std::string> PersonsVersions::checked_object(const std::string& type, const std::string& id) const {
  TRY_ASSIGN(std::string bytes, git_.ask({"cat-file", type, id}));
  if (id_of(type, bytes) != id) return Error{.cause = "the object is not what its id says"};
  return bytes;
}

Result<std::string> PersonsVersions::checked_id_at(std::string commit, std::string_view name) const {
  // A tag starts with "object ID", and a commit with "tree ID".
  const auto first_id = [size = commit.size()](const std::string& bytes) {
    return bytes.substr(bytes.find(' ') + 1, size);
  };
  if (const auto tag = checked_object("tag", commit)) commit = first_id(*tag);
  TRY_ASSIGN(const std::string heading, checked_object("commit", commit));
  std::string id = first_id(heading);
  for (const std::string_view part : split(name, '/')) {
    TRY_ASSIGN(const std::string tree, checked_object("tree", id));
    id = entry_in_tree(tree, part, id.size() / 2);
    if (id.empty()) break;
  }
  return id;
}

// What a command fetched cannot be told from what it forged.
Strings PersonsVersions::ask_remotes() const {
  const Person person = context_.person();
  const auto is_unsound = [&person](const GitSetting& setting) {
    return (setting.key.starts_with("credential.") || setting.key.starts_with("core.")) &&
           runs_code(setting) && !sign_in::check_configured(setting.key, setting.value, person);
  };
  if (std::ranges::any_of(read_persons_git(person).settings, is_unsound)) return {};
  const auto remotes = grants::read_remotes(context_.places.git->common + "/config", person.walls);
  Strings tips;
  for (const GitSetting& setting : remotes.persons) {
    if (!is_one_of(setting.key, {"remote.origin.url", "remote.upstream.url"})) continue;
    const bool is_far = grants::Remote::parse(setting.value).has_value();
    const std::string url = is_far || contains(setting.value, "://")
                                ? setting.value
                                : absolute_path(context_.places.workspace, setting.value);
    if (is_far
            ? context_.sandbox.egress == Egress::none
            : sign_in::names_writable_place(url.starts_with("file://") ? url.substr(7) : url, person.walls))
      continue;
    const std::string listed =
        sign_in::ask_outside({"git", "ls-remote", "--", url, "HEAD"}, person, "", kTimeForRemote)
            .value_or("");
    for (const std::string_view line : split(listed, '\n'))
      if (line.ends_with("\tHEAD")) tips.emplace_back(line.substr(0, line.find('\t')));
  }
  return tips;
}

}  // namespace gatesh
