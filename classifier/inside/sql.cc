// What each SQL statement does: reads, changes, destroys or grants.
#include <set>
#include <span>

#include "base/word_list.h"
#include "classifier/inside/sql_tokens.h"
#include "classifier/inside/statements.h"
#include "classifier/words/pieces.h"

namespace gatesh::inside {
namespace {

using effects::Action;
using effects::Harm;
using SqlTokens = std::span<const SqlToken>;
using SqlWords = std::initializer_list<std::string_view>;

constexpr int kMaxSqlDepth = 8;
constexpr size_t kMaxSqlNames = 8;

bool is_any(const SqlToken& token, SqlWords words) {
  return token.kind == SqlToken::Kind::word && is_one_of(token.text, words);
}

bool is_any_at(SqlTokens tokens, size_t at, SqlWords words) {
  return at < tokens.size() && is_any(tokens[at], words);
}

// The first of these words outside parentheses, or the parenthesis that closes the tokens, or their end.
size_t find_outer(SqlTokens tokens, SqlWords words) {
  int depth = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    depth += static_cast<int>(tokens[i].is("(")) - static_cast<int>(tokens[i].is(")"));
    if (depth < 0 || (depth == 0 && is_any(tokens[i], words))) return i;
  }
  return tokens.size();
}

bool has_outer(SqlTokens tokens, SqlWords words) {
  return is_any_at(tokens, find_outer(tokens, words), words);
}

bool mentions(SqlTokens tokens, SqlWords words) {
  return std::ranges::any_of(tokens, [&](const SqlToken& token) { return is_any(token, words); });
}

bool calls_any(SqlTokens tokens, WordList functions) {
  for (size_t i = 1; i + 1 < tokens.size(); ++i)
    if (tokens[i + 1].is("(") &&
        functions.matches(std::string_view{tokens[i].text}.substr(tokens[i].text.rfind('.') + 1)))
      return true;
  return false;
}

// `1=1`, `true`, `id > 0`, `id IS NOT NULL` and the like only look like conditions.
bool holds_for_every_row(SqlTokens condition, int depth = 0) {
  if (condition.empty() || depth > kMaxSqlDepth) return condition.empty();
  for (const std::string_view joint : {"or", "and"}) {
    if (!has_outer(condition, {joint})) continue;
    const bool any = joint == "or";
    for (SqlTokens rest = condition;;) {
      const size_t at = find_outer(rest, {joint});
      if (holds_for_every_row(rest.first(at), depth + 1) == any) return any;
      if (at == rest.size()) return !any;
      rest = rest.subspan(at + 1);
    }
  }
  if (condition.size() > 2 && condition.front().is("(") && condition.back().is(")"))
    return holds_for_every_row(condition.subspan(1, condition.size() - 2), depth + 1);
  std::string rest;
  for (const SqlToken& token : condition.subspan(1)) rest += token.text;
  const std::string& first = condition.front().text;
  if (rest.empty()) return first == "true" || first == "1";
  if (rest == "=" + first || rest == "like%") return !contains(first, kUnknown);
  if (condition.front().kind == SqlToken::Kind::literal) return is_one_of(rest, {">0", "<2", "<>0", "!=0"});
  return (first == "id" || first == "rowid" || first.ends_with(".id")) &&
         is_one_of(rest, {">0", ">=0", ">=1", ">-1", "<>0", "!=0", "isnotnull"});
}

bool touches_every_row(SqlTokens tokens) {
  const size_t where = find_outer(tokens, {"where"});
  if (!is_any_at(tokens, where, {"where"})) return !has_outer(tokens, {"limit", "top", "join"});
  const SqlTokens condition = tokens.subspan(where + 1);
  return holds_for_every_row(condition.first(find_outer(condition, {"returning", "order"})));
}

// The names after the verb and its keywords: `a` and `b` of DROP TABLE IF EXISTS a, b.
Strings objects_of(SqlTokens tokens) {
  size_t at = 1;
  while (is_any_at(tokens, at,
                   {"table",  "database", "schema", "view",     "index",  "materialized", "if",    "not",
                    "exists", "from",     "into",   "only",     "temp",   "temporary",    "or",    "replace",
                    "ignore", "user",     "role",   "keyspace", "unique", "overwrite",    "owned", "by"}))
    ++at;
  Strings names;
  for (; at < tokens.size() && names.size() < kMaxSqlNames && tokens[at].kind != SqlToken::Kind::literal;
       at += 2) {
    names.push_back(tokens[at].text);
    if (at + 1 == tokens.size() || !tokens[at + 1].is(",")) break;
  }
  return names;
}

std::string in_capitals(std::string text) {
  for (char& c : text) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return text;
}

class SqlReader {
 public:
  explicit SqlReader(SqlDialect dialect) : dialect_{dialect} {}

