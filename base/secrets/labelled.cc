#include "base/secrets/labelled.h"

#include <array>

#include "base/text.h"
#include "base/url.h"

namespace gatesh::secrets {
namespace {

// A flag that takes a password only after a certain word.
struct PasswordFlag {
  std::string_view after;
  std::string_view flag;
  enum class Form { either, joined, user_and_password } form = Form::either;
};

constexpr auto kPasswordFlags = std::to_array<PasswordFlag>({
    {"mysql", "-p", PasswordFlag::Form::joined},
    {"mysqldump", "-p", PasswordFlag::Form::joined},
    {"mysqladmin", "-p", PasswordFlag::Form::joined},
    {"mariadb", "-p", PasswordFlag::Form::joined},
    {"curl", "-u", PasswordFlag::Form::user_and_password},
    {"curl", "--user", PasswordFlag::Form::user_and_password},
    {"curl", "--proxy-user", PasswordFlag::Form::user_and_password},
    {"sshpass", "-p"},
    {"login", "-p"},
    {"mongo", "-p"},
    {"mongosh", "-p"},
    {"mongodump", "-p"},
    {"mongorestore", "-p"},
    {"redis-cli", "-a"},
    {"sqlcmd", "-P"},
    {"zip", "-P"},
    {"unzip", "-P"},
    {"ldapsearch", "-w"},
    {"secret", "--body"},
    {"secret", "--value"},
    {"openssl", "-passin"},
    {"openssl", "-passout"},
    {"keytool", "-storepass"},
});

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_quote(char c) { return c == '"' || c == '\''; }

bool equals_in_any_case(std::string_view word, std::string_view lower) {
  return word.size() == lower.size() && to_lower(word) == lower;
}

class LabelScanner {
 public:
  LabelScanner(std::string_view text, Purpose purpose, std::vector<SecretFinding>& found)
      : text_{text}, purpose_{purpose}, found_{found} {}

  void scan() {
    while (at_ < text_.size()) {
      const size_t start = at_;
      at_ = skip_while(text_, at_, is_word_byte);
      if (at_ > start) {
        look_after(text_.substr(start, at_ - start));
        continue;
      }
      if (has(std::string_view{"\n;|&"}, text_[at_]) && (at_ == 0 || text_[at_ - 1] != '\\')) program_ = {};
      ++at_;
    }
  }

 private:
  // How surely the label says that a secret follows. Prose has "token: " and "the password is" too.
  enum class Label { sure, loose };

  struct Value {
    size_t begin = 0;
    size_t end = 0;
    bool is_quoted = false;
  };

  [[nodiscard]] char byte(size_t at) const { return at < text_.size() ? text_[at] : '\0'; }

  void look_after(std::string_view word) {
    const size_t next = skip_while(text_, at_, is_blank);
    const bool is_file_name = at_ > word.size() && text_[at_ - word.size() - 1] == '/';
    if (word.starts_with('-') && take_program_flag(word)) return;
    if (has_password_flag(word)) program_ = word;
    if (next > at_ && (equals_in_any_case(word, "bearer") || word == "Basic"))
      return take("authorization header", value_at(next), Label::loose);
    if (equals_in_any_case(word, "identified") && equals_in_any_case(text_.substr(next, 3), "by "))
      return take("password", value_at(next + 3), Label::sure);

    // Past the end of a quoted key: `"token": `, `env['TOKEN'] = `.
    const size_t key_end =
        skip_while(text_, at_, [](char c) { return is_quote(c) || c == ']' || c == '\\'; });
    const size_t sign = skip_while(text_, key_end, is_blank);
    const bool is_assigned = has(std::string_view{"=:"}, byte(sign)) && byte(sign + 1) != byte(sign);
    const bool may_be_label = is_assigned || (next > at_ && (word.starts_with('-') || has(word, '_') ||
                                                             is_one_of(word, {"password", "PASSWORD"})));
    if (!may_be_label || !is_secret_name(word) || word == "--secret-id") return;
    if (is_assigned) return take_assigned(word, sign);
    if (byte(next) == '-') return;
    if (word.starts_with('-')) return take("password flag", value_at(next), Label::sure);
    // `aws configure set aws_secret_access_key …`, `ALTER ROLE a PASSWORD '…'`.
    if (word == "PASSWORD" && byte(next) == '\'') return take("password", value_at(next), Label::sure);
    if (purpose_ == Purpose::masking && !is_file_name && word != "PASSWORD")
      take("secret", value_at(next), Label::loose);
  }

