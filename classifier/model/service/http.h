// POSTs JSON with libcurl, over connections that stay open between calls. Safe on several threads at once.
#pragma once

#include <chrono>
#include <string>

#include "base/environment.h"
#include "base/result.h"

namespace gatesh::model {

struct HttpRequest {
  std::string url;
  Strings headers;
  std::string body;
  std::chrono::milliseconds time_limit;
  const Environment& environment;  // for the proxy and certificate variables
};

struct HttpResponse {
  long status = 0;
  std::string body;
  std::chrono::milliseconds retry_after{0};
};

// No redirect is followed, since the key would go along.
Result<HttpResponse> post_json(const HttpRequest& request);

}  // namespace gatesh::model