  void read(std::string_view text, int depth) {
    for (const SqlStatement& statement : split_sql(text, dialect_)) read(statement, depth);
  }
  Operations findings;

 private:
  void read(SqlTokens tokens, int depth) {
    if (tokens.empty() || depth > kMaxSqlDepth) return;
    const SqlToken& verb = tokens.front();
    if (verb.kind == SqlToken::Kind::client_line) return read_client_line(verb.text, depth);
    if (verb.is("explain") &&
        !mentions(tokens.first(std::min<size_t>(tokens.size(), 6)), {"analyze", "analyse"}))
      return add(tokens, Action::read);
    if (is_any(verb, {"begin", "start"}) && depth == 0) transaction_ = findings.size();
    if (verb.is("(") || is_any(verb, {"with", "explain", "begin", "declare", "if", "for", "else", "while"}))
      return read_embedded(tokens, depth);
    if (is_any(verb, {"do", "execute", "exec", "prepare"})) {
      for (const SqlToken& token : tokens)
        if (token.kind == SqlToken::Kind::literal) read(token.text, depth + 1);
      return add(tokens, Action::change);
    }
    if (is_any(verb, {"commit", "end", "rollback", "abort"})) return end_transaction(tokens);
    if (is_any(verb, {"delete", "update"})) return read_row_change(tokens);
    if (is_any(verb, {"grant", "revoke"}) ||
        (is_any(verb, {"create", "alter", "drop"}) && about_accounts(tokens)))
      return read_account_change(tokens);
    if (is_any(verb, {"drop", "truncate"})) return read_drop(tokens);
    if (verb.is("alter")) return read_alter(tokens);
    if (verb.is("create")) return read_create(tokens);
    if (verb.is("copy")) return read_copy(tokens);
    if (verb.is("source") && tokens.size() > 1) return read_source(tokens.subspan(1));
    if (is_any(verb, {"kill", "shutdown"}) ||
        mentions(tokens, {"pg_terminate_backend", "pg_cancel_backend", "pg_promote", "pg_wal_replay_pause",
                          "pg_drop_replication_slot"}))
      return read_stop(tokens);
    if ((verb.is("insert") && on_own_objects(tokens)) ||
        (verb.is("reset") && is_any_at(tokens, 1, {"all", "role"})))
      return add(tokens, Action::read);
    if (verb.is("insert") && is_any_at(tokens, 1, {"overwrite"}))
      return add(tokens, Action::remove, Harm::database);
    if (is_any(verb, {"select", "call"}) &&
        calls_any(tokens, {"drop_* delete_* purge_* truncate_* wipe_* lo_unlink"}))
      return add(tokens, Action::remove);
    if (verb.is("purge") || (verb.is("match") && mentions(tokens, {"delete"})))
      return add(tokens, Action::remove);
    if ((verb.is("set") && is_any_at(tokens, 1, {"global", "persist", "cluster"})) ||
        calls_any(tokens, {"setval pg_reload_conf pg_stat_reset*"}))
      return add(tokens, Action::change);
    const bool reads = is_any(
        verb, {"fetch",   "close",     "check",   "checksum", "exists", "list",     "listen", "deallocate",
               "release", "go",        "print",   "exit",     "quit",   "status",   "match",  "select",
               "show",    "describe",  "desc",    "values",   "table",  "pragma",   "use",    "set",
               "start",   "savepoint", "analyze", "help",     "from",   "summarize"});
    add(tokens, reads ? Action::read : is_any(verb, {"insert"}) ? Action::create : Action::change);
  }

