#include "runner/frontends/clients/wrapper.h"

#include <sys/mman.h>

#include "base/files.h"
#include "classifier/shell/ast.h"

namespace gatesh::clients {

const shell::Command* lone_command(const shell::Pipeline& pipeline) {
  return pipeline.commands.size() == 1 && !pipeline.negated && !pipeline.timed ? pipeline.commands.data()
                                                                               : nullptr;
}

std::optional<Strings> literal_words(const shell::Command& command) {
  const auto* simple = std::get_if<shell::Simple>(&command.node);
  if (!simple || !simple->assignments.empty()) return std::nullopt;
  const auto may_expand = [](const shell::Part& part) {
    return !part.quoted &&
           (part.text.find_first_of("*?[{(") != std::string::npos || part.text.starts_with('~'));
  };
  Strings words;
  for (const shell::Word& word : simple->words) {
    auto text = shell::literal_text(word);
    if (!text || std::ranges::any_of(word.parts, may_expand)) return std::nullopt;
    words.push_back(*std::move(text));
  }
  return words;
}

std::string_view source_of(const shell::Pipeline& pipeline, std::string_view text) {
  return text.substr(pipeline.span.begin, pipeline.span.end - pipeline.span.begin);
}

std::shared_ptr<UniqueFd> memory_file(std::string_view contents) {
  auto file = std::make_shared<UniqueFd>(::memfd_create("handed", MFD_CLOEXEC));
  if (!*file || !write_all(file->get(), contents)) return nullptr;
  ::lseek(file->get(), 0, SEEK_SET);
  return file;
}

}  // namespace gatesh::clients
