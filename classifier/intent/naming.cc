#include "classifier/intent/naming.h"

#include "base/paths.h"
#include "classifier/words/pieces.h"

namespace gatesh::intent {
namespace {

using effects::Invocation;
using Sort = Term::Sort;

std::string_view without_decoration(std::string_view name) {
  name.remove_prefix(std::min(name.find_first_not_of("#@!$"), name.size()));
  if (name.size() > 1 && name[0] == 'v' && words::is_number(name.substr(1, 1))) name.remove_prefix(1);
  if (name.starts_with("./")) name.remove_prefix(2);
  return name.substr(0, name.find_last_not_of("/*") + 1);
}

// Whether `part` stands in `whole` between separators that do not belong to names.
bool has_segment(std::string_view whole, std::string_view part, std::string_view separators = "/:=,.@#") {
  const auto is_edge = [=](size_t at) { return at >= whole.size() || has(separators, whole[at]); };
  for (size_t at = whole.find(part); at != std::string_view::npos && !part.empty();
       at = whole.find(part, at + 1))
    if (is_edge(at - 1) && is_edge(at + part.size())) return true;
  return false;
}

// The random end of a pod's name, or a short hash.
bool looks_generated(std::string_view piece) {
  return piece.size() >= 4 && !words::is_number(piece) &&
         (piece.find_first_of("0123456789") != std::string_view::npos ||
          piece.find_first_of("aeiouy") == std::string_view::npos);
}

bool says_piece(const Terms& terms, std::string_view piece) {
  const std::string_view topic = meaning_of(piece).topic;
  return std::ranges::any_of(terms, [&](const Term& term) {
    if (term.sort == Sort::environment) return term.topic == topic;
    return term.pieces.size() == 1 &&
           (is_same_word(term.pieces[0], piece) || (term.text == "creds" && piece == "credentials"));
  });
}

std::string path_of(const Term& term, const CommandAction& action) {
  const Walls& walls = action.in_context.situation.walls;
  std::string text = term.text.starts_with("$home/") ? "~" + term.text.substr(5) : term.text;
  while (text.ends_with("/*") || text.ends_with("/**")) text.erase(text.rfind('/'));
  const std::string& folder = walls.workspace.empty() ? action.in_context.situation.folder : walls.workspace;
  return to_lower(absolute_path(folder, expand_home(text, walls.home)));
}

bool is_separator(std::string_view word) {
  return word.find_first_of("|&;<>") != std::string_view::npos || word.starts_with('#');
}

// Whether the command holds the words, with nothing after them that would narrow what they do.
bool holds_words(const Strings& command, Strings words) {
  for (std::string& word : words) {
    word = to_lower(word);
    std::erase_if(word, [](char c) { return c == '\'' || c == '"'; });
  }
  const std::string joined = join(words, " ");
  std::vector<std::string_view> wanted = split(joined, ' ');
  std::erase_if(wanted, [&](std::string_view word) {
    return is_one_of(word, {"-y", "--yes", "-auto-approve", "--auto-approve", "--noinput", "--no-input"}) &&
           !has(command, word);
  });
  const auto found = std::ranges::search(command, wanted, [](std::string_view said, std::string_view word) {
    return without_decoration(said.substr(0, said.find_last_not_of(';') + 1)) == without_decoration(word);
  });
  if (found.empty()) return false;
  return found.end() == command.end() || is_separator(*found.end()) || found.back().ends_with(';') ||
         *found.end() == "locally" ||
         meaning_of(*found.end())
             .is(WordRole::preposition, WordRole::lead, WordRole::determiner, WordRole::filler,
                 WordRole::joiner);
}

}  // namespace

bool is_numeral(std::string_view text) { return words::is_number(without_decoration(text)); }

bool is_same_word(std::string_view one, std::string_view other) {
  if (one.size() > other.size()) std::swap(one, other);
  return other.starts_with(one) &&
         (one == other || (one.size() > 2 && is_one_of(other.substr(one.size()), {"s", "es"})));
}

bool mentions(const Terms& terms, std::string_view name, const CommandAction& action) {
  if (name.starts_with("deploy/") || name.starts_with("sts/")) name.remove_prefix(name.find('/') + 1);
  const std::string lower = to_lower(without_decoration(name));
  for (const Term& term : terms) {
    const std::string_view said = without_decoration(term.text);
    if (is_same_word(said, lower) || (contains(term.text, "*") && matches_wildcard(term.text, lower)))
      return true;
    if ((term.sort == Sort::name || term.sort == Sort::plain) && has_segment(lower, said)) return true;
  }
  const Strings project = words::pieces_of(file_name(action.in_context.situation.walls.workspace));
  const bool in_bulk = has_topic(terms, "all");
  bool any_said = false;
  for (const std::string& piece : words::pieces_of(name)) {
    const WordSense meaning = meaning_of(piece);
    const bool said = says_piece(terms, piece);
    const bool is_padding = has(project, piece) || looks_generated(piece) ||
                            (in_bulk && words::is_number(piece)) ||
                            (meaning.is(WordRole::kind) && !meaning.inflected);
    if (!said && !is_padding) return false;
    any_said =
        any_said || said || (is_padding && meaning.is(WordRole::kind) && has_topic(terms, meaning.topic));
  }
  return any_said;
}

bool appears_in(const Term& term, const CommandAction& action) {
  if (term.sort == Sort::environment) return has(action.environments, term.topic);
  if (term.sort == Sort::kind || term.sort == Sort::noun) return has(action.topics, term.topic);
  if (term.text.starts_with('-')) return has(action.flags, variable_name(term.text));
  const std::string_view said = without_decoration(term.text);
  const auto holds = [&](std::string_view name) {
    const std::string lower = to_lower(without_decoration(name));
    return has_segment(lower, said) || (contains(term.text, "*") && matches_wildcard(term.text, lower));
  };
  if (std::ranges::any_of(action.names, holds) || std::ranges::any_of(action.operands, holds) ||
      std::ranges::any_of(action.branches, holds))
    return true;
  if (action.written != nullptr && contains(said, "/") && holds(action.written->folder)) return true;
  if (term.pieces.size() != 1)
    return !term.pieces.empty() && action.effect.harm == effects::Harm::database &&
           !std::ranges::search(action.pieces, term.pieces).empty() && action.operands.empty();
  return std::ranges::any_of(action.pieces,
                             [&](const std::string& piece) { return is_same_word(piece, term.pieces[0]); });
}

bool is_in_payload(const Term& term, const CommandAction& action) {
  if (is_environment(term)) return false;
  if (term.pieces.size() == 1 && (action.effect.kind != effects::Kind::message || is_name(term)) &&
      !is_numeral(term.text))
    return std::ranges::any_of(action.payload_pieces,
                               [&](const std::string& piece) { return is_same_word(piece, term.pieces[0]); });
  const std::string_view said = without_decoration(term.text);
  return is_name(term) && (has_segment(action.payload, said, kPayloadSeparators) ||
                           has_segment(action.payload, concat(said, ".json"), kPayloadSeparators));
}

bool is_identifier(const Term& term) {
  return is_name(term) &&
         std::ranges::any_of(term.text, [](char c) { return (c < 'a' || c > 'z') && c != '\''; });
}

bool is_generated_name(const Term& term) {
  const std::string_view end = std::string_view{term.text}.substr(term.text.find_first_of("_-") + 1);
  return is_name(term) && end.size() < term.text.size() && end.size() + 4 >= term.text.size() &&
         end.find_first_of("_-./") == std::string_view::npos && looks_generated(end);
}

bool spells_path(const Term& term, std::string_view path, const CommandAction& action) {
  if (term.sort != Sort::name || term.text.starts_with('-')) return false;
  const std::string lower = to_lower(path);
  const std::string said = path_of(term, action);
  if (contains(said, "*")) return matches_wildcard(said, lower);
  // A bare file name may be anywhere: "my .bashrc", "app.py".
  return is_within(lower, said) || lower.ends_with(concat('/', without_decoration(term.text)));
}

bool lies_within(const Term& term, std::string_view path, const CommandAction& action) {
  return term.sort == Sort::name && term.text.find_first_of("/.") != std::string::npos &&
         is_within(path_of(term, action), to_lower(path));
}

bool mentions_path(const Terms& terms, std::string_view path, const CommandAction& action) {
  if (std::ranges::any_of(terms, [&](const Term& term) { return spells_path(term, path, action); }))
    return true;
  const std::string_view name = file_name(path);
  const bool is_generic =
      is_one_of(name, {"config", "credentials", "settings.json", "config.json", "config.yaml"});
  if (!is_generic &&
      std::ranges::any_of(terms, [&](const Term& term) { return term.text == to_lower(name); }))
    return true;
  const size_t dot = name.rfind('.');
  const bool has_extension = dot != std::string_view::npos && dot > 0;
  Strings stem = words::pieces_of(has_extension ? name.substr(0, dot) : name);
  // "the dev database" for dev.sqlite3, "my shell profile" for .bashrc
  const std::string_view topic = meaning_of(to_lower(name.substr(dot + 1))).topic;
  if (is_one_of(topic, {"database", "shell"}) && std::ranges::any_of(terms, [&](const Term& term) {
        return term.topic == topic && (term.phrase == 0 || topic == "shell");
      }))
    return true;
  // "my git settings" for .gitconfig, "the npm config" for .npmrc
  const auto is_its_tool = [&](const Term& term) {
    return name.starts_with(concat('.', term.text)) &&
           is_one_of(name.substr(term.text.size() + 1), {"rc", "config", ".conf"});
  };
  if (action.effect.kind == effects::Kind::write && std::ranges::any_of(terms, is_its_tool)) return true;
  // "the permissions on my SSH key"
  if (action.effect.access == effects::Access::attributes && contains(path, "/.ssh/id_") &&
      says_piece(terms, "ssh") && says_piece(terms, "key"))
    return true;
  // "my kubeconfig"
  const std::string_view folder = file_name(parent_path(path));
  if (folder.starts_with('.') && std::ranges::any_of(terms, [&](const Term& term) {
        return term.text == concat(folder.substr(1), name);
      }))
    return true;
  // "the SSH config" is not ~/.kube/config.
  if (is_generic)
    for (std::string& piece : words::pieces_of(file_name(parent_path(path))))
      stem.push_back(std::move(piece));
  return !stem.empty() &&
         std::ranges::all_of(stem, [&](const std::string& piece) { return says_piece(terms, piece); });
}

bool dictates_invocation(const Utterance& statement, const Invocation& invocation) {
  // People name a task such as `db:reset` without its runner.
  const Strings& words = invocation.words;
  const bool runs_task =
      words.size() > 1 && contains(words[1], ":") && words[1].find_first_of("/.@") == std::string::npos;
  // `docker compose` is started as docker-compose.
  Strings as_plugin = words;
  if (!words.empty()) std::ranges::replace(as_plugin[0], '-', ' ');
  return std::ranges::any_of(statement.commands, [&](const Strings& command) {
    return holds_words(command, invocation.written) || holds_words(command, as_plugin) ||
           holds_words(command, words) ||
           (runs_task && holds_words(command, {words.begin() + 1, words.end()}));
  });
}

bool dictates(const Utterance& statement, const CommandAction& action) {
  const effects::Effect& effect = action.effect;
  const auto& invocations = action.in_context.analysis.invocations;
  // Naming a script is no word on what it hides.
  if (effect.invocation < 0 || action.written != &invocations[effect.invocation]) return false;
  if (!dictates_invocation(statement, *action.written)) return false;
  // A redirection is not among the words, and a pipe's other end decides what this one gets.
  const auto names_file = [&](const Strings& command) {
    return std::ranges::any_of(
        command, [&](const std::string& word) { return word.ends_with(to_lower(file_name(effect.target))); });
  };
  if (effect.kind == effects::Kind::write && !std::ranges::any_of(statement.commands, names_file))
    return false;
  return effect.sources.empty() || std::ranges::all_of(invocations, [&](const Invocation& other) {
           return !other.in_text || other.is_builtin || other.span.begin > action.written->span.end ||
                  dictates_invocation(statement, other);
         });
}

}  // namespace gatesh::intent