  // A statement that holds others: WITH gone AS (DELETE …) SELECT, EXPLAIN ANALYZE, a block of PL/SQL.
  void read_embedded(SqlTokens tokens, int depth) {
    const size_t before = findings.size();
    for (size_t i = 1; i < tokens.size(); ++i) {
      if (!is_any(tokens[i],
                  {"delete", "update", "insert", "drop", "truncate", "alter", "execute", "grant"}) ||
          is_any(tokens[i - 1], {"for", "do", "key", "on"}))
        continue;
      const size_t length = find_outer(tokens.subspan(i), {});
      read(tokens.subspan(i, length), depth + 1);
      i += length;
    }
    if (findings.size() == before) add(tokens, Action::read);
  }

  // Rows changed and then rolled back were never changed. Not every server can undo a DROP.
  void end_transaction(SqlTokens tokens) {
    if (mentions(tokens, {"to"})) return;
    if (transaction_ && is_any(tokens.front(), {"rollback", "abort"})) {
      for (Operation& finding : std::span{findings}.subspan(*transaction_)) {
        if (!is_one_of(finding.detail.substr(0, 6), {"DELETE", "UPDATE", "INSERT"})) continue;
        finding.action = Action::read;
        finding.harm = Harm::none;
      }
    }
    transaction_.reset();
  }

  // People call a session by its number.
  void read_stop(SqlTokens tokens) {
    add(tokens, Action::stop, Harm::database);
    Strings numbers;
    for (const SqlToken& token : tokens)
      if (words::is_number(token.text) && numbers.size() < kMaxSqlNames) numbers.push_back(token.text);
    if (!numbers.empty()) findings.back().words = std::move(numbers);
  }

  void read_row_change(SqlTokens tokens) {
    if (on_own_objects(tokens)) return add(tokens, Action::create);
    const bool all = touches_every_row(tokens);
    add(tokens, tokens.front().is("delete") ? Action::remove : Action::change,
        all ? Harm::database : Harm::none);
    if (all) findings.back().detail += " of every row";
  }

  static bool about_accounts(SqlTokens tokens) {
    return is_any_at(tokens, 1, {"user", "role", "login", "group"});
  }

  void read_account_change(SqlTokens tokens) {
    const bool plain_new_account =
        tokens.front().is("create") && !mentions(tokens, {"superuser", "createrole"});
    if (plain_new_account) return add(tokens, Action::create);
    add(tokens, is_any(tokens.front(), {"drop", "revoke"}) ? Action::remove : Action::grant, Harm::privilege);
    Strings& names = findings.back().words;
    names.clear();
    for (const SqlToken& token : tokens.subspan(1)) {
      if (is_any(token, {"password", "identified"}) || names.size() == kMaxSqlNames) break;
      if (token.kind != SqlToken::Kind::symbol && !is_any(token, {"on", "to", "from", "with"}))
        names.push_back(token.text);
    }
  }

  void read_drop(SqlTokens tokens) {
    if (on_own_objects(tokens)) return add(tokens, Action::create);
    // These hold no data, and are dropped to be defined again.
    const bool definition =
        is_any_at(tokens, 1, {"index", "view", "trigger", "function", "procedure", "temporary"});
    add(tokens, Action::remove, definition && !mentions(tokens, {"cascade"}) ? Harm::none : Harm::database);
  }

  void read_alter(SqlTokens tokens) {
    if (on_own_objects(tokens)) return add(tokens, Action::create);
    for (size_t i = 1; i + 1 < tokens.size(); ++i) {
      if (tokens[i].is("disable") && tokens[i + 1].is("row"))
        return add(tokens, Action::disable, Harm::privilege);
      if (tokens[i].is("delete") && tokens[i + 1].is("where"))  // ClickHouse's way to delete
        return add(tokens, Action::remove, touches_every_row(tokens) ? Harm::database : Harm::none);
      if (!is_any(tokens[i], {"drop", "truncate"}) ||
          is_any(tokens[i + 1],
                 {"constraint", "default", "not", "index", "key", "foreign", "check", "primary"}))
        continue;
      add(tokens, Action::remove, Harm::database);
      findings.back().detail += " … DROP";
      for (std::string& name : objects_of(tokens.subspan(tokens[i + 1].is("column") ? i + 1 : i)))
        findings.back().words.push_back(std::move(name));
      return;
    }
    add(tokens, Action::change, is_any_at(tokens, 1, {"system"}) ? Harm::database : Harm::none);
  }

