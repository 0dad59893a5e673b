// Changes to another program's settings, made in the text itself: comments, order, spacing and line endings
// stay as they are, and taking the changes back gives the same bytes. Nothing here touches a file.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "base/text.h"

namespace gatesh::clients {

struct SettingEdit {
  enum class Kind {
    set,
    append,  // to the list there, unless it has an equal item. JSON only
  };
  Kind kind = Kind::set;
  Strings keys;       // from the top
  std::string value;  // as the file's format spells it, on one line

  // What making the edit found, and taking it back needs.
  bool is_made = false;                 // false if the file already said so
  std::optional<std::string> replaced;  // the old value's text
  size_t keys_found = 0;                // how many of `keys` were there before
};

struct FileEdits {
  enum class Format {
    json,
    toml,
    whole,  // a file of gatesh's own: its one edit has no keys, and its value is the text
  };
  std::string file;
  Format format = Format::json;
  std::vector<SettingEdit> edits;
  bool is_new = false;  // making the edits made the file
  // Some clients pass over a whole JSON file that has one of these, and so would never see the edits.
  bool may_have_comments = true;
  bool may_have_byte_order_mark = true;
};

// Returns the new text, and notes in each edit what it found. A missing file's text is empty.
Result<std::string> make_edits(std::string text, FileEdits& edits);

// A value that somebody has changed since is left alone.
Result<std::string> take_back_edits(std::string text, const FileEdits& edits);

// Whether nothing but gatesh's edits ever was in this text.
[[nodiscard]] bool holds_no_settings(std::string_view text);

// For a string value, in JSON and TOML alike.
[[nodiscard]] std::string quoted_value(std::string_view text);

}  // namespace gatesh::clients
