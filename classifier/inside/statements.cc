#include "classifier/inside/statements.h"

#include "classifier/inside/scripts/reader.h"

namespace gatesh::inside {
namespace {

using effects::Action;
using effects::Harm;

struct RedisVerbs {
  std::string_view patterns;  // for the first word, or the first two joined by a colon
  Action action;
  Harm harm = Harm::none;
};

constexpr RedisVerbs kRedisVerbs[] = {
    {"flushall flushdb swapdb function:flush cluster:reset cluster:flushslots ft.dropindex", Action::remove,
     Harm::database},
    {"shutdown debug:segfault client:kill client:pause failover cluster:failover", Action::stop,
     Harm::database},
    {"config:set config:rewrite replicaof slaveof module:load cluster:forget migrate", Action::change,
     Harm::database},
    {"acl:setuser acl:deluser acl:load", Action::grant, Harm::privilege},
    {"del unlink getdel hdel hgetdel srem zrem* lrem ltrim xdel xtrim json.del", Action::remove},
    {"zrangestore", Action::change},
    {"get mget hget* hmget getrange *scan keys hkeys hvals exists hexists type *ttl *len *card *range* "
     "smembers "
     "sismember zscore zrank zcount lindex ping echo info dbsize time role select auth monitor *subscribe "
     "dump "
     "xread xinfo xpending object memory latency command lastsave json.get ft.search ft.info *:get *:list "
     "*:info "
     "cluster:nodes acl:whoami pubsub",
     Action::read},
};

Strings redis_words(std::string_view line) {
  Strings words;
  for (std::string_view word : split(trim(line), ' ')) {
    while (word.starts_with('"') || word.starts_with('\'')) word.remove_prefix(1);
    while (word.ends_with('"') || word.ends_with('\'')) word.remove_suffix(1);
    words.emplace_back(word);
  }
  return words;
}

}  // namespace

Operation read_redis_command(const Strings& words) {
  const std::string verb = to_lower(words.front());
  const std::string pair = words.size() > 1 ? concat(verb, ':', to_lower(words[1])) : verb;
  Operation finding{
      .act = Operation::Act::database, .detail = words.front(), .words = {words.begin() + 1, words.end()}};
  for (const RedisVerbs& row : kRedisVerbs) {
    const bool matches = std::ranges::any_of(split(row.patterns, ' '), [&](std::string_view pattern) {
      return matches_wildcard(pattern, contains(pattern, ":") ? pair : verb);
    });
    if (!matches) continue;
    finding.action = row.action;
    finding.harm = row.harm;
    break;
  }
  // A Lua script that flushes, or that deletes the keys it finds.
  const std::string script = verb == "eval" ? to_lower(join(words, " ")) : "";
  const auto calls = [&](std::string_view command) {
    return contains(script, concat('\'', command)) || contains(script, concat('"', command));
  };
  if (calls("flush") || ((calls("del") || calls("unlink")) && (calls("keys") || calls("scan")))) {
    finding.action = Action::remove;
    finding.harm = Harm::database;
  }
  return finding;
}

std::optional<Operations> read_statements(std::string_view language, std::string_view text) {
  if (language == "sql") return read_sql(text);
  if (language == "mongo") return scripts::read_mongo(text);
  if (language != "redis") return std::nullopt;
  Operations findings;
  for (const std::string_view line : split(text, '\n'))
    if (const Strings words = redis_words(line); !words.empty())
      findings.push_back(read_redis_command(words));
  return findings;
}

}  // namespace gatesh::inside
