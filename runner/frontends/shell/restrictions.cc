#include "runner/frontends/shell/restrictions.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/wire.h"
#include "runner/settings/cache_slot.h"

namespace gatesh {
namespace {

constexpr size_t kMostInstructionBytes = kMebibyte;
// Workspaces share slots, so that those that come and go cannot make the cache grow.
constexpr size_t kRestrictionSlots = 64;

// Each file's whole text, with its origin.
using Instructions = std::vector<ProseEntry>;

Status add_instructions(Instructions& files, Layer layer, std::string path) {
  auto text = read_file(path, kMostInstructionBytes);
  if (!text && text.error().code == EFBIG)
    return Error{.cause = path + " is larger than 1 MiB, so what it forbids cannot be read",
                 .remedy = "shorten it"};
  // Sentences are quoted back in blocks, so a repository's link must not lead to just any file.
  if (text && (!read_link(path) || real_path(path).ends_with(".md")))
    files.push_back({*std::move(text), {layer, std::move(path)}});
  return {};
}

Result<Instructions> read_instructions(const Places& places) {
  Instructions files;
  for (const char* name : {"/.claude/CLAUDE.md", "/.codex/AGENTS.md"})
    TRY(add_instructions(files, Layer::user, places.home + name));
  if (places.workspace.empty()) return files;
  TRY(add_instructions(files, Layer::project, places.workspace + "/.claude/CLAUDE.md"));
  TRY(add_instructions(files, Layer::local, places.workspace + "/CLAUDE.local.md"));
  std::string_view folder = is_within(places.folder, places.workspace) ? places.folder : places.workspace;
  for (;; folder = parent_path(folder)) {
    for (const char* name : {"CLAUDE.md", "AGENTS.md"})
      TRY(add_instructions(files, Layer::project, join_path(folder, name)));
    if (folder == places.workspace) return files;
  }
}

}  // namespace

std::string how_applied(const Restriction& restriction) {
  Strings bans;
  for (const Ban& ban : restriction.bans) add_once(bans, ban.text());
  if (!bans.empty()) return "forbids: " + join(bans, "; ");
  const std::string terms = "key terms, which ask: " + join(restriction.key_terms, ", ");
  if (restriction.is_matched) return restriction.key_terms.empty() ? "matcher" : "matcher, and " + terms;
  if (restriction.force == Restriction::Force::instruction)
    return "model only: it is not a plain prohibition";
  return restriction.key_terms.empty() ? "model only: it names nothing that a command could hold" : terms;
}

Result<std::vector<Restriction>> load_restrictions(const Context& context, Judge& judge) {
  const Places& places = context.places;
  const AutoMode& lists = context.config.policy.auto_mode;
  TRY_ASSIGN(const Instructions files, read_instructions(places));
  std::string sources;
  for (const auto* entries : {&lists.hard_deny.entries, &lists.soft_deny.entries, &files}) {
    for (const ProseEntry& entry : *entries)
      if (entry.text != kDefaultsEntry)
        sources += concat(entry.origin.text(), '\0', entry.text.size(), '\0', entry.text);
    if (!sources.empty()) sources += '\n';
  }
  if (sources.empty()) return std::vector<Restriction>{};

  const std::string slot =
      concat(places.state, "/parsed/prose-", std::hash<std::string>{}(sources) % kRestrictionSlots);
  if (const auto kept = read_cache_slot(slot, sources))
    if (auto restrictions = from_wire<std::vector<Restriction>>(*kept)) return restrictions;
  TRY_ASSIGN(auto restrictions, judge.ask(query::ReadRestrictions{files}, {.walls = context.situation.walls},
                                          context.config.policy));
  if (is_folder(places.state)) write_cache_slot(slot, sources, to_wire(restrictions));
  return restrictions;
}

}  // namespace gatesh
