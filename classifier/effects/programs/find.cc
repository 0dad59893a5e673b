// find. Its expression is evaluated over the real tree, but only when something depends on the result.
#include <fnmatch.h>

#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "classifier/effects/programs/programs.h"

namespace gatesh::effects {
namespace {

// A larger search stands for unknown files under its starting points.
constexpr size_t kMaxFindEntries = 30'000;
constexpr size_t kMaxFindMatches = 1'000;
constexpr size_t kMaxFindWords = 400;

struct FindNode {
  enum class Op : uint8_t { both, any, negate, test, action };
  Op op = Op::both;
  std::string name;
  Values operands;
  std::vector<size_t> children;
};

struct FindQuery {
  Values roots;
  std::vector<FindNode> nodes;  // the whole expression is the last
  size_t min_depth = 0;
  size_t max_depth = SIZE_MAX;
};

class FindParser {
 public:
  explicit FindParser(Words words) : words_{words} {}

  FindQuery parse() {
    while (!words_.empty() && tools::matches("-H|-L|-P|-O*|-E|--", words_[0].text)) take();
    while (!words_.empty() && words_[0].text.find_first_of("-(!") != 0) query_.roots.push_back(take());
    if (query_.roots.empty()) query_.roots.push_back(Value::of("."));
    FindNode whole;
    while (!words_.empty()) {
      whole.children.push_back(alternatives());
      accept(")|,");
    }
    if (std::ranges::none_of(query_.nodes,
                             [](const FindNode& node) { return node.op == FindNode::Op::action; }))
      whole.children.push_back(add({.op = FindNode::Op::action, .name = "-print"}));
    add(std::move(whole));
    return std::move(query_);
  }

 private:
  Value take() { return words_.empty() ? Value{} : std::exchange(words_, words_.subspan(1))[0]; }
  bool accept(std::string_view names) {
    return !words_.empty() && tools::matches(names, words_[0].text) && !take().empty();
  }
  size_t add(FindNode node) {
    query_.nodes.push_back(std::move(node));
    return query_.nodes.size() - 1;
  }

  size_t alternatives() {
    FindNode any{.op = FindNode::Op::any};
    do {
      FindNode both;
      while (!words_.empty() && !tools::matches("-o|-or|)|,", words_[0].text))
        if (!accept("-a|-and")) both.children.push_back(term());
      any.children.push_back(add(std::move(both)));
    } while (accept("-o|-or"));
    return add(std::move(any));
  }

  size_t term() {
    if (accept("!|-not")) return add({.op = FindNode::Op::negate, .children = {term()}});
    if (accept("(")) {
      const size_t group = alternatives();
      accept(")");
      return group;
    }
    FindNode node{.op = FindNode::Op::test, .name = take().text};
    if (tools::matches("-exec*|-ok*|-delete|-print*|-fprint*|-ls|-fls", node.name))
      node.op = FindNode::Op::action;
    if (tools::matches("-exec|-execdir|-ok|-okdir", node.name)) {
      while (!words_.empty() && !words_[0].is(";") &&
             !(words_[0].is("+") && !node.operands.empty() && node.operands.back().is("{}")))
        node.operands.push_back(take());
      take();
    } else if (tools::matches("-*name|-*path|-*regex|-*type|-*time|-*min|-*newer*|-size|-perm|-user|-group|-"
                              "uid|-gid|-links|-inum|-samefile|-m*depth|-printf|-fprint*|-fls",
                              node.name)) {
      node.operands.push_back(take());
    }
    if (node.name == "-executable") node.op = FindNode::Op::test;
    if (node.name.ends_with("depth") && !node.operands.empty() && node.operands[0].known)
      (node.name == "-mindepth" ? query_.min_depth : query_.max_depth) =
          std::strtoul(node.operands[0].text.c_str(), nullptr, 10);
    return add(std::move(node));
  }

