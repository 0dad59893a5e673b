#include "classifier/effects/state.h"

#include <algorithm>

namespace gatesh::effects {
namespace {

constexpr size_t kMaxStates = 6;
// A command that has made more files is followed one way for each folder, which keeps its cost linear.
constexpr size_t kMaxFilesKeptApart = 128;

// `join` gets null for an item that one side lacks.
template <typename Item, typename Join>
void blur_map(SharedMap<Item>& map, const SharedMap<Item>& other, Join join) {
  const SharedMap<Item> before = map;
  before.each_difference(other, [&](const std::string& key, const Item* mine, const Item* theirs) {
    Item& item = map.edit(key);
    if (mine == nullptr) item = *theirs;
    join(item, mine != nullptr ? theirs : nullptr);
  });
}

void blur_values(Values& values, const Values& other) {
  if (values.size() < other.size()) values.resize(other.size());
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = either(values[i], i < other.size() ? other[i] : Value{});
}

void keep_common_things(State& state, const State& other) {
  std::erase_if(state.things, [&other](const std::string& thing) { return !has(other.things, thing); });
}

void blur_lasting(State& state, const State& other) {
  keep_common_things(state, other);
  blur_map(state.files, other.files, [](MadeFile& file, const MadeFile* theirs) {
    // Where only one way wrote the file, its contents are kept; the walker looks at the old ones too.
    if (theirs == nullptr) return;
    file.contents = either(file.contents, theirs->contents);
    if (file.moved_from.empty()) file.moved_from = theirs->moved_from;
    if (file.link.empty()) file.link = theirs->link;
  });
  blur_map(state.choices, other.choices, [](std::string& text, const std::string* theirs) {
    if (theirs != nullptr) text = kGap;
  });
  state.output = either(state.output, other.output);
  state.input = either(state.input, other.input);
  if (state.outcome != other.outcome) state.outcome = Outcome::either;
}

// Whether only the outcome and the data in the pipes differ, which are not worth following apart.
bool nearly_same(const State& one, const State& other) {
  if (one.flow != other.flow || one.loops_to_leave != other.loops_to_leave || one.folder != other.folder)
    return false;
  // The outcome still tells the way on which a thing was made from the one on which it was not.
  if (one.things != other.things && one.outcome != other.outcome) return false;
  return std::max(one.files.size(), other.files.size()) > kMaxFilesKeptApart ||
         (one.variables == other.variables && one.files == other.files && one.choices == other.choices &&
          one.parameters == other.parameters && one.definitions == other.definitions &&
          one.input == other.input);
}

}  // namespace

size_t cost_of_copying(const State& state) {
  const size_t bytes = state.input.text.size() + state.output.text.size() +
                       8 * (state.input.marks.size() + state.output.marks.size());
  return (state.parameters.size() + state.traps.size()) / 32 + bytes / 16384;
}

size_t cost_of_keeping_apart(const States& states) {
  if (states.size() < 2) return 0;
  const State& state = states[0];
  const size_t entries =
      state.variables.size() + state.definitions.size() + (state.files.size() + state.descriptors.size()) / 4;
  return states.size() * (entries / 32 + cost_of_copying(state)) * 8;
}

void blur(State& state, const State& other) {
  blur_lasting(state, other);
  if (state.folder != other.folder) state.folder.clear();
  blur_map(state.variables, other.variables, [](Variable& variable, const Variable* theirs) {
    blur_values(variable.items, theirs != nullptr ? theirs->items : Values{Value::unknown()});
    if (theirs != nullptr) variable.exported |= theirs->exported;
  });
  blur_map(state.definitions, other.definitions, [](Definition& definition, const Definition* theirs) {
    if (theirs != nullptr) definition = {.replacement = Value::unknown()};
  });
  blur_map(state.descriptors, other.descriptors, [](Value& value, const Value* theirs) {
    if (theirs != nullptr) value = either(value, *theirs);
  });
  blur_values(state.parameters, other.parameters);
  for (const Value& trap : other.traps)
    if (std::ranges::find(state.traps, trap) == state.traps.end()) state.traps.push_back(trap);
  state.exit_on_error &= other.exit_on_error;
  state.exit_on_unset &= other.exit_on_unset;
  state.no_glob &= other.no_glob;
  state.dot_glob |= other.dot_glob;
  state.last_pipe |= other.last_pipe;
  state.null_glob |= other.null_glob;
  state.glob_star |= other.glob_star;
  state.any_variable_may_be_set |= other.any_variable_may_be_set;
}

void compact(States& states) {
  if (states.size() < 2) return;
  States kept;
  for (State& state : states) {
    auto partner = std::ranges::find_if(kept, [&](const State& other) { return nearly_same(state, other); });
    if (partner == kept.end() && kept.size() >= kMaxStates)
      partner = std::ranges::find_if(kept, [&](const State& other) {
        return state.flow == other.flow && state.loops_to_leave == other.loops_to_leave;
      });
    if (partner == kept.end())
      kept.push_back(std::move(state));
    else
      blur(*partner, state);
  }
  states = std::move(kept);
}

void absorb(State& parent, States children) {
  State& child = children.front();
  for (size_t i = 1; i < children.size(); ++i) blur_lasting(child, children[i]);
  keep_common_things(parent, child);
  parent.files = std::move(child.files);
  parent.choices = std::move(child.choices);
  parent.input = std::move(child.input);
  parent.output.append(child.output);
  parent.outcome = child.outcome;
}

}  // namespace gatesh::effects
