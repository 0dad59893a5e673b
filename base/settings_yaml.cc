// YAML settings, from yaml-cpp's events: its own tree keeps no count of what aliases expand to.
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <boost/locale/encoding_utf.hpp>
#include <map>
#include <sstream>

#include "base/settings_builder.h"

namespace gatesh {
namespace {

// yaml-cpp lets an open quote run to the end of the file, and take the settings below it along. This comment
// is added there, so a value that ends with it has done that.
constexpr std::string_view kClosingComment = "# the end of the settings";

// An exception is the only way to stop the parser from within an event.
struct YamlRefusal {
  Error error;
};

class YamlEvents : public YAML::EventHandler {
 public:
  explicit YamlEvents(SettingsBuilder& builder) : builder_{builder} {}

  void OnDocumentStart(const YAML::Mark& mark) override {
    // At a stray comma the parser reports empty documents for ever.
    if (mark.pos == last_document_) require(builder_.error(mark.line + 1, "unexpected character"));
    last_document_ = mark.pos;
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add(builder_.make(Setting::Shape::nothing, mark.line + 1), {anchor, builder_.values()});
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    if (trim(value).ends_with(kClosingComment))
      require(builder_.error(mark.line + 1, "a quote is opened and never closed"));
    if (!is_one_of(tag, {"?", "!"}) && !tag.starts_with("tag:yaml.org"))
      require(builder_.error(mark.line + 1, "a value cannot start with `!`", "put it in quotes"));
    add(builder_.make(Setting::Shape::text, mark.line + 1, value), {anchor, builder_.values()});
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end())
      require(builder_.error(mark.line + 1, "an alias cannot be inside its anchor"));
    require(builder_.add(found->second.value, found->second.weight));
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    open(Setting::Shape::list, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    open(Setting::Shape::section, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Start {
    YAML::anchor_t anchor;
    size_t values_before;
  };
  struct Anchored {
    Setting value;
    size_t weight;
  };

  static void require(const Status& status) {
    if (!status) throw YamlRefusal{status.error()};
  }
  void add(Setting value, Start start) {
    const size_t held = builder_.values() - start.values_before;
    if (start.anchor != YAML::NullAnchor) anchored_[start.anchor] = {value, held + 1};
    // The copy kept for an anchor counts too.
    require(builder_.add(std::move(value), start.anchor == YAML::NullAnchor ? 1 : held + 1));
  }
  void open(Setting::Shape shape, const YAML::Mark& mark, YAML::anchor_t anchor) {
    require(builder_.open(shape, mark.line + 1));
    starts_.push_back({anchor, builder_.values()});
  }
  void close() {
    add(builder_.close(), starts_.back());
    starts_.pop_back();
  }

  SettingsBuilder& builder_;
  std::vector<Start> starts_;
  std::map<YAML::anchor_t, Anchored> anchored_;
  int last_document_ = -1;
};

std::string yaml_remedy(std::string_view text, std::string_view problem) {
  if (contains(problem, "anchor") || contains(problem, "alias"))
    return "put a value that starts with `*` or `&` in quotes";
  if (contains(text, "\n\t")) return "indent with spaces, not tabs";
  if (text.starts_with("//") || contains(text, "\n//")) return "start a comment with `#`";
  return "check the indentation, quotes and brackets";
}

// YAML may be UTF-16, which is what PowerShell writes.
std::string as_utf8(std::string_view bytes) {
  const bool is_big_endian = bytes.starts_with("\xFE\xFF");
  if (!is_big_endian && !bytes.starts_with("\xFF\xFE")) return std::string{bytes};
  std::u16string units;
  for (size_t at = 0; at + 1 < bytes.size(); at += 2)
    units += static_cast<char16_t>(static_cast<uint8_t>(bytes[at + is_big_endian]) |
                                   static_cast<uint8_t>(bytes[at + !is_big_endian]) << 8);
  return boost::locale::conv::utf_to_utf<char>(units);
}

// YAML ends a line at a lone carriage return. yaml-cpp does not, so one comment would swallow the rest.
std::string with_line_feeds(std::string text) {
  for (size_t at = 0; (at = text.find('\r', at)) != std::string::npos; ++at)
    if (text[at + 1] != '\n') text[at] = '\n';
  return text;
}

}  // namespace

Result<Setting> parse_yaml_settings(std::string_view text, const std::string& file) {
  SettingsBuilder builder{file};
  const std::string lines = with_line_feeds(as_utf8(text));
  TRY(builder.admit(lines));
  std::istringstream stream{concat(lines, lines.ends_with('\n') ? "" : "\n", kClosingComment, '\n')};
  try {
    YAML::Parser parser{stream};
    YamlEvents events{builder};
    while (parser.HandleNextDocument(events)) {
    }
  } catch (const YamlRefusal& refusal) {
    return refusal.error;
  } catch (const YAML::Exception& problem) {
    const int last_line = static_cast<int>(std::ranges::count(lines, '\n')) + !lines.ends_with('\n');
    const int line = std::clamp(problem.mark.line + 1, 1, last_line);
    return builder.error(line, "not valid YAML: " + printable(problem.msg),
                         remedy_for_pasted(lines, line).value_or(yaml_remedy(lines, problem.msg)));
  }
  return std::move(builder.root());
}

}  // namespace gatesh
