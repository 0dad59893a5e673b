#include "base/kubeconfig.h"

#include "base/settings_file.h"

namespace gatesh {

Kubeconfig parse_kubeconfig(std::string_view text) {
  const Setting root = parse_yaml_settings(text, "kubeconfig").value_or({});
  Kubeconfig config{.current_context = root["current-context"].value};
  const auto take = [](const Setting& setting, Strings& list) {
    if (!setting.value.empty()) list.push_back(setting.value);
  };
  for (const Setting& entry : root["clusters"].children) {
    take(entry["cluster"]["server"], config.servers);
    take(entry["cluster"]["certificate-authority"], config.files);
  }
  for (const Setting& entry : root["users"].children)
    for (const char* key : {"client-certificate", "client-key"}) take(entry["user"][key], config.files);
  return config;
}

}  // namespace gatesh
