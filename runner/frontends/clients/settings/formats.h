// One edit in one format. Internal to edits.cc.
#pragma once

#include "runner/frontends/clients/settings/edits.h"

namespace gatesh::clients {

// The text is valid JSON, with an object at the top.
Status make_json_edit(std::string& text, SettingEdit& edit);
void take_back_json_edit(std::string& text, const SettingEdit& edit);

Status make_toml_edit(std::string& text, SettingEdit& edit);
Status take_back_toml_edit(std::string& text, const SettingEdit& edit);

[[nodiscard]] inline std::string_view line_ending_of(std::string_view text) {
  return contains(text, "\r\n") ? "\r\n" : "\n";
}

[[nodiscard]] inline size_t past_byte_order_mark(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
}

}  // namespace gatesh::clients
