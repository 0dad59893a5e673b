#include "classifier/grants/registries.h"

#include "base/files.h"
#include "base/paths.h"
#include "classifier/effects/destination.h"
#include "classifier/evidence/word_list.h"
#include "classifier/grants/remotes.h"
#include "classifier/secrets/secrets.h"

namespace gatesh::grants {
namespace {

constexpr auto kNowhere = std::string_view::npos;

constexpr PackageSettings kPackageSettings[] = {
    {"npm", ".npmrc", "NPM_CONFIG_USERCONFIG"},
    {"npm", ".yarnrc"},
    {"npm", ".yarnrc.yml"},
    {"npm", ".bunfig.toml"},
    {"npm", ".config/pnpm/rc"},
    {"pypi", ".pip/pip.conf", "PIP_CONFIG_FILE"},
    {"pypi", ".config/pip/pip.conf", "PIP_CONFIG_FILE"},
    {"pypi", ".config/uv/uv.toml", "UV_CONFIG_FILE"},
    {"pypi", ".config/pypoetry/config.toml"},
    {"pypi", ".config/pdm/config.toml"},
    {"cargo", ".cargo/config"},
    {"cargo", ".cargo/config.toml"},
    {"go", ".config/go/env", "GOENV"},
    {"maven", ".m2/settings.xml"},
    {"maven", ".gradle/gradle.properties"},
    {"maven", ".gradle/init.gradle"},
    {"conda", ".condarc", "CONDARC"},
    {"conda", ".mambarc", "MAMBARC"},
    {"gem", ".gemrc"},
    {"gem", ".bundle/config", "BUNDLE_USER_CONFIG"},
    {"composer", ".config/composer/config.json"},
    {"nuget", ".nuget/NuGet/NuGet.Config"},
    {"helm", ".config/helm/repositories.yaml", "HELM_REPOSITORY_CONFIG"},
};

struct RegistryVariables {
  std::string_view kind;
  evidence::WordList names;
};
constexpr RegistryVariables kRegistryVariables[] = {
    {"npm",
     {"NPM_CONFIG_REGISTRY npm_config_registry YARN_REGISTRY YARN_NPM_REGISTRY_SERVER BUN_CONFIG_REGISTRY "
      "COREPACK_NPM_REGISTRY"}},
    {"pypi",
     {"PIP_INDEX_URL PIP_EXTRA_INDEX_URL PIP_FIND_LINKS UV_INDEX UV_INDEX_URL UV_DEFAULT_INDEX "
      "UV_EXTRA_INDEX_URL TWINE_REPOSITORY_URL"}},
    {"cargo", {"CARGO_REGISTRIES_*_INDEX"}},
    {"rustup", {"RUSTUP_DIST_SERVER RUSTUP_UPDATE_ROOT"}},
    {"go", {"GOPROXY GOSUMDB"}},
    {"maven", {"MVNW_REPOURL"}},
    {"conda", {"CONDA_CHANNEL_ALIAS CONDA_CHANNELS MAMBA_CHANNEL_ALIAS"}},
    {"pub", {"PUB_HOSTED_URL"}},
    {"hex", {"HEX_MIRROR"}},
};

std::string without_xml_comments(std::string_view text) {
  std::string kept;
  for (size_t begin = 0; (begin = text.find("<!--")) != kNowhere;) {
    kept += text.substr(0, begin);
    text.remove_prefix(std::min(text.find("-->", begin), text.size()));
  }
  return kept += text;
}

// Settings also name proxies, schemas and the person's home page.
bool may_name_registry(std::string_view line) {
  const std::string key = to_lower(trim(line.substr(0, line.find("://"))));
  return !evidence::WordList{"#* ;* *xmlns* *xsi:* init* *http*proxy* proxy*"}.matches(key);
}

bool is_secret_key(std::string_view key) {
  const std::string name = to_lower(key);
  return evidence::WordList{
             "*_auth *authtoken* *authident* *password* *passphrase* *privatekey* *apikey* bundle_*__*"}
             .matches(name) ||
         is_secret_name(key);
}

std::string without_user(std::string line) {
  for (size_t start = 0; (start = line.find("://", start)) != kNowhere;) {
    start += 3;
    const std::string_view authority =
        std::string_view{line}.substr(start, line.find_first_of("/ \"'<", start) - start);
    line.erase(start, authority.rfind('@') + 1);
  }
  return line;
}

// The folder's name carries the format's version: URLs, one a line.
std::string record_of_registries(std::string_view kind, const Strings& declared, const Walls& walls) {
  return concat(state_folder(walls), "/registries-1/",
                digest(concat(kind, ' ', without_user(join(declared, " "))), 16));
}

}  // namespace

std::span<const PackageSettings> package_settings() { return kPackageSettings; }

std::string persons_file(const PackageSettings& settings, const Situation& situation) {
  const auto folder_of = [&](std::string_view variable, std::string_view usual) {
    const std::string_view chosen = situation.persons_variable(variable);
    return chosen.starts_with('/') && settings.file.starts_with(usual)
               ? join_path(chosen, settings.file.substr(usual.size()))
               : "";
  };
  for (const std::string& path :
       {std::string{situation.persons_variable(settings.variable)}, folder_of("XDG_CONFIG_HOME", ".config/"),
        folder_of("CARGO_HOME", ".cargo/")})
    if (path.starts_with('/') && !is_within_any(path, situation.walls.write)) return path;
  return join_path(situation.walls.home, settings.file);
}

std::string without_secrets(std::string_view text) {
  std::string source{text};
  // Maven's and NuGet's sign-ins are elements of their own, however they are laid out.
  for (const std::string_view name : {"servers", "proxies", "packageSourceCredentials", "apikeys"}) {
    const std::string closing = concat("</", name, '>');
    const size_t begin = source.find(concat('<', name, '>'));
    const size_t end = source.rfind(closing);
    if (begin < end && end != kNowhere) source.erase(begin, end + closing.size() - begin);
  }
  std::string kept;
  for (std::string_view rest = source; !rest.empty();) {
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    rest.remove_prefix(line.size());
    const std::string_view setting = trim(line);
    // npm's keys start with the registry that they are for: `//host/:_authToken=…`.
    std::string_view key = setting.starts_with("//") ? setting.substr(0, setting.find('='))
                                                     : setting.substr(0, setting.find_first_of("=:>"));
    key = trim(key.substr(key.find_last_of(":<") + 1));
    const std::string plain = without_user(std::string{line});
    if (!is_secret_key(key) && find_secrets(plain).empty()) kept += plain;
  }
  return kept;
}

Strings urls_in(std::string_view text) {
  Strings urls;
  for (size_t begin = 0; (begin = text.find("http", begin)) != kNowhere;) {
    const std::string_view rest = text.substr(begin);
    const bool is_url = rest.starts_with("http://") || rest.starts_with("https://");
    const std::string_view url = rest.substr(0, is_url ? rest.find_first_of(" \t\r\n\"'`<>,|()\\") : 4);
    if (is_url) urls.emplace_back(url);
    begin += url.size();
  }
  return urls;
}

Strings declared_registries(std::string_view kind, const Situation& situation) {
  Strings urls;
  const auto take = [&urls](std::string_view text) {
    for (std::string& url : urls_in(text)) add_once(urls, std::move(url));
  };
  const Environment& persons =
      situation.original.entries.empty() ? situation.environment : situation.original;
  for (const RegistryVariables& variables : kRegistryVariables) {
    if (variables.kind != kind) continue;
    for (const Environment* environment : {&persons, &situation.withheld})
      for (const std::string& entry : environment->entries)
        if (variables.names.matches(variable_name(entry))) take(variable_value(entry));
  }
  for (const PackageSettings& settings : kPackageSettings) {
    if (settings.kind != kind) continue;
    const std::string text =
        without_xml_comments(read_file(persons_file(settings, situation), kMebibyte).value_or(""));
    for (const std::string_view line : split(text, '\n')) {
      if (may_name_registry(line)) take(line);
      // The person has signed in there.
      if (const size_t end = line.find("/:_"); line.starts_with("//") && end != kNowhere)
        take(concat("https:", line.substr(0, end)));
    }
  }
  return urls;
}

Strings remembered_registries(std::string_view kind, const Strings& declared, const Walls& walls) {
  const std::string text = read_file(record_of_registries(kind, declared, walls)).value_or("");
  // A line that is cut short could name another host.
  return urls_in(std::string_view{text}.substr(0, text.rfind('\n') + 1));
}

Status remember_registries(std::string_view kind, const Strings& declared, const Strings& urls,
                           const Walls& walls) {
  Strings all = remembered_registries(kind, declared, walls);
  for (const std::string& url : urls) add_once(all, without_user(url));
  return replace_file(record_of_registries(kind, declared, walls), join(all, "\n") + '\n');
}

}  // namespace gatesh::grants