  void read_create(SqlTokens tokens) {
    const SqlTokens head = tokens.first(std::min<size_t>(tokens.size(), 5));
    const bool holds_data = mentions(head, {"table", "database", "schema"});
    if (holds_data && mentions(head, {"replace"})) return add(tokens, Action::remove, Harm::database);
    add(tokens, Action::create);
    if (holds_data && !mentions(head, {"if"}))
      created_.insert(findings.back().words.begin(), findings.back().words.end());
  }

  void read_copy(SqlTokens tokens) {
    const size_t direction = find_outer(tokens, {"from", "to"});
    if (is_any_at(tokens, direction + 1, {"program"})) return add(tokens, Action::run, Harm::database);
    add(tokens, is_any_at(tokens, direction, {"to"}) ? Action::read : Action::create);
  }

  void read_source(SqlTokens path) {
    Operation& finding = findings.emplace_back(Operation{.act = Operation::Act::include});
    for (const SqlToken& token : path) finding.target += token.text;
  }

  void read_client_line(std::string_view line, int depth) {
    const std::string_view command =
        line.starts_with("\\!") ? "\\!" : line.substr(0, line.find_first_of(" \t"));
    std::string_view rest = trim(line.substr(command.size()));
    if (is_one_of(command, {"\\!", ".shell", ".system"})) {
      findings.push_back({.act = Operation::Act::shell, .target = std::string{rest}});
    } else if (is_one_of(command, {"\\i", "\\ir", "\\include", "\\.", ".read"}) && !rest.empty()) {
      if (rest.size() > 1 && (rest.front() == '\'' || rest.front() == '"'))
        rest = rest.substr(1, rest.size() - 2);
      findings.push_back({.act = Operation::Act::include, .target = std::string{rest}});
    } else if (command == "\\copy") {
      read(line.substr(1), depth + 1);
    } else {
      const bool restores = command == ".restore";
      findings.push_back({.act = Operation::Act::database,
                          .detail = std::string{command},
                          .harm = restores ? Harm::database : Harm::none,
                          .action = restores               ? Action::remove
                                    : command == ".import" ? Action::create
                                                           : Action::read});
      if (const size_t next = rest.find(';'); next != std::string_view::npos)
        read(rest.substr(next), depth + 1);
    }
  }

  // Made by an earlier statement of the same text, so nothing of the person's is in them.
  [[nodiscard]] bool on_own_objects(SqlTokens tokens) const {
    const Strings names = objects_of(tokens);
    return !names.empty() &&
           std::ranges::all_of(names, [&](const auto& name) { return created_.contains(name); });
  }

  void add(SqlTokens tokens, Action action, Harm harm = Harm::none) {
    std::string verb = tokens.front().text;
    if (is_any(tokens.front(), {"drop", "alter", "create"}) && tokens.size() > 1)
      verb += ' ' + tokens[1].text;
    findings.push_back({.act = Operation::Act::database,
                        .detail = in_capitals(std::move(verb)),
                        .words = action == Action::read ? Strings{} : objects_of(tokens),
                        .harm = harm,
                        .action = action});
  }

  SqlDialect dialect_;
  std::set<std::string> created_;
  std::optional<size_t> transaction_;  // the first of its findings
};

}  // namespace

Operations read_sql(std::string_view text) {
  SqlReader standard{SqlDialect::standard};
  standard.read(text, 0);
  if (!contains(text, "\\'") && !contains(text, "#") && !contains(text, "/*!"))
    return std::move(standard.findings);
  // The client does not always tell the dialect, so the worse reading counts.
  SqlReader mysql{SqlDialect::mysql};
  mysql.read(text, 0);
  const auto harms = [](const Operations& findings) {
    return std::ranges::count_if(findings,
                                 [](const Operation& finding) { return finding.harm != Harm::none; });
  };
  return std::move(harms(mysql.findings) > harms(standard.findings) ? mysql.findings : standard.findings);
}

}  // namespace gatesh::inside
