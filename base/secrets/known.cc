#include "base/secrets/known.h"

#include <cctype>

#include "base/dotenv.h"
#include "base/secrets/shapes.h"
#include "base/text.h"
#include "base/url.h"

namespace gatesh {
namespace {

constexpr size_t kMostKnownSecrets = 4096;

bool is_telling(std::string_view value) {
  const bool is_word_or_number =
      std::ranges::all_of(value, secrets::is_lower) || std::ranges::all_of(value, secrets::is_digit);
  return value.size() >= (is_word_or_number ? 12 : 8);
}

void add_known(KnownSecret secret, KnownSecrets& known) {
  if (!secret.value.empty() && known.size() < kMostKnownSecrets) add_once(known, std::move(secret));
}

// The shell drops quotes and escapes, adds its own when it prints a value, and expands what follows a `$`.
void add_unquoted_pieces(std::string_view line, KnownSecrets& known) {
  const auto add = [&known](std::string_view piece) {
    if (is_telling(piece)) add_known({std::string{piece}}, known);
  };
  const auto is_in_name = [](char letter) {
    return letter == '_' || std::isalnum(static_cast<unsigned char>(letter));
  };
  for (size_t begin = 0, end = 0; begin < line.size(); begin = end + 1) {
    end = std::min(line.find_first_of("'\"`\\$", begin), line.size());
    const std::string_view piece = line.substr(begin, end - begin);
    if (begin == 0 || line[begin - 1] != '$') {
      add(piece);
    } else if (piece.starts_with('{')) {
      add(piece.substr(piece.find('}') + 1));
    } else if (std::ranges::any_of(piece, secrets::is_digit)) {  // or it is likelier a variable's name
      add(piece);
      const size_t name = std::ranges::find_if_not(piece, is_in_name) - piece.begin();
      add(piece.substr(name == 0 || secrets::is_digit(piece[0]) ? 1 : name));
    }
  }
}

// Line by line, since a terminal changes the line ends and `grep` puts a name before each. In a file of
// variables they may be spelled `\n`.
void add_lines(std::string_view text, KnownSecrets& known) {
  for (std::string_view line : split(text, '\n'))
    for (size_t end = 0; !line.empty(); line.remove_prefix(std::min(end + 2, line.size()))) {
      end = std::min(line.find("\\n"), line.size());
      const std::string_view piece = trim(line.substr(0, end));
      if (!is_telling(piece) || piece.starts_with("-----")) continue;
      add_known({std::string{piece}}, known);
      // Between the quotes of JSON are ordinary words.
      if (!contains(piece, "\":")) add_unquoted_pieces(piece, known);
    }
}

void add_finding(std::string_view text, const SecretFinding& found, KnownSecrets& known) {
  const std::string_view value = text.substr(found.begin, found.end - found.begin);
  if (is_telling(value)) {
    add_lines(value, known);
    if (found.kind == secrets::kUrlPassword) add_lines(percent_decoded(value), known);
  } else if (found.begin > 0) {
    // With its label: the word before it, or an address's user.
    constexpr size_t kLongestLabel = 40;
    std::string_view label =
        text.substr(0, found.begin).substr(found.begin - std::min(found.begin, kLongestLabel));
    label.remove_prefix(label.find_last_of(" \t\n/", label.find_last_not_of(" \t:=\"'")) + 1);
    const bool is_in_url = found.kind == secrets::kUrlPassword;
    add_known({std::string{value}, concat(is_in_url ? "://" : "", label), is_in_url ? "@" : ""}, known);
  }
}

}  // namespace

void add_secrets_of_text(std::string_view text, KnownSecrets& known) {
  for (const SecretFinding& found : find_secrets(text)) add_finding(text, found, known);
}

void add_secrets_of_variable(std::string_view name, std::string_view value, KnownSecrets& known) {
  if (!looks_secret(name, value)) return;
  std::vector<SecretFinding> parts = find_secrets(value);
  secrets::find_url_passwords(value, secrets::Purpose::masking, parts);
  for (const SecretFinding& found : parts) add_finding(value, found, known);
  if (!parts.empty() && (!is_secret_name(name) || has(value, '\n'))) return;
  if (is_telling(value)) return add_lines(value, known);
  for (const char* quote : {"", "\"", "'"}) add_known({std::string{value}, concat(name, '=', quote)}, known);
}

void add_secrets_of_dotenv(std::string_view text, KnownSecrets& known) {
  for (const auto& [name, value] : parse_dotenv(text)) {
    const bool is_unfilled = value.empty() || secrets::is_reference(value) ||
                             (secrets::is_placeholder(value) && !holds_url(value) &&
                              std::ranges::none_of(value, secrets::is_digit));
    if (!is_unfilled) add_secrets_of_variable(name, value, known);
  }
  add_secrets_of_text(text, known);
}

}  // namespace gatesh
