// gatesh-registries: see runner/supervisor/registry_search.h.
#include "runner/supervisor/registry_search.h"

#include <nlohmann/json.hpp>

#include <unistd.h>
#include "base/exit_status.h"
#include "base/files.h"
#include "base/package_names.h"
#include "base/paths.h"
#include "base/process.h"
#include "base/url.h"
#include "base/wire.h"
#include "runner/authority/grants/registries.h"
#include "runner/authority/sign_in/outside.h"

namespace gatesh {
namespace {

constexpr size_t kMostRegistries = 4;
constexpr int kDeepestField = 8;

// None of these reaches the network. Some name their registry only in the error that says so.
struct RegistryQuery {
  std::string_view kind;
  std::string_view script;  // run in an empty folder
};
constexpr RegistryQuery kReports[] = {
    {"npm", "npm --no-update-notifier --cache=\"$PWD\" config get registry"},
    {"npm",
     "COREPACK_ENABLE_NETWORK=0 npm_config_cache=$PWD npm_config_update_notifier=false pnpm config get "
     "registry"},
    {"npm", "COREPACK_ENABLE_NETWORK=0 yarn config get registry"},
    {"pypi",
     "export COLUMNS=500; { python3 -m pip install --help || pip install --help; } | grep -A2 -e '-i, "
     "--index-url'"},
    {"pypi", "COLUMNS=500 uv help pip install | grep -e 'default package index'"},
    {"go",
     "export GOTOOLCHAIN=local; go env GOPROXY; go env GOSUMDB | sed -e 's/+.*//' -e '/\\./!d' -e "
     "'s|^|https://|'"},
    {"cargo",
     "export CARGO_HOME=$PWD CARGO_HTTP_PROXY=none://none CARGO_NET_RETRY=0; cargo install libc 2>&1 | grep "
     "config.json | sed 's/config.json//'"},
    {"maven",
     "mvn --offline --batch-mode -Dmaven.repo.local=\"$PWD\" none:none:1:none | grep -o 'Cannot access "
     "[^)]*'"},
    {"conda", "{ conda info || mamba info || micromamba info; } | grep noarch"},
    // Where a channel such as conda-forge is, if the command names one.
    {"conda",
     "export CONDA_CHANNELS=conda-forge; { conda info || mamba info || micromamba info; } | grep noarch"},
    {"gem", "gem sources"},
    {"composer", "composer config --global repositories"},
    {"nuget", "dotnet nuget list source"},
};

const PackageSettings& npm_settings() {
  return *std::ranges::find(credential_uses().package_settings, ".npmrc", &PackageSettings::file);
}

std::string origin_of(std::string_view url) {
  const Url address = parse_address(url);
  return make_url(address.scheme, address.host, address.port);
}

nlohmann::json parse_object(std::string_view text) {
  // Copying a value recurses, so what lies deeper than we look is left out.
  const auto is_shallow = [](int depth, auto /*event*/, auto& /*value*/) { return depth <= kDeepestField; };
  auto parsed = nlohmann::json::parse(text, is_shallow, false);
  return parsed.is_object() ? parsed : nlohmann::json::object();
}

std::string text_at(const nlohmann::json& object, const char* pointer) {
  const nlohmann::json::json_pointer place{pointer};
  return object.contains(place) && object.at(place).is_string() ? object.at(place).get<std::string>() : "";
}

class RegistrySearch {
 public:
  RegistrySearch(std::string_view kind, std::string_view wanted, const Person& person)
      : kind_{kind}, wanted_{wanted}, person_{person} {}

  Strings run(Strings packages) && {
    std::erase_if(packages, [](const std::string& name) { return !is_package_name(name); });
    packages.resize(std::min(packages.size(), kMostSampledPackages));
    packages.insert(packages.begin(), kind_ == "pypi" ? "pip" : "semver");
    const Strings declared = declared_registries(kind_, person_);
    // Download hosts are remembered as origins, with no slash, so the registries are those with one.
    Strings registries = declared;
    for (std::string& url : grants::remembered_registries(kind_, declared, person_.walls))
      if (url.ends_with('/')) registries.push_back(std::move(url));
    if (registries == declared) {
      ask_package_managers();
      for (const std::string& url : found_) add_once(registries, url);
    }
    registries.resize(std::min(registries.size(), kMostRegistries));
    for (const std::string& package : packages)
      for (const std::string& registry : registries)
        if (!has_wanted()) follow_downloads(registry.ends_with('/') ? registry : registry + '/', package);
    if (!found_.empty()) (void)grants::remember_registries(kind_, declared, found_, person_.walls);
    return std::move(found_);
  }

 private:
  [[nodiscard]] bool has_wanted() const {
    return std::ranges::any_of(found_,
                               [this](const std::string& url) { return parse_address(url).host == wanted_; });
  }

