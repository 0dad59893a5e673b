// An audit log, read forwards and from its end.
#include "base/files.h"
#include "runner/frontends/clients/wrapper.h"
#include "runner/records/audit/reader.h"
#include "tests/fuzz/target.h"

namespace gatesh::fuzz {
namespace {

Strings audit_seeds() {
  const AuditRecord ran{.id = "1a",
                        .time = 1'772'357'400'250,
                        .command = "git push",
                        .verdict = Decision::allow,
                        .grant = {.write = {"/srv"}, .hosts = {{"example.com", 443}}, .sign_ins = {{"git"}}},
                        .exit_status = 1,
                        .duration = 1200,
                        .network = {{"example.com"}},
                        .destroyed_count = 1,
                        .destroyed = {"/shop/a"}};
  const AuditRecord blocked{.id = "2b", .command = "rm \"a\"", .category = "git-loss", .block = "7f3a"};
  return {to_json(ran) + '\n', concat(to_json(blocked), "\n{\"torn\n", to_json(blocked), '\n')};
}

std::vector<AuditRecord> read_to_end(AuditReader& reader) {
  std::vector<AuditRecord> records;
  while (auto entry = *reader.next()) records.push_back(std::move(entry->record));
  return records;
}

void read_log(std::string_view text) {
  const auto file = clients::memory_file(text);
  AuditReader whole{descriptor_path(file->get()), {}};
  const auto records = read_to_end(whole);
  for (const AuditRecord& record : records) {
    const std::string line = to_json(record);
    REQUIRE(!has(line, '\n') && to_json(parse_audit_record(line).value_or({})) == line);
  }

  AuditReader tail{descriptor_path(file->get()), {}};
  REQUIRE(tail.keep_last(1));
  REQUIRE(read_to_end(tail) == std::vector(records.end() - !records.empty(), records.end()));
}

}  // namespace

Target audit_target() { return {audit_seeds, read_log, 500}; }

}  // namespace gatesh::fuzz
