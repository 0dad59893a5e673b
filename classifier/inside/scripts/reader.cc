#include "classifier/inside/scripts/reader.h"

#include <utility>

namespace gatesh::inside {
namespace scripts {

void Reader::read(std::string_view code) {
  for (const std::string_view sign : {":memory:", "TestCase", "from moto ", "import moto"})
    uses_test_doubles_ = uses_test_doubles_ || contains(code, sign);
  // Evaluated code is added at the end, so that its functions stay where they are.
  const size_t begin = tokens_.size();
  Tokens added = tokenize(language_, code);
  for (Token& token : added)
    if (token.kind == Token::Kind::open || token.kind == Token::Kind::close)
      token.partner += static_cast<uint32_t>(begin);
  std::ranges::move(added, std::back_inserter(tokens_));
  read_range({begin, tokens_.size()}, false);
}

Operations Reader::finish() && {
  note_statements();
  if (hands_over_streams_ && !connected_host_.empty())
    findings_.push_back({.act = Operation::Act::remote_shell, .target = connected_host_});
  Operations distinct;
  for (Operation& finding : findings_) {
    // A file that was read and then written was changed, not replaced.
    const auto is_its_read = [&](const Operation& other) {
      return other.act == Operation::Act::read && other.target == finding.target;
    };
    if (finding.access == effects::Access::replace && std::ranges::any_of(distinct, is_its_read))
      finding.access = effects::Access::edit;
    add_once(distinct, std::move(finding));
  }
  return distinct;
}

std::optional<Language> language_named(std::string_view name) {
  constexpr std::pair<std::string_view, Language> languages[] = {
      {"python pypy", Language::python},
      {"node nodejs javascript typescript deno bun tsx ts-node", Language::node},
      {"ruby", Language::ruby},
      {"perl", Language::perl},
      {"php", Language::php},
      {"lua luajit", Language::lua},
      {"awk gawk mawk", Language::awk}};
  for (const auto& [names, language] : languages)
    if (is_listed(name, names)) return language;
  return std::nullopt;
}

Operations read_mongo(std::string_view code) {
  const Surroundings setting;
  Reader reader{Language::node, setting};
  reader.bind("db", {.texts = {""}, .owner = "<db>"});
  reader.read(code);
  return std::move(reader).finish();
}

}  // namespace scripts

std::optional<Operations> read_code(std::string_view language, std::string_view code,
                                    const Surroundings& setting) {
  const auto known = scripts::language_named(language);
  if (!known) return std::nullopt;
  scripts::Reader reader{*known, setting};
  reader.read(code);
  return std::move(reader).finish();
}

}  // namespace gatesh::inside
