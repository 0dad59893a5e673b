#include "runner/frontends/clients/claude/messages.h"

#include <ranges>
#include <thread>

#include "base/files.h"
#include "base/paths.h"
#include "base/state_file.h"
#include "base/word_list.h"
#include "classifier/intent/assent.h"
#include "classifier/intent/intent.h"
#include "runner/frontends/clients/claude/slash_commands.h"
#include "runner/frontends/clients/conversation.h"
#include "runner/frontends/clients/json.h"

namespace gatesh::clients::claude {
namespace {

constexpr WordList kSchedulingTools{"*Cron* *Schedule* *Trigger* *Message* *Goal* *Loop* Workflow"};
constexpr size_t kMostPromptsInDoubt = 16;
constexpr size_t kMostTranscriptBytes = 4 * kMebibyte;
// The client writes its transcript in batches, some ten times a second.
constexpr std::chrono::milliseconds kTranscriptPause{25};
constexpr int kMostPauses = 40;

std::string scheduling_mark(const Places& places) {
  return places.workspace_state() + "/claude-has-scheduled";
}

std::string doubts_file(const Places& places, const std::string& conversation) {
  return places.conversation_state(conversation) + "/prompts-in-doubt.json";
}

// The client puts what it relays in tags such as <task-notification> and <teammate-message from="…">.
bool has_clients_tag(std::string_view prompt) {
  return std::ranges::any_of(split(prompt, '\n'), [](std::string_view line) {
    const std::string_view tag = line.substr(0, line.find_first_of(" >"));
    return tag.starts_with('<') && (tag.find_first_of("-_") != std::string_view::npos || tag == "<channel");
  });
}

bool has_text(const Json& content, std::string_view prompt) {
  if (content.is_string()) return trim(content.get_ref<const std::string&>()) == trim(prompt);
  return content.is_array() && std::ranges::any_of(content, [prompt](const Json& block) {
           return text_at(block, "type") == "text" && has_text(member(block, "text"), prompt);
         });
}

std::string read_since(const std::string& transcript, size_t offset) {
  const auto file = open_file(transcript, O_RDONLY | O_NONBLOCK);
  const auto info = file ? entry_info("", file->get()) : std::nullopt;
  if (!info || static_cast<size_t>(info->st_size) <= offset) return "";
  std::string rows(std::min(info->st_size - offset, kMostTranscriptBytes), '\0');
  rows.resize(
      std::max<ssize_t>(::pread(file->get(), rows.data(), rows.size(), static_cast<off_t>(offset)), 0));
  return rows;
}

// What the agent said last before `offset`, unless the person has spoken since.
std::string agents_last_words(const std::string& transcript, size_t offset) {
  constexpr size_t kFarthestBack = 128 << 10;
  const size_t start = offset - std::min(offset, kFarthestBack);
  const std::string rows = read_since(transcript, start).substr(0, offset - start);
  for (const std::string_view line : split(rows, '\n') | std::views::reverse) {
    const Json row = parse_object(line, "a row").value_or({});
    if (member(row, "isSidechain") == true || member(row, "isMeta") == true) continue;
    if (text_at(row, "type") == "user") break;
    if (text_at(row, "type") != "assistant") continue;
    const Json& content = member(member(row, "message"), "content");
    return content.is_array() && !content.empty() ? text_at(content.back(), "text") : "";
  }
  return "";
}

// `offset` is the size that the transcript had when the prompt came.
Result<std::string> hear_prompt(const std::string& prompt, const std::string& transcript, size_t offset,
                                const Places& places, const std::string& conversation) {
  // A model can read a yes in any language, and a question that offers no one act.
  constexpr size_t kLongestBareReply = 40;
  if (const bool assents = intent::is_assent(prompt);
      assents || (prompt.size() <= kLongestBareReply && !prompt.starts_with('/'))) {
    const std::string words = agents_last_words(transcript, offset);
    return hear_person(places, conversation, prompt, assents ? intent::order_agreed_to(words) : "",
                       contains(words, "?") || contains(words, "？") ? words : "");
  }
  TRY_ASSIGN(const Conversation known, change_conversation(places, conversation, [](Conversation&) {}));
  // Most of such a text is about how to work, which is not for the matcher.
  const std::string text = text_of_slash_command(prompt, known.began, places, Environment::of_this_process());
  const Strings said = text.empty() ? Strings{} : intent::Wishes::in_messages({&text, 1}).weighty_sentences();
  return hear_person(places, conversation, prompt, join(said, "\n"));
}

}  // namespace

Status take_answers(const Json& answers, const Places& places, const std::string& conversation) {
  Strings said;
  Strings asked;
  if (!answers.is_object()) return {};
  for (const auto& [question, unused] : answers.items()) {
    const std::string answer = text_at(answers, question);
    if (intent::is_assent(answer)) said.push_back(intent::order_agreed_to(question));
    // The agent wrote the choices, so none of them answers a block.
    if (!is_typed_approval(answer)) said.push_back(answer);
    asked.push_back(question);
  }
  if (said.empty()) return {};
  TRY(hear_person(places, conversation, join(said, "\n"), {}, join(asked, "\n")));
  return {};
}

Author author_of(std::string_view prompt, std::string_view rows) {
  for (const std::string_view line : split(rows, '\n')) {
    if (!contains(line, R"("user")") && !contains(line, R"("queued_command")")) continue;
    const Json row = parse_object(line, "a row").value_or({});
    // What is typed while the agent works is attached to its turn.
    const Json& attached = member(row, "attachment");
    const bool is_queued = text_at(attached, "type") == "queued_command";
    const Json& entry = is_queued ? attached : row;
    if (is_queued
            ? !has_text(member(attached, "prompt"), prompt)
            : text_at(row, "type") != "user" || !has_text(member(member(row, "message"), "content"), prompt))
      continue;
    if (member(row, "isSidechain") == true || member(entry, "isMeta") == true) return Author::other;
    const bool is_persons = entry.contains("origin") ? text_at(member(entry, "origin"), "kind") == "human"
                                                     : text_at(entry, "promptSource") == "sdk";
    return is_persons ? Author::person : Author::other;
  }
  return Author::unknown;
}

bool is_scheduling_tool(std::string_view tool) { return kSchedulingTools.matches(tool); }

Status note_tool(std::string_view tool, const Places& places) {
  return is_scheduling_tool(tool) ? replace_file(scheduling_mark(places), "") : Status{};
}

Result<std::string> take_prompt(const std::string& prompt, const std::string& transcript,
                                const Places& places, const std::string& conversation) {
  if (prompt.starts_with("<task-notification>")) return std::string{};
  const auto info = target_info(transcript);
  const size_t offset = info ? info->st_size : 0;
  if (!has_clients_tag(prompt) && !entry_info(scheduling_mark(places)) &&
      !entry_info(places.workspace + "/.claude/scheduled_tasks.json")) {
    // Messages must be heard in their order.
    TRY(settle_prompts(transcript, places, conversation));
    return hear_prompt(prompt, transcript, offset, places, conversation);
  }
  const std::string file = doubts_file(places, conversation);
  TRY_ASSIGN(const auto lock, FolderLock::take(std::string{parent_path(file)}));
  TRY_ASSIGN(Json doubts, load_stored(file));
  Json& prompts = doubts["prompts"];
  if (prompts.size() == kMostPromptsInDoubt) prompts.erase(0);
  prompts.push_back(
      {{"text", prompt.substr(0, kMostTranscriptBytes / kMostPromptsInDoubt)}, {"offset", offset}});
  TRY(store(file, std::move(doubts)));
  return std::string{
      is_typed_approval(prompt)
          ? "If the person typed this, gatesh now lets that block through: retry the call exactly as it was."
          : ""};
}

Status settle_prompts(const std::string& transcript, const Places& places, const std::string& conversation) {
  const std::string file = doubts_file(places, conversation);
  if (!entry_info(file)) return {};
  // A lock of its own, which holds back the hooks of other calls until the messages have been heard.
  TRY_ASSIGN(const auto lock, FolderLock::take(places.conversation_state(conversation) + "/hearing"));
  TRY_ASSIGN(const Json doubts, load_stored(file));
  int pauses = 0;
  for (const Json& prompt : member(doubts, "prompts")) {
    const std::string text = text_at(prompt, "text");
    const auto look = [&] {
      return author_of(text, read_since(transcript, prompt.value("offset", size_t{0})));
    };
    Author author = look();
    for (; author == Author::unknown && pauses < kMostPauses; ++pauses, author = look())
      std::this_thread::sleep_for(kTranscriptPause);
    if (author == Author::person)
      TRY(hear_prompt(text, transcript, prompt.value("offset", size_t{0}), places, conversation));
    // It may have been the person's, and what it forbids can do no harm.
    if (author == Author::unknown)
      TRY(change_conversation(places, conversation,
                              [&text](Conversation& known) { known.add_boundaries_of(text); }));
  }
  return remove_tree(file);
}

}  // namespace gatesh::clients::claude