  [[nodiscard]] std::string shell(std::string_view script, std::string input = {}) const {
    // Not under the home folder, where a package manager would take any project file above it for its own.
    const std::string in_empty_folder =
        concat("folder=$(TMPDIR=/tmp mktemp -d) && cd \"$folder\" && echo {} >package.json && (", script,
               "); rm -rf \"$folder\"");
    return sign_in::ask_outside({"sh", "-c", in_empty_folder}, person_, std::move(input)).value_or("");
  }

  void ask_package_managers() {
    for (const RegistryQuery& report : kReports)
      if (report.kind == kind_ && !has_wanted())
        for (const std::string& url : urls_in(shell(report.script)))
          add_once(found_, url.ends_with('/') ? url : url + '/');
  }

  // curl's settings go on its standard input, where no other process sees the token.
  [[nodiscard]] std::string request(const std::string& url, std::string_view options) const {
    if (url.find_first_of("\"\\\n") != std::string::npos) return {};
    std::string settings = concat("url = \"", url, "\"\n");
    const std::string npmrc =
        kind_ == "npm" ? read_file(persons_file(npm_settings(), person_)).value_or("") : "";
    for (const std::string_view line : split(npmrc, '\n')) {
      const size_t end = line.find("/:_authToken=");
      if (!line.starts_with("//") || end == std::string_view::npos ||
          !url.substr(url.find("//")).starts_with(line.substr(0, end + 1)))
        continue;
      std::string_view token = trim(variable_value(line));
      if (token.starts_with("${")) token = person_.variable(token.substr(2, token.size() - 3));
      settings += concat("header = \"Authorization: Bearer ", token, "\"\n");
    }
    return shell(
        concat("curl -q --silent --globoff --netrc-optional --proto =http,https --max-time 5 --config - ",
               options),
        std::move(settings));
  }

  [[nodiscard]] std::string page(const std::string& url) const { return request(url, "--fail --location"); }

  // The download's host, and where that redirects.
  void follow(std::string url) {
    for (int hops = 0; hops < 3 && urls_in(url).size() == 1 && url.starts_with("http"); ++hops) {
      add_once(found_, origin_of(url));
      if (has_wanted()) return;
      url = request(url, "--range 0-0 --max-filesize 1M --output /dev/null --write-out '%{redirect_url}'");
    }
  }

  // Only fields that the registry itself fills in count: a package's description could name any host.
  void follow_downloads(const std::string& registry, const std::string& package) {
    if (kind_ == "npm") {
      const nlohmann::json listing = parse_object(page(registry + package));
      const nlohmann::json versions = listing.value("versions", nlohmann::json{});
      if (versions.is_object() && !versions.empty()) follow(text_at(versions.back(), "/dist/tarball"));
    } else if (kind_ == "pypi") {
      const std::string listing = page(concat(registry, package, '/'));
      const size_t start = listing.rfind("href=\"");
      if (start == std::string::npos) return;
      const std::string link = listing.substr(start + 6, listing.find_first_of("\"#", start + 6) - start - 6);
      follow(!split_url(link).scheme.empty() ? link
             : link.starts_with('/')
                 ? registry.substr(0, registry.size() - split_url(registry).rest.size()) + link
                 : concat(registry, package, '/', link));
    } else if (kind_ == "cargo") {
      const nlohmann::json settings = parse_object(page(registry + "config.json"));
      const std::string downloads = text_at(settings, "/dl");
      follow(contains(downloads, "{") ? downloads.substr(0, downloads.find('{'))
                                      : concat(downloads, '/', package, "/1.0.0/download"));
      follow(text_at(settings, "/api"));
    } else if (kind_ == "go") {
      // Proxies send the largest modules, such as this one, to a file store.
      follow(registry + "github.com/aws/aws-sdk-go/@v/v1.44.0.zip");
    } else {
      follow(registry + (kind_ == "maven"   ? "junit/junit/4.13.2/junit-4.13.2.jar"
                         : kind_ == "conda" ? "repodata.json"
                                            : ""));
    }
  }

  std::string_view kind_;
  std::string_view wanted_;
  const Person& person_;
  Strings found_;
};

Result<int> search() {
  TRY_ASSIGN(const std::string bytes, read_all(STDIN_FILENO, 16 * kMebibyte));
  TRY_ASSIGN(const auto request, from_wire<RegistrySearchRequest>(bytes));
  const Person person{request.walls, request.environment, request.withheld};
  return print(join(RegistrySearch{request.kind, request.wanted, person}.run(request.packages), "\n"));
}

}  // namespace
}  // namespace gatesh

int main() { return gatesh::exit_status(gatesh::guarded(gatesh::search)); }
