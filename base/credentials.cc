#include "base/credentials.h"

#include <array>

#include "base/files.h"
#include "base/kubeconfig.h"
#include "base/paths.h"
#include "base/settings_file.h"
#include "base/url.h"

namespace gatesh {
namespace {

using Format = CredentialUse::Format;

bool matches_any(const auto& patterns, std::string_view text) {
  return std::ranges::any_of(patterns,
                             [text](std::string_view pattern) { return matches_wildcard(pattern, text); });
}

std::string without_xml_comments(std::string_view text) {
  std::string kept;
  for (size_t begin = 0; (begin = text.find("<!--")) != std::string_view::npos;) {
    kept += text.substr(0, begin);
    text.remove_prefix(std::min(text.find("-->", begin), text.size()));
  }
  return kept += text;
}

// Settings also name proxies, schemas and the person's home page.
bool may_name_registry(std::string_view before_url) {
  return !matches_any(std::array{"#*", ";*", "*xmlns*", "*xsi:*", "init*", "*http*proxy*", "proxy*"},
                      to_lower(trim(before_url)));
}

const CredentialUse& use_of(std::string_view credential) {
  static const CredentialUse plain;
  const auto& uses = credential_uses().uses;
  const auto found = std::ranges::find(uses, credential, &CredentialUse::credential);
  return found != uses.end() ? *found : plain;
}

class CredentialSearch {
 public:
  CredentialSearch(const WantedCredentials& wanted, const Person& person)
      : wanted_{wanted}, person_{person}, home_{person.walls.home} {}

  Credentials run() && {
    for (const std::string& kind : wanted_.registries)
      if (registry_kind(kind).uses_netrc) want_netrc(kind);
    for (const std::string& path : wanted_.files)
      want_file(path, use_of(concat("~/", relative_to(path, home_))));
    for (const std::string& name : wanted_.variables) want_variable(name);
    return std::move(found_);
  }

 private:
  void add_server(std::string_view url) {
    if (Url address = parse_address(url); !address.host.empty())
      add_once(found_.servers, HostGrant{std::move(address.host), address.port, true});
  }

  void want_netrc(std::string_view kind) {
    const std::string netrc = home_ + "/.netrc";
    for (const std::string& url : declared_registries(kind, person_))
      if (const auto logins = read_file(netrc); logins && contains(*logins, parse_address(url).host))
        add_once(found_.files, netrc);
  }

  // False if the path holds none.
  bool want_package_settings(const std::string& path) {
    bool holds_some = false;
    for (const PackageSettings& settings : credential_uses().package_settings) {
      if (!is_within(join_path(home_, settings.file), path)) continue;
      holds_some = true;
      const std::string file = persons_file(settings, person_);
      const auto text = read_file(file, kMebibyte);
      if (!text || has(found_.files, file) || !wanted_.holds_secret(*text)) continue;
      found_.files.push_back(file);
      found_.needs_mounts |= settings.variable.empty();
      for (const std::string& entry : person_.withheld.entries)
        if (contains(*text, concat("${", variable_name(entry), '}')))
          want_variable(std::string{variable_name(entry)});
    }
    return holds_some;
  }

  void want_file(const std::string& path, const CredentialUse& use) {
    if (want_package_settings(path)) return;
    const std::string_view folder = person_.variable("XDG_CONFIG_HOME");
    const std::string usual = home_ + "/.config";
    const std::string file = folder.starts_with('/') && is_within(path, usual)
                                 ? join_path(folder, relative_to(path, usual))
                                 : path;
    if (has(found_.files, file) || !target_info(file) || is_within_any(real_path(file), person_.walls.write))
      return;
    found_.files.push_back(file);
    if (use.is_live) found_.live_files.push_back(file);
    found_.needs_mounts |= use.is_live || !is_within(file, home_);
    if (use.format == Format::kubeconfig) follow_kubeconfig(file);
    if (use.format == Format::gh_folder) follow_gh_hosts(file + "/hosts.yml");
    if (use.format == Format::aws_folder) follow_aws_config(file + "/config");
  }

