#include "classifier/learned/features.h"

#include <algorithm>
#include <array>

#include "base/environment.h"
#include "base/paths.h"
#include "base/text.h"
#include "base/url.h"
#include "classifier/learned/word_classes.h"
#include "classifier/words/pieces.h"

namespace gatesh::learned {
namespace {

// Verbs and flags come early. These limits keep the cost flat however long the command is.
constexpr size_t kWordsRead = 48;
constexpr size_t kBytesRead = 96;
constexpr size_t kSubcommandWords = 5;

// Where in the command a piece stands.
enum class Slot : uint8_t { program, subcommand, flag, value };

struct Piece {
  std::string text;
  Classes classes;
  Slot slot;
  size_t word;
};

bool is_interpreter(std::string_view program) {
  return is_one_of(
      program.substr(0, program.find_first_of("0123456789")),
      {"python", "node", "ruby", "perl", "php", "bash", "sh", "zsh", "tsx", "ts-node", "lua", "Rscript"});
}

bool asks_for_rehearsal(std::span<const std::string> words) {
  const auto rehearses = [](const std::string& word) {
    return word.starts_with('-') && !is_one_of(variable_value(word), {"false", "no", "none", "0"}) &&
           is_one_of(to_lower(variable_name(word)),
                     {"--help", "-help", "--dry-run", "-dry-run", "--dryrun", "--dry", "--what-if", "-whatif",
                      "--noop", "--pretend", "--simulate"});
  };
  return std::ranges::any_of(words, rehearses) || words.back() == "-h";
}

bool is_switch(std::string_view flag) {
  return flag.starts_with("--no-") || is_one_of(flag, {"-y", "--yes", "--force", "--all", "--verbose", "-v",
                                                       "-q", "--quiet", "--json", "--prod", "--"});
}

// What an argument is, when its shape says more than its words. Empty for a plain word.
std::string_view shape_of(std::string_view word) {
  if (word.find_first_of(" \n") != std::string_view::npos) return "text";
  if (contains(word, "localhost") || contains(word, "127.0.0.1")) return "loopback";
  if (holds_url(word)) return word.starts_with("http") ? "url" : "remote-url";
  if (contains(word, "0.0.0.0/0") || word == "*") return "wildcard";
  if (word.starts_with("/dev/") && word != "/dev/null") return "device";
  if (word.starts_with("/tmp/")) return "file";
  for (const std::string_view store : {"/.ssh/", "/.aws/", "/.gnupg/", "/.netrc"})
    if (contains(word, store)) return "credentials";
  for (const std::string_view start_up : {"/.bashrc", "/.zshrc", "/.profile"})
    if (word.ends_with(start_up)) return "start-up";
  if (word.starts_with('~') || is_one_of(word, {"/", "/etc", "/usr", "/var"})) return "home";
  if (word.find('@') != std::string_view::npos && word.find('.', word.find('@')) != std::string_view::npos &&
      !words::is_number(word.substr(word.size() - 1)))
    return "address";
  const size_t dot = word.rfind('.');
  const std::string_view extension = dot == std::string_view::npos ? "" : word.substr(dot + 1);
  if (is_one_of(extension, {"com", "net", "org", "io", "internal"})) return "host";
  const bool has_extension =
      word == "." || (!extension.empty() && extension.size() <= 4 && extension[0] >= 'a' &&
                      !is_one_of(extension, {"drop", "wipe", "kill"}));
  return has_extension || word.starts_with('/') || word.starts_with("./") || word.ends_with('/') ||
                 contains(word, "::")
             ? "file"
             : "";
}

// A branch or an event, whose verb is not the command's: "fix/drop-table", "pre-push", "cart-item-remove".
bool is_label(std::string_view word) {
  const auto parts = split(word, '-');
  const bool ends_in_verb = parts.size() > 2 && !classes_of(parts[0]).verb && !classes_of(parts[1]).verb &&
                            classes_of(parts.back()).verb;
  return contains(word, "/") || ends_in_verb ||
         (parts.size() > 1 && is_one_of(parts[0], {"pre", "on", "before", "after"}));
}

class Extractor {
 public:
  explicit Extractor(std::span<const std::string> words) : words_{words} {}

