#include "runner/supervisor/sign_in/hand_over.h"

#include <set>

#include "base/files.h"
#include "base/paths.h"
#include "base/word_list.h"
#include "runner/authority/grants/registries.h"
#include "runner/authority/grants/remotes.h"
#include "runner/settings/git_settings.h"
#include "runner/supervisor/detours.h"
#include "runner/supervisor/home.h"
#include "runner/supervisor/sign_in/credential_broker.h"
#include "sandbox/kernel/mounts.h"
#include "sandbox/view/private_folders.h"

namespace gatesh::sign_in {
namespace {

// Above what programs use, and below the usual limit of 1024.
constexpr int kFirstNumber = 600;
constexpr int kNumbers = 400;
constexpr size_t kMostFiles = 64;
constexpr int kDeepestFile = 3;
constexpr std::string_view kOwnDescriptors = "/proc/self/fd/";

void list_files(const std::string& path, int depth, Strings& files) {
  const auto info = target_info(path);
  if (!info || files.size() >= kMostFiles) return;
  if (S_ISREG(info->st_mode) && static_cast<size_t>(info->st_size) <= kMebibyte) files.push_back(path);
  if (!S_ISDIR(info->st_mode) || depth == kDeepestFile) return;
  Strings names = list_folder(path).value_or({});
  std::ranges::sort(names);
  // The files at the top matter most.
  std::ranges::stable_partition(
      names, [&path](const std::string& name) { return !is_folder(join_path(path, name)); });
  for (const std::string& name : names) list_files(join_path(path, name), depth + 1, files);
}

// The same for a file each time, since commands share the link.
int number_for(const std::string& path, std::set<int>& taken) {
  int offset = std::stoi(digest(path, 6), nullptr, 16) % kNumbers;
  while (!taken.insert(offset).second) offset = (offset + 1) % kNumbers;
  return kFirstNumber + offset;
}

// Where the private home has a copy without the secrets, a variable leads to the whole file instead.
std::string_view variable_for(const std::string& path, const Person& person) {
  for (const PackageSettings& settings : credential_uses().package_settings)
    if (persons_file(settings, person) == path) return settings.variable;
  return {};
}

void remove_plain_files(int folder, const std::string& name, int depth) {
  const auto info = entry_info(name, folder);
  if (info && S_ISREG(info->st_mode)) ::unlinkat(folder, name.c_str(), 0);
  const auto inner = open_file(name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW, 0, folder);
  if (!inner || depth > kDeepestFile) return;
  for (const std::string& entry : list_folder(".", inner->get()).value_or({}))
    remove_plain_files(inner->get(), entry, depth + 1);
}

}  // namespace

std::string find_hijack(const Environment& environment, const Environment& at_first) {
  constexpr WordList kLoadCode{
      "LD_PRELOAD LD_AUDIT LD_LIBRARY_PATH GCONV_PATH OPENSSL_* BASH_ENV BASH_FUNC_* SHELLOPTS NODE_OPTIONS "
      "NODE_PATH PYTHONPATH PYTHONHOME PYTHONUSERBASE PYTHONPYCACHEPREFIX PYTHONINSPECT RUBYOPT RUBYLIB "
      "PERL5* JAVA_TOOL_OPTIONS HOME"};
  for (const std::string& entry : environment.entries) {
    const std::string_view name = variable_name(entry);
    const bool only_sizes_heap =
        entry.starts_with("NODE_OPTIONS=--max") && entry.find_first_of(" \t") == std::string::npos;
    if (kLoadCode.matches(name) && variable_value(entry) != at_first.get(name) && !only_sizes_heap)
      return std::string{name};
  }
  return {};
}

void take_back(const SignIn& sign_in, const Person& person, Environment& environment) {
  std::erase_if(environment.entries, [&](const std::string& entry) {
    // A program may have passed the value on under another name.
    const auto is_held = [&](const std::string& name) {
      const std::string_view secret = person.withheld.get(name);
      return variable_name(entry) == name || (secret.size() >= 8 && contains(entry, secret));
    };
    return variable_value(entry).starts_with(kOwnDescriptors) ||
           std::ranges::any_of(sign_in.variables, is_held);
  });
}

Status shield(sandbox::FreshProgram& program, const Walls& walls) {
  // Without a user namespace of its own making, the supervisor would be shut out too.
  return walls.replaces_folders ? program.shield() : Status{};
}

Status hand_over(const SignIn& sign_in, const Person& person, sandbox::FreshProgram& program,
                 Environment& environment) {
  const Walls& walls = person.walls;
  TRY(shield(program, walls));
  for (const std::string& name : sign_in.variables) environment.set(name, person.withheld.get(name));
  Strings files;
  for (const std::string& path : sign_in.files) list_files(path, 0, files);
  std::set<int> taken;
  for (const std::string& path : files) {
    const auto text = read_file(path, kMebibyte);
    if (!text || any_covers(walls.unreadable, path)) continue;
    const int number = number_for(path, taken);
    TRY(program.give_file(number, *text));
    if (const std::string_view variable = variable_for(path, person); !variable.empty())
      environment.set(variable, concat(kOwnDescriptors, number));
    else if (is_replaced_in_home(path, walls))
      TRY(sandbox::write_private_link(walls.private_home, concat('/', relative_to(path, walls.home)),
                                      concat(kOwnDescriptors, number)));
  }
  // Python would run what a command has left in the private home.
  if (files.empty() && sign_in.variables.empty()) return {};
  leave_out_private_installs(person, environment);
  if (!entry_info(walls.home + "/.local/lib")) environment.set("PYTHONNOUSERSITE", "1");
  return {};
}

void point_git_at_broker(const std::string& url, const Person& person, Environment& environment) {
  std::erase_if(environment.entries, [&person](const std::string& entry) {
    const std::string_view name = variable_name(entry);
    return WordList{"GIT_TRACE* GIT_CURL_VERBOSE SSLKEYLOGFILE"}.matches(name) ||
           (name.starts_with("GIT_SSL_") && variable_value(entry) != person.variable(name));
  });
  // The relay itself goes through the person's proxy.
  environment.set("no_proxy", "*");
  environment.set("NO_PROXY", "*");
  // These come after every other setting, `-c` included. An empty value clears a list.
  GitSettings settings{{"credential.helper", ""},
                       {"credential.helper", concat('!', kCredentialHelper)},
                       {concat("http.", url, ".curloptResolve"), ""}};
  for (GitSetting& setting : read_persons_git(person).settings)
    if (matches_wildcard("http.*extraheader", setting.key)) settings.push_back(std::move(setting));
  std::string parameters{environment.get("GIT_CONFIG_PARAMETERS")};
  for (const auto& [key, value] : settings)
    if (!contains(key + value, "'"))
      parameters += concat(parameters.empty() ? "'" : " '", key, "'='", value, '\'');
  environment.set("GIT_CONFIG_PARAMETERS", parameters);
}

void clear_leftovers(const SignIn& sign_in, const Walls& walls) {
  const UniqueFd home = open_file(walls.private_home, O_PATH).value_or({});
  for (const std::string& path : sign_in.files) {
    const std::string_view name = relative_to(path, walls.home);
    if (!is_within(path, walls.home) ||
        std::ranges::count(credential_uses().package_settings, name, &PackageSettings::file) > 0)
      continue;
    if (const auto folder = sandbox::open_within(home.get(), std::string{parent_path(concat("/", name))},
                                                 O_PATH | O_DIRECTORY))
      remove_plain_files(folder->get(), std::string{file_name(path)}, 0);
  }
}

}  // namespace gatesh::sign_in
