#include "runner/frontends/clients/settings/edits.h"

#include "base/settings_file.h"
#include "runner/frontends/clients/json.h"
#include "runner/frontends/clients/settings/formats.h"

namespace gatesh::clients {
namespace {

using Format = FileEdits::Format;

Status expect_json_object(std::string& text, const std::string& file) {
  if (trim(std::string_view{text}.substr(past_byte_order_mark(text))).empty()) text = "{}\n";
  TRY(parse_json_settings(text, file));
  if (!Json::parse(text, nullptr, false, true).is_object())
    return Error{.cause = file + " does not hold a JSON object"};
  return {};
}

Status expect_client_can_read(const std::string& text, const FileEdits& edits) {
  constexpr std::string_view kOutcome =
      ", so the client ignores the whole file, and would run without gatesh";
  if (!edits.may_have_comments && !Json::accept(text))
    return Error{.cause = concat(edits.file, " has comments", kOutcome), .remedy = "take them out"};
  if (!edits.may_have_byte_order_mark && past_byte_order_mark(text) > 0)
    return Error{.cause = concat(edits.file, " starts with a byte-order mark", kOutcome),
                 .remedy = "save it without one"};
  return {};
}

Error in_file(const std::string& file, const Error& error) {
  return {.cause = concat(file, ": ", error.cause), .remedy = error.remedy};
}

}  // namespace

Result<std::string> make_edits(std::string text, FileEdits& edits) {
  if (edits.format == Format::json) TRY(expect_json_object(text, edits.file));
  TRY(expect_client_can_read(text, edits));
  for (SettingEdit& edit : edits.edits) {
    if (edits.format == Format::whole) {
      edit.is_made = text != edit.value;
      if (edit.is_made && !text.empty()) edit.replaced = text;
      text = edit.value;
    } else if (const Status made =
                   (edits.format == Format::json ? make_json_edit : make_toml_edit)(text, edit);
               !made) {
      return in_file(edits.file, made.error());
    }
  }
  return text;
}

Result<std::string> take_back_edits(std::string text, const FileEdits& edits) {
  if (edits.format == Format::json) TRY(expect_json_object(text, edits.file));
  for (auto edit = edits.edits.rbegin(); edit != edits.edits.rend(); ++edit) {
    if (!edit->is_made) continue;
    if (edits.format == Format::whole)
      text = text == edit->value ? edit->replaced.value_or("") : text;
    else if (edits.format == Format::json)
      take_back_json_edit(text, *edit);
    else if (const Status undone = take_back_toml_edit(text, *edit); !undone)
      return in_file(edits.file, undone.error());
  }
  return text;
}

bool holds_no_settings(std::string_view text) { return is_one_of(trim(text), {"", "{}"}); }

std::string quoted_value(std::string_view text) { return to_line(text); }

}  // namespace gatesh::clients
