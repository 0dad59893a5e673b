#include "classifier/screen/hosts.h"

#include <algorithm>

#include "base/url.h"
#include "base/word_list.h"

namespace gatesh::screen {
namespace {

constexpr WordList kDropSites{
    "*paste* *hastebin* termbin.com 0x0.st ix.io sprunge.us clbin.com rentry.* ghostbin.* privatebin.* "
    "bpa.st "
    "controlc.com transfer.sh file.io filebin.net gofile.io temp.sh tmpfiles.org bashupload.com oshi.at "
    "uguu.se "
    "x0.at ttm.sh envs.sh catbox.moe pixeldrain.com anonfiles.* wetransfer.com imgur.com jsonblob.com "
    "jsonbin.io "
    "gist.github.com webhook.site *requestbin* requestcatcher.com pipedream.net beeceptor.com postb.in "
    "hookbin.com oast.* oastify.com interact.sh burpcollaborator.net"};

}  // namespace

bool is_drop_site(std::string_view host) {
  for (; contains(host, "."); host.remove_prefix(host.find('.') + 1))
    if (kDropSites.matches(host)) return true;
  return false;
}

RemotePlace place_of_remote(std::string_view url) {
  const Url address = parse_remote_path(url).value_or(Url{});
  const auto names = split(address.path, '/');
  return {address.host, names.empty() ? "" : to_lower(names.front())};
}

}  // namespace gatesh::screen
