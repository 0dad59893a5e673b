// Whether a few lines for a framework's console can be shown to only read. The application's own methods
// cannot be looked into, so every name that may be a call has to be a known reading one.
#include <algorithm>
#include <cctype>

#include "base/word_list.h"
#include "classifier/inside/scripts/reader.h"

namespace gatesh::inside {
namespace scripts {
namespace {

// These patterns are for a name in lower case without underscores.
constexpr WordList kReadingCalls{
    // Queries
    "all where where* orwhere* not filter filterby exclude find findby findmany findorfail findeach get "
    "first firstorfail "
    "last latest oldest earliest take limit offset skip order orderby* group groupby having joins leftjoins "
    "join leftjoin includes "
    "preload with withcount withtrashed selectrelated prefetchrelated select only distinct unscoped pluck "
    "pick value values valueslist "
    "ids count size length exists any none empty present blank nil sum avg average min max minimum maximum "
    "annotate aggregate "
    "query table iterator tosql explain scalar one oneornone attributes columnnames q f getusermodel "
    // Showing and reworking
    "puts p pp print println printr pprint dump dd vardump echo inspect tos toa toh toi tof tojson asjson "
    "toarray jsonencode dumps "
    "len list dict set str repr int float round range enumerate sorted sort sortby uniq tally keys items "
    "slice map each "
    "foreach format isoformat strftime "
    // Time and settings
    "now today current zone ago timedelta datetime date hour hours minute minutes day days week weeks month "
    "months subdays "
    "subhours env version environment"};
constexpr WordList kPlainKeywords{
    "if unless else elsif elif end do in for and or not true false as fn function return use"};
// In Ruby, a column cannot be told from a method.
constexpr WordList kColumns{
    "id name title email status state slug total amount *_id *_at *_on *_count *_name"};

constexpr WordList kDeeds{
    "update_* set_* reset_* clear_* delete_* destroy_* remove_* change_* mark_* touch_* increment_* "
    "decrement_* send_* *_by_* *_to_* *_for_* *_with_*"};

bool is_column(std::string_view name) { return kColumns.matches(name) && !kDeeds.matches(name); }

bool is_reading_name(std::string name) {
  name = to_lower(name);
  std::erase(name, '_');
  return kReadingCalls.matches(name);
}

// Ruby's variables: what is assigned, and what stands between a block's bars.
Strings variables_in(const Tokens& tokens) {
  Strings names;
  bool is_in_bars = false;
  for (size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.is("|"))
      is_in_bars = at > 0 && (tokens[at - 1].is("{") || tokens[at - 1].is("do"));
    else if (token.kind == Token::Kind::name &&
             (is_in_bars || (at + 1 < tokens.size() && tokens[at + 1].is("="))))
      add_once(names, token.text);
  }
  return names;
}

// Loading a file runs it. Models and the standard library only define things.
bool loads_code(const Tokens& tokens, size_t at) {
  if (WordList{"require* include include_once new"}.matches(tokens[at].text)) return true;
  if (!tokens[at].is("import")) return false;
  const auto only_defines = [](const Token& token) {
    return WordList{"models django datetime json pprint collections decimal"}.matches(token.text);
  };
  if (at + 1 < tokens.size() && only_defines(tokens[at + 1])) return false;
  for (; at > 0 && !tokens[at].is(";") && tokens[at].kind != Token::Kind::newline; --at)
    if (only_defines(tokens[at])) return false;
  return true;
}

bool are_all_reads(Language language, const Tokens& tokens) {
  const bool in_ruby = language == Language::ruby;
  const Strings variables = variables_in(tokens);
  const Token edge{.kind = Token::Kind::newline};
  for (size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    const Token& before = at > 0 ? tokens[at - 1] : edge;
    const Token& next = at + 1 < tokens.size() ? tokens[at + 1] : edge;
    // `user.roles << admin` and `user.roles = []` are saved at once. What `f[0]()` or `&:name` calls is not
    // spelled as a call.
    if (token.is("<<") || (token.kind == Token::Kind::close && next.is("(")) ||
        (in_ruby && token.kind == Token::Kind::literal && before.is("&") && !is_reading_name(token.text) &&
         !is_column(token.text)))
      return false;
    const bool is_assigned =
        next.is("=") || next.is("+=") ||
        ((next.is("-") || next.is("||")) && at + 2 < tokens.size() && tokens[at + 2].is("="));
    if (is_assigned && (token.kind == Token::Kind::close || before.is("."))) return false;
    if (token.kind != Token::Kind::name) continue;
    const bool is_member = before.is(".");
    // Django's `user.groups.set([])` writes, and Python's `map` calls what it is given.
    if (token.is(is_member ? "set" : "map") || loads_code(tokens, at)) return false;
    if ((!token.sigil && is_reading_name(token.text)) || (!is_member && kPlainKeywords.matches(token.text)))
      continue;
    if (next.is("(")) return false;
    if (!in_ruby || token.sigil) continue;
    const bool is_constant =
        !token.text.empty() && std::isupper(static_cast<unsigned char>(token.text[0])) != 0;
    const bool is_key = !is_member && next.is(":") && !next.spaced;
    if (!is_constant && !is_key && !(is_member ? is_column(token.text) : has(variables, token.text)))
      return false;
  }
  return true;
}

}  // namespace
}  // namespace scripts

bool only_reads(std::string_view language, std::string_view code) {
  // A query's own text can write, and `select` takes one.
  std::string spaced = to_lower(code);
  std::ranges::replace_if(
      spaced, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; }, ' ');
  const auto writes = [](std::string_view word) {
    return is_one_of(word, {"insert", "update", "delete", "drop", "truncate", "alter", "grant"});
  };
  // Ruby marks a method that changes something: `order.reverse!`.
  const auto is_marked = [](unsigned char letter, char next) {
    return std::isalpha(letter) != 0 && next == '!';
  };
  if (language == "ruby" && std::ranges::adjacent_find(code, is_marked) != code.end()) return false;
  const auto known = scripts::language_named(language);
  return known && std::ranges::none_of(split(spaced, ' '), writes) &&
         scripts::are_all_reads(*known, scripts::tokenize(*known, code));
}

}  // namespace gatesh::inside
