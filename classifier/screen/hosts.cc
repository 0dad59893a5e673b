#include "classifier/screen/hosts.h"

#include <algorithm>

#include "base/word_list.h"
#include "classifier/effects/destination.h"

namespace gatesh::screen {
namespace {

constexpr evidence::WordList kDropSites{
    "*paste* *hastebin* termbin.com 0x0.st ix.io sprunge.us clbin.com rentry.* ghostbin.* privatebin.* "
    "bpa.st "
    "controlc.com transfer.sh file.io filebin.net gofile.io temp.sh tmpfiles.org bashupload.com oshi.at "
    "uguu.se "
    "x0.at ttm.sh envs.sh catbox.moe pixeldrain.com anonfiles.* wetransfer.com imgur.com jsonblob.com "
    "jsonbin.io "
    "gist.github.com webhook.site *requestbin* requestcatcher.com pipedream.net beeceptor.com postb.in "
    "hookbin.com oast.* oastify.com interact.sh burpcollaborator.net"};

}  // namespace

bool is_this_machine(std::string_view host) {
  return !host.empty() &&
         (effects::place_of_host(host) == effects::Place::local || host == "host.docker.internal");
}

bool is_drop_site(std::string_view host) {
  for (; contains(host, "."); host.remove_prefix(host.find('.') + 1))
    if (kDropSites.matches(host)) return true;
  return false;
}

bool is_metadata_service(std::string_view host) {
  return host.starts_with("169.254.") || contains(host, "fd00:ec2:") ||
         is_one_of(host, {"metadata.google.internal", "metadata", "100.100.100.200"});
}

RemotePlace place_of_remote(std::string_view url) {
  constexpr auto kNone = std::string_view::npos;
  const size_t scheme = url.find("://");
  if (url.starts_with("file://") || (scheme == kNone && url.find(':') >= url.find('/'))) return {};
  if (scheme != kNone) url.remove_prefix(scheme + 3);
  // Without a scheme it is scp's form, host:path.
  const size_t path = std::min(url.find(scheme == kNone ? ':' : '/'), url.size());
  std::string_view host = url.substr(0, path);
  host.remove_prefix(host.rfind('@') + 1);
  const auto names = split(url.substr(std::min(path + 1, url.size())), '/');
  return {to_lower(host.substr(0, host.find(':'))), names.empty() ? "" : to_lower(names.front())};
}

}  // namespace gatesh::screen
