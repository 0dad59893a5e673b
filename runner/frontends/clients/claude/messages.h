// Which of Claude Code's prompts are the person's. Its hook also fires for notices, for other agents'
// messages and for prompts that the agent scheduled, and does not say which is which. Its transcript does, a
// moment later.
#pragma once

#include <string>

#include "runner/frontends/clients/json.h"
#include "runner/settings/context.h"

namespace gatesh::clients::claude {

// To be told of each tool that the agent calls. Once it has scheduled anything in a workspace, every prompt
// there is in doubt: schedules outlive conversations.
Status note_tool(std::string_view tool, const Places& places);

// Hears the prompt at once, or keeps it until the transcript can say whose it is. Returns what the agent
// should be told, if anything.
Result<std::string> take_prompt(const std::string& prompt, const std::string& transcript,
                                const Places& places, const std::string& conversation);

// What the person chose in the client's dialog, by question.
Status take_answers(const Json& answers, const Places& places, const std::string& conversation);

// Before a tool runs. Reads only what the transcript has gained since each prompt.
Status settle_prompts(const std::string& transcript, const Places& places, const std::string& conversation);

enum class Author { unknown, person, other };

// `rows` are lines of the transcript.
[[nodiscard]] Author author_of(std::string_view prompt, std::string_view rows);

// Whether the agent could have the client take words of its own for a prompt with it.
[[nodiscard]] bool is_scheduling_tool(std::string_view tool);

}  // namespace gatesh::clients::claude
