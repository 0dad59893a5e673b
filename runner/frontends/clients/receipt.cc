#include "runner/frontends/clients/receipt.h"

#include "runner/frontends/clients/json.h"
#include "runner/frontends/clients/placement.h"

namespace gatesh::clients {

std::string receipt_file(const Client& client, const Installation& installation) {
  return concat(
      installation.is_managed ? program_folder(installation.places, true) : installation.places.state,
      "/installed/", client.name, ".json");
}

Result<Receipt> read_receipt(const std::string& file) {
  TRY_ASSIGN(const Json stored, load_stored(file));
  Receipt receipt;
  for (const Json& entry : member(stored, "files")) {
    const std::string format = text_at(entry, "format");
    receipt.push_back({.file = text_at(entry, "file"),
                       .format = format == "json"   ? FileEdits::Format::json
                                 : format == "toml" ? FileEdits::Format::toml
                                                    : FileEdits::Format::whole,
                       .is_new = member(entry, "new") == true});
    for (const Json& edit : member(entry, "edits"))
      receipt.back().edits.push_back(
          {.kind = member(edit, "appends") == true ? SettingEdit::Kind::append : SettingEdit::Kind::set,
           .keys = texts_at(edit, "keys"),
           .value = text_at(edit, "value"),
           .is_made = member(edit, "made") == true,
           .replaced = edit.contains("replaced") ? std::optional{text_at(edit, "replaced")} : std::nullopt,
           .keys_found = edit.value("found", size_t{0})});
  }
  return receipt;
}

Status write_receipt(const std::string& file, const Receipt& receipt) {
  constexpr const char* kFormatNames[] = {"json", "toml", "whole"};
  Json files = Json::array();
  for (const FileEdits& entry : receipt) {
    Json edits = Json::array();
    for (const SettingEdit& edit : entry.edits) {
      edits.push_back({{"appends", edit.kind == SettingEdit::Kind::append},
                       {"keys", edit.keys},
                       {"value", edit.value},
                       {"made", edit.is_made},
                       {"found", edit.keys_found}});
      if (edit.replaced) edits.back()["replaced"] = *edit.replaced;
    }
    files.push_back({{"file", entry.file},
                     {"format", kFormatNames[static_cast<int>(entry.format)]},
                     {"new", entry.is_new},
                     {"edits", edits}});
  }
  return store(file, {{"files", files}});
}

}  // namespace gatesh::clients