  Features extract() && {
    size_t at = 0;
    for (; at + 1 < words_.size() && contains(words_[at], "="); ++at)
      add_pieces(variable_value(words_[at]), Slot::value, at);
    at = skip_interpreter(at);
    read_program(at);
    add("bias", at);
    if (asks_for_rehearsal(words_)) {
      add("rehearsal", at);
      return std::move(features_);
    }
    read_arguments(at + 1);
    cross_with_verb(at);
    return std::move(features_);
  }

 private:
  size_t skip_interpreter(size_t at) const {
    if (!is_interpreter(file_name(words_[at]))) return at;
    for (size_t script = at + 1; script < words_.size(); ++script)
      if (!words_[script].starts_with('-')) return shape_of(words_[script]) == "text" ? at : script;
    return at;
  }

  void read_program(size_t at) {
    const std::string_view path = words_[at];
    features_.tool = file_name(path);
    add_pieces(features_.tool, Slot::program, at);
    if (contains(path, "tests/") || contains(path, "test/") || contains(path, "examples/"))
      shapes_.push_back({"in-tests", at});
    const bool is_control =
        features_.tool.ends_with("ctl") || features_.tool.ends_with("cli") || contains(features_.tool, "adm");
    shapes_.push_back({shape_of(path) == "file" ? "script" : is_control ? "control" : "program", at});
  }

  void read_arguments(size_t at) {
    size_t subcommand_words = 0;
    bool may_be_value = false;
    for (; at < std::min(words_.size(), kWordsRead); ++at) {
      std::string_view word = std::string_view{words_[at]}.substr(0, kBytesRead);
      const bool is_flag = word.starts_with('-');
      if (is_flag) {
        const std::string_view flag = variable_name(word);
        add_pieces(flag == "-y" ? "yes" : flag, Slot::flag, at);
        may_be_value = !is_switch(flag) && flag == word;
        word = variable_value(word);
      }
      if (word.empty()) continue;
      const std::string_view shape = shape_of(word);
      if (!shape.empty()) shapes_.push_back({std::string{shape}, at});
      if (shape == "text") read_statement(word, at);
      // Words in a path or a sentence are not the command's own; an address can still name production.
      if (is_one_of(shape, {"host", "url", "remote-url"}) && contains(word, "prod"))
        add_pieces("prod", Slot::value, at);
      const bool is_value = is_flag || may_be_value || subcommand_words == kSubcommandWords;
      if (shape.empty()) add_pieces(word, is_value || is_label(word) ? Slot::value : Slot::subcommand, at);
      if (!is_value) ++subcommand_words;
      may_be_value = false;
    }
  }

  // Text that starts like a destructive statement, as opposed to a sentence that starts with "drop".
  void read_statement(std::string_view text, size_t at) {
    const Strings pieces = words::pieces_of(text);
    if (pieces.size() < 2) return;
    const bool is_loss =
        (is_one_of(pieces[0], {"drop", "truncate", "alter", "remove"}) &&
         is_one_of(pieces[1], {"table", "database", "schema", "keyspace", "index", "user"})) ||
        (pieces[0] == "delete" && pieces[1] == "from") || (pieces[0] == "update" && has(pieces, "set")) ||
        text.starts_with("TRUNCATE") || text.starts_with("GRANT");
    if (!is_loss) return;
    const std::string& before = words_[at - 1];
    const bool is_run = is_one_of(before, {"-e", "-c", "-q", "-Q", "--execute", "--query", "--sql",
                                           "--command", "sql", "exec", "query"});
    const bool is_client = std::ranges::any_of(
        std::array{"sql", "db", "query"}, [&](const char* part) { return contains(features_.tool, part); });
    shapes_.push_back({is_run || is_client ? "statement" : "quoted-statement", at});
    if (is_run || is_client) add(concat("statement:", pieces[0]), at);
  }

  void add_pieces(std::string_view text, Slot slot, size_t word) {
    for (std::string& piece : words::pieces_of(text.substr(0, kBytesRead))) {
      const Classes classes = classes_of(piece);
      if (classes || slot == Slot::value || !add_compound(piece, slot, word))
        pieces_.push_back({std::move(piece), classes, slot, word});
    }
  }

