#include "classifier/model/service/http.h"

#include <curl/curl.h>

#include <memory>
#include <mutex>

#include "base/files.h"

namespace gatesh::model {
namespace {

using Handle = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;

// Each handle keeps its own connections.
class HandlePool {
 public:
  HandlePool() { curl_global_init(CURL_GLOBAL_DEFAULT); }

  Handle take() {
    const std::scoped_lock lock{mutex_};
    if (idle_.empty()) return {curl_easy_init(), curl_easy_cleanup};
    Handle handle = std::move(idle_.back());
    idle_.pop_back();
    return handle;
  }

  void give_back(Handle handle) {
    curl_easy_reset(handle.get());
    const std::scoped_lock lock{mutex_};
    idle_.push_back(std::move(handle));
  }

 private:
  std::mutex mutex_;
  std::vector<Handle> idle_;
};

size_t append_to_body(char* bytes, size_t /*one*/, size_t count, void* body) {
  return static_cast<std::string*>(body)->append(bytes, count).size() > kMebibyte ? 0 : count;
}

// This process serves many callers, so libcurl must not look at its environment.
void use_callers_network_settings(CURL* curl, const HttpRequest& request) {
  const auto variable = [&request](std::string_view name, std::string_view other_name) {
    return std::string{request.environment.find(name).value_or(request.environment.get(other_name))};
  };
  const bool is_secure = request.url.starts_with("https:");
  curl_easy_setopt(
      curl, CURLOPT_PROXY,
      (is_secure ? variable("https_proxy", "HTTPS_PROXY") : variable("http_proxy", "http_proxy")).c_str());
  curl_easy_setopt(curl, CURLOPT_NOPROXY,
                   concat("localhost,127.0.0.1,::1,", variable("no_proxy", "NO_PROXY")).c_str());
  if (const std::string bundle = variable("CURL_CA_BUNDLE", "SSL_CERT_FILE"); !bundle.empty())
    curl_easy_setopt(curl, CURLOPT_CAINFO, bundle.c_str());
}

}  // namespace

Result<HttpResponse> post_json(const HttpRequest& request) {
  static HandlePool pool;
  Handle handle = pool.take();
  CURL* curl = handle.get();
  if (curl == nullptr) return Error{.cause = "libcurl cannot start"};
  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers{
      curl_slist_append(nullptr, "content-type: application/json"), curl_slist_free_all};
  for (const std::string& header : request.headers) curl_slist_append(headers.get(), header.c_str());

  HttpResponse response;
  curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "gatesh");
  curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body.c_str());
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, static_cast<long>(request.time_limit.count()));
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, append_to_body);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &response.body);
  use_callers_network_settings(curl, request);
  const CURLcode code = curl_easy_perform(curl);

  curl_off_t seconds = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &response.status);
  curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &seconds);
  response.retry_after = std::chrono::seconds{std::clamp<curl_off_t>(seconds, 0, 300)};
  pool.give_back(std::move(handle));
  if (code == CURLE_WRITE_ERROR) return Error{.cause = "the reply is larger than 1 MiB"};
  if (code != CURLE_OK) return Error{.cause = curl_easy_strerror(code)};
  return response;
}

}  // namespace gatesh::model