  void take_assigned(std::string_view name, size_t sign) {
    const size_t after = sign + (has(std::string_view{"=>"}, byte(sign + 1)) ? 2 : 1);
    const bool is_tight = byte(sign) == '=' && sign == at_;
    Value value = value_at(is_tight ? after : skip_while(text_, after, is_blank));
    if (to_lower(name).ends_with("authorization")) {
      // The first word is the scheme.
      const size_t scheme_end = skip_while(text_, value.begin, is_letter);
      if (is_blank(byte(scheme_end))) value = value_at(scheme_end + 1);
      return take("authorization header", value, Label::sure);
    }
    const bool is_header = name.starts_with("X-") || name.starts_with("x-");
    take(name.starts_with('-') ? "password flag" : "secret assignment", value,
         is_tight || is_header || value.is_quoted ? Label::sure : Label::loose);
  }

  static bool has_password_flag(std::string_view word) {
    return std::ranges::find(kPasswordFlags, word, &PasswordFlag::after) != kPasswordFlags.end();
  }

  bool take_program_flag(std::string_view word) {
    for (const auto& [after, flag, form] : kPasswordFlags) {
      if (after != program_ || !(flag.size() == 2 ? word.starts_with(flag) : word == flag)) continue;
      size_t start = at_ - word.size() + flag.size();
      if (form != PasswordFlag::Form::joined)
        start = skip_while(text_, start, [](char c) { return is_blank(c) || c == '='; });
      Value value = value_at(start);
      if (form == PasswordFlag::Form::user_and_password)
        value.begin =
            std::min(skip_while(text_.substr(0, value.end), value.begin, [](char c) { return c != ':'; }) + 1,
                     value.end);
      if (after == "sshpass") program_ = {};  // the next -p is ssh's port
      take("password flag", value, Label::sure);
      return true;
    }
    return false;
  }

  // Stops at a substitution, so that masking cannot hide a command from the log.
  [[nodiscard]] Value value_at(size_t start) const {
    const bool is_escaped = byte(start) == '\\' && is_quote(byte(start + 1));
    const char quote = byte(start + (is_escaped ? 1 : 0));
    if (!is_quote(quote)) {
      const auto goes_on = [](char c) { return !has(std::string_view{" \t\r\n;&|)<>\"'`"}, c); };
      return {start, skip_while(text_, start, goes_on)};
    }
    const size_t begin = start + (is_escaped ? 2 : 1);
    // The quote closes the text that the label is in: `grep "token=" file`.
    if (has(std::string_view{" \t;,)|&+"}, byte(begin))) return {begin, begin};
    size_t end = begin;
    while (end < text_.size() && text_[end] != quote && text_[end] != '\n' &&
           !(is_escaped && text_[end] == '\\') &&
           !(quote == '"' && (text_[end] == '`' || text_.substr(end, 2) == "$(")))
      end += text_[end] == '\\' && quote == '"' ? 2 : 1;
    return {begin, std::min(end, text_.size()), true};
  }

  // Whether it is more like a made-up string than a word, a number, a path or code.
  static bool looks_generated(std::string_view value, bool is_quoted) {
    if (value.size() < 8 || value.find_first_of(is_quoted ? " " : "([{") != std::string_view::npos ||
        holds_url(value) || value.starts_with("./") || value.starts_with("~/") ||
        (value.starts_with('/') && has(value, '.')))
      return false;
    const auto digits = std::ranges::count_if(value, is_digit);
    const auto capitals = std::ranges::count_if(value, is_upper);
    const auto smalls = std::ranges::count_if(value, is_lower);
    if (!is_quoted && has(value, '.') && digits < 3) return false;  // `config.oauth2.secret`
    return (digits > 0 && capitals + smalls > 0) ||
           (value.size() >= 16 && capitals * 3 > smalls && smalls * 3 > capitals);
  }

  void take(std::string_view kind, const Value& value, Label label) {
    const std::string_view written = text_.substr(value.begin, value.end - value.begin);
    const bool is_secret = purpose_ == Purpose::masking && label == Label::sure
                               ? !is_reference(written) && !contains(written, "$(") &&
                                     !is_one_of(written, {"true", "false", "0", "1"})
                               : looks_generated(written, value.is_quoted) && !is_placeholder(written);
    if (is_secret) found_.push_back({.kind = kind, .begin = value.begin, .end = value.end});
    // A short value that is no secret may hold a label itself. Going back over long ones would be quadratic.
    if (is_secret || written.size() > 64) at_ = std::max(at_, value.end);
  }

  std::string_view text_;
  Purpose purpose_;
  std::vector<SecretFinding>& found_;
  size_t at_ = 0;
  std::string_view program_;
};

}  // namespace

void find_labelled_values(std::string_view text, Purpose purpose, std::vector<SecretFinding>& found) {
  LabelScanner{text, purpose, found}.scan();
}

}  // namespace gatesh::secrets