  void want_variable(const std::string& name) {
    if (person_.withheld.find(name)) add_once(found_.variables, name);
    const CredentialUse& use = use_of('$' + name);
    for (const std::string& variable : use.servers) add_server(person_.variable(variable));
    if (!use.names_files) return;
    for (const std::string_view path : split(person_.variable(name), ':'))
      if (path.starts_with('/')) want_file(absolute_path("/", path), use);
  }

  void follow_kubeconfig(const std::string& file) {
    const Kubeconfig config = parse_kubeconfig(read_file(file, kMaxSettingsBytes).value_or(""));
    for (const std::string& server : config.servers) add_server(server);
    for (const std::string& path : config.files)
      if (const std::string full = absolute_path(parent_path(file), path); is_within(full, home_))
        want_file(full, {});
  }

  // Each key at the top is a host that the person has signed in to.
  void follow_gh_hosts(const std::string& file) {
    const Setting hosts = read_settings(file).value_or({});
    for (const Setting& host : hosts.children) add_server(host.key);
  }

  void follow_aws_config(const std::string& file) {
    const std::string text = read_file(file, kMebibyte).value_or("");
    for (const std::string_view line : split(text, '\n'))
      if (const size_t end = line.find_first_of(":="); trim(line.substr(0, end)) == "endpoint_url")
        for (const std::string& url : urls_in(line)) add_server(url);
  }

  const WantedCredentials& wanted_;
  const Person& person_;
  const std::string& home_;
  Credentials found_;
};

}  // namespace

Strings credential_store_paths(std::string_view home, const Strings& searched) {
  const CredentialStores& stores = credential_stores();
  Strings paths;
  paths.reserve(stores.mixed.size() + stores.secret.size());
  for (const std::string& store : stores.mixed) paths.push_back(expand_home(store, home));
  for (const std::string& store : stores.secret) {
    if (is_within_any(store, stores.mixed)) continue;
    std::string path = expand_home(store, home);
    if (!contains(store, "*")) {
      add_once(paths, std::move(path));
    } else if (const std::string folder{parent_path(path)}; is_within_any(folder, searched)) {
      for (const std::string& name : list_folder(folder).value_or({}))
        if (matches_wildcard(file_name(store), name)) add_once(paths, join_path(folder, name));
    }
  }
  return paths;
}

const RegistryKind& registry_kind(std::string_view name) {
  static const RegistryKind plain;
  const auto& kinds = credential_uses().registries;
  const auto found = std::ranges::find(kinds, name, &RegistryKind::name);
  return found != kinds.end() ? *found : plain;
}

std::string persons_file(const PackageSettings& settings, const Person& person) {
  const auto folder_of = [&](std::string_view variable, std::string_view usual) {
    const std::string_view chosen = person.variable(variable);
    return chosen.starts_with('/') && settings.file.starts_with(usual)
               ? join_path(chosen, settings.file.substr(usual.size()))
               : "";
  };
  for (const std::string& path :
       {std::string{person.variable(settings.variable)}, folder_of("XDG_CONFIG_HOME", ".config/"),
        folder_of("CARGO_HOME", ".cargo/")})
    if (path.starts_with('/') && !is_within_any(path, person.walls.write)) return path;
  return join_path(person.walls.home, settings.file);
}

Strings declared_registries(std::string_view kind, const Person& person) {
  Strings urls;
  const auto take = [&urls](std::string_view text) {
    for (std::string& url : urls_in(text)) add_once(urls, std::move(url));
  };
  const Strings& variables = registry_kind(kind).variables;
  for (const Environment* environment : {&person.environment, &person.withheld})
    for (const std::string& entry : environment->entries)
      if (matches_any(variables, variable_name(entry))) take(variable_value(entry));
  for (const PackageSettings& settings : credential_uses().package_settings) {
    if (settings.kind != kind) continue;
    const std::string text =
        without_xml_comments(read_file(persons_file(settings, person), kMebibyte).value_or(""));
    for (const std::string_view line : split(text, '\n')) {
      if (may_name_registry(line.substr(0, line.find("://")))) take(line);
      // The person has signed in there.
      if (const size_t end = line.find("/:_"); line.starts_with("//") && end != std::string_view::npos)
        take(concat("https:", line.substr(0, end)));
    }
  }
  return urls;
}

Credentials find_credentials(const WantedCredentials& wanted, const Person& person) {
  return CredentialSearch{wanted, person}.run();
}

}  // namespace gatesh