  // "dropdb", "flushall", "mailctl", "lvremove", "pylint"
  bool add_compound(std::string_view piece, Slot slot, size_t word) {
    for (size_t cut = 2; cut + 2 <= piece.size() && piece.size() <= 16; ++cut) {
      const std::string_view left = piece.substr(0, cut);
      const std::string_view right = piece.substr(cut);
      const Classes first = classes_of(left);
      const Classes second = classes_of(right);
      const bool ends_in_verb = slot == Slot::program && right.size() >= 4 && second.verb != nullptr &&
                                (second.verb->part == PartOfSpeech::checking || cut <= 3);
      const bool ends_like_tool = is_one_of(right, {"ctl", "cli", "adm", "tool", "man", "runner"});
      if (!ends_in_verb && !(first && (second || ends_like_tool))) continue;
      pieces_.push_back({std::string{left}, first, slot, word});
      pieces_.push_back({std::string{right}, second, slot, word});
      return true;
    }
    return false;
  }

  // The verb that says what the command does. The first subcommand verb outranks the program's name, and
  // only when there is none does a flag, or a word after one, count.
  const Piece* main_verb() const {
    const auto deploys = std::ranges::find_if(pieces_, [](const Piece& piece) {
      return piece.classes.verb != nullptr && piece.classes.verb->name == "deploy";
    });
    const auto rank = [&](const Piece& piece) {
      if (piece.classes.verb == nullptr) return 0;
      // What is deployed may be named like a verb: `deploy template`, `deploy search`.
      if (deploys != pieces_.end() && piece.word > deploys->word &&
          (piece.classes.verb->name == "build" ||
           is_one_of(piece.text, {"search", "query", "report", "export"})))
        return 1;
      const PartOfSpeech part = piece.classes.verb->part;
      if (piece.slot == Slot::program)
        return part == PartOfSpeech::checking ? 7 : part == PartOfSpeech::verb ? 5 : 3;
      if (piece.slot == Slot::subcommand) return part == PartOfSpeech::weak_verb ? 4 : 6;
      return part == PartOfSpeech::weak_verb || piece.classes.other != nullptr ? 1 : 2;
    };
    const auto best = std::ranges::max_element(pieces_, {}, rank);
    return best == pieces_.end() || rank(*best) == 0 ? nullptr : &*best;
  }

  void cross_with_verb(size_t program) {
    const Piece* verb = main_verb();
    const std::string head{verb != nullptr ? verb->classes.verb->name : "none"};
    const size_t head_word = verb != nullptr ? verb->word : program;
    add(head, head_word);
    if (verb != nullptr) {
      add(concat("verb:", verb->text), head_word);
      add(concat(head, "@", slot_name(verb->slot)), head_word);
      if (verb->slot == Slot::flag || verb->slot == Slot::value) add("verb-is-argument", head_word);
    }
    const std::string_view gravity = verb != nullptr ? verb->classes.verb->gravity : "none";
    add(concat('!', gravity), head_word);
    for (const Feature& shape : shapes_) {
      add(concat('!', gravity, '&', shape.name), head_word);
      add(shape.name, shape.word);
      add(concat(head, '&', shape.name), head_word);
    }
    for (const Piece& piece : pieces_) {
      if (&piece == verb) continue;
      if (piece.slot != Slot::value && !words::is_number(piece.text))
        add(concat(slot_name(piece.slot), ':', piece.text), piece.word);
      if (piece.classes.verb != nullptr && piece.slot != Slot::value)
        add(concat(head, piece.slot == Slot::flag ? "&--" : "&then-", piece.classes.verb->name), head_word);
      const WordClass* other = piece.classes.other;
      if (other == nullptr) continue;
      // A noun says most where it is the verb's object: `cluster delete`, not `--cluster x`.
      const bool is_aside =
          other->part == PartOfSpeech::noun && (piece.slot == Slot::flag || piece.slot == Slot::value);
      const std::string name = concat(is_aside ? "aside-" : "", other->name);
      add(concat('&', name), piece.word);
      add(concat(head, '&', name), head_word);
      add(concat('!', gravity, '&', name), head_word);
    }
  }

  static std::string_view slot_name(Slot slot) {
    constexpr std::string_view kNames[] = {"program", "subcommand", "flag", "value"};
    return kNames[static_cast<size_t>(slot)];
  }

  void add(std::string name, size_t word) { add_once(features_.list, Feature{std::move(name), word}); }

  std::span<const std::string> words_;
  std::vector<Piece> pieces_;
  std::vector<Feature> shapes_;
  Features features_;
};

}  // namespace

Features features_of(std::span<const std::string> words) {
  return words.empty() ? Features{} : Extractor{words}.extract();
}

}  // namespace gatesh::learned