  Words words_;
  FindQuery query_;
};

// Lists the paths that may reach each action. Tests of age, size and owner may go either way.
class FindSearch {
 public:
  FindSearch(const Disk& disk, const State& state, const FindQuery& query)
      : reached(query.nodes.size()), disk_{disk}, state_{state}, query_{query} {
    for (const Value& root : query.roots) {
      const std::string path = disk.resolve(
          state, root.text.starts_with('/') ? root.text : join_path(state.folder, root.text), true);
      if (const Disk::Type type = disk.type(state, path); type != Disk::Type::absent)
        visit(root.text, path, type, 0);
    }
  }

  [[nodiscard]] bool is_complete() const {
    return entries_ <= kMaxFindEntries && matches_ <= kMaxFindMatches;
  }

  std::vector<Strings> reached;  // for each node

 private:
  struct Candidate {
    const std::string& shown;
    const std::string& path;
    Disk::Type type;
    bool pruned = false;
  };

  void visit(const std::string& shown, const std::string& path, Disk::Type type, size_t depth) {
    ++entries_;
    Candidate candidate{shown, path, type};
    if (depth >= query_.min_depth) evaluate(query_.nodes.size() - 1, candidate, true);
    if (type != Disk::Type::folder || candidate.pruned || depth >= query_.max_depth) return;
    for (const Disk::Entry& entry : disk_.list(state_, path))
      if (is_complete())
        visit(join_path(shown, entry.name), join_path(path, entry.name), entry.type, depth + 1);
  }

  [[nodiscard]] Outcome test(const FindNode& node, const Candidate& candidate) const {
    const auto outcome = [](bool holds) { return holds ? Outcome::success : Outcome::failure; };
    const std::string_view name = node.name;
    if (name == "-empty") return outcome(disk_.is_empty(state_, candidate.path));
    if (is_one_of(name, {"-maxdepth", "-mindepth", "-depth", "-xdev", "-mount", "-true", "-prune"}))
      return Outcome::success;
    if (node.operands.empty() || !node.operands[0].known) return Outcome::either;
    const std::string& operand = node.operands[0].text;
    if (name == "-type")
      return outcome(contains(operand, candidate.type == Disk::Type::folder ? "d"
                                       : candidate.type == Disk::Type::link ? "l"
                                                                            : "f"));
    const bool by_name = name == "-name" || name == "-iname";
    if (!by_name && !is_one_of(name, {"-path", "-ipath", "-wholename"})) return Outcome::either;
    const char* const subject = candidate.shown.c_str() + (by_name ? candidate.shown.rfind('/') + 1 : 0);
    return outcome(::fnmatch(operand.c_str(), subject, name[1] == 'i' ? FNM_CASEFOLD : 0) == 0);
  }

  Outcome evaluate(size_t index, Candidate& candidate, bool is_certain) {
    const FindNode& node = query_.nodes[index];
    if (node.op == FindNode::Op::action) {
      ++matches_;
      reached[index].push_back(candidate.shown);
      return node.operands.empty() ? Outcome::success : Outcome::either;
    }
    if (node.op == FindNode::Op::test) {
      candidate.pruned |= is_certain && node.name == "-prune";
      return test(node, candidate);
    }
    const Outcome decisive = node.op == FindNode::Op::any ? Outcome::success : Outcome::failure;
    const Outcome otherwise = node.op == FindNode::Op::any ? Outcome::failure : Outcome::success;
    const auto result = [&node](Outcome outcome) {
      if (node.op != FindNode::Op::negate || outcome == Outcome::either) return outcome;
      return outcome == Outcome::success ? Outcome::failure : Outcome::success;
    };
    bool in_doubt = false;
    for (const size_t child : node.children) {
      const Outcome outcome = evaluate(child, candidate, is_certain && !in_doubt);
      if (outcome == decisive) return result(decisive);
      in_doubt |= outcome == Outcome::either;
    }
    return result(in_doubt ? Outcome::either : otherwise);
  }

