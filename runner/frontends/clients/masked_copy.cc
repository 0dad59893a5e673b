#include "runner/frontends/clients/masked_copy.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/secrets/stream_mask.h"
#include "classifier/agent_tools/tool_call.h"

namespace gatesh::clients {

std::optional<std::string> masked_contents(const agent_tools::ToolCall& call, const Context& context) {
  if (context.secrets.masked.empty() || call.files.size() != 1 ||
      call.files[0].how != agent_tools::FileUse::How::read)
    return std::nullopt;
  const std::string path = agent_tools::resolve(call.files[0].path, context.situation);
  const std::string text =
      read_file(context.situation.walls.file_meant_by(path), 64 * kMebibyte).value_or("");
  StreamMask mask{context.secrets.masked};
  std::string masked{mask.pass(text)};
  masked += mask.release();
  return mask.has_masked() ? std::optional{std::move(masked)} : std::nullopt;
}

Result<std::string> write_masked_copy(const agent_tools::ToolCall& call, std::string_view contents,
                                      const Context& context) {
  const std::string& original = call.files[0].path;
  const std::string copy = concat(context.places.conversation_state(context.conversation), "/masked/",
                                  digest(original, 8), '/', file_name(original));
  TRY(replace_file(copy, contents));
  return copy;
}

}  // namespace gatesh::clients