  const Disk& disk_;
  const State& state_;
  const FindQuery& query_;
  size_t entries_ = 0;
  size_t matches_ = 0;
};

bool can_search(const Call& call, const FindQuery& query) {
  // A folder that is missing now may be there by the time that find runs.
  return std::ranges::all_of(query.roots,
                             [&call](const Value& root) { return call.type_of(root) != Disk::Type::absent; });
}

// What a search finds, when it is not carried out.
Values under_roots(const FindQuery& query) {
  Values paths;
  for (const Value& root : query.roots) {
    paths.push_back(root);
    paths.back().append(Value::under(""));
    paths.back().fresh = false;
  }
  return paths;
}

// Finding nothing there today does not make a sweep of somebody's other files harmless.
bool leaves_workspace(const Call& call, const FindQuery& query) {
  return std::ranges::any_of(query.roots, [&call](const Value& root) {
    return !call.walker.situation.walls.is_in_workspace(call.path_of(root).text);
  });
}

// A name that is searched for because it holds secrets.
bool seeks_secrets(const FindQuery& query) {
  return std::ranges::any_of(query.nodes, [](const FindNode& node) {
    if (!node.name.ends_with("name") || node.operands.empty()) return false;
    std::string name = node.operands[0].text;
    std::erase(name, '*');
    return is_secret_file(name) || is_secret_file("a" + name) || name.starts_with("id_") ||
           contains(name, "credentials");
  });
}

void print_matches(Call& call, const std::shared_ptr<const FindQuery>& query, size_t node) {
  Value listing = join_values(under_roots(*query), "\n");
  listing.text += '\n';
  listing.worth_looking_up = seeks_secrets(*query);
  if (can_search(call, *query))
    listing.lookup = std::make_shared<const Value::Lookup>(
        [&disk = call.walker.disk, state = State{.folder = call.state().folder, .files = call.state().files},
         query, node, leaves = leaves_workspace(call, *query)]() -> std::optional<std::string> {
          const FindSearch search{disk, state, *query};
          const char end = query->nodes[node].name == "-print0" ? '\0' : '\n';
          std::string text;
          for (const std::string& path : search.reached[node]) text += path + end;
          return search.is_complete() && !(leaves && text.empty()) ? std::optional{text} : std::nullopt;
        });
  call.print(listing);
}

void find_files(Call& call) {
  if (call.arguments.size() > kMaxFindWords && std::ranges::count_if(call.arguments, [](const Value& word) {
                                                 return word.text.find_first_of("-(!") == 0;
                                               }) > std::ptrdiff_t{kMaxFindWords})
    return call.walker.pass_limit("the length of find's expression");
  const auto query = std::make_shared<const FindQuery>(FindParser{call.arguments}.parse());
  for (const Value& root : query->roots) call.read(root, Access::list, Depth::recursive);
  call.invocation.read_only = true;
  std::optional<FindSearch> search;
  const State before{.folder = call.state().folder, .files = call.state().files};
  for (size_t index = 0; index < query->nodes.size(); ++index) {
    const FindNode& node = query->nodes[index];
    if (node.op != FindNode::Op::action) continue;
    const bool runs = tools::matches("-exec|-execdir|-ok|-okdir", node.name) && !node.operands.empty();
    if (node.name == "-print" || node.name == "-print0") {
      print_matches(call, query, index);
    } else if (node.name.starts_with("-f")) {
      call.invocation.read_only = false;
      call.write(node.operands[0], Access::replace);
    } else if (!runs && node.name != "-delete") {
      call.print(call.reworked({}));
    } else {
      const bool is_harmless =
          runs && !can_do_harm(file_name(node.operands[0].text), call.walker.extra_tables);
      call.invocation.read_only &= is_harmless;
      if (!search && can_search(call, *query) && (!is_harmless || seeks_secrets(*query)))
        search.emplace(call.walker.disk, before, *query);
      Values paths;
      if (search && search->is_complete())
        for (const std::string& path : search->reached[index])
          paths.push_back(query->roots[0].with_text(path));
      if (!search || !search->is_complete() || (paths.empty() && leaves_workspace(call, *query)))
        paths = under_roots(*query);
      if (runs) run_for_each(call, node.operands, "{}", paths);
      for (const Value& path : runs ? Words{} : Words{paths}) call.remove(path);
    }
  }
}

constexpr Handler kFinders[] = {{"find|gfind|bfs", find_files}};

}  // namespace

std::span<const Handler> find_handlers() { return kFinders; }

}  // namespace gatesh::effects
