#include "runner/frontends/clients/conversation.h"

#include <numeric>

#include "base/files.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "base/settings_file.h"
#include "base/state_file.h"
#include "classifier/intent/intent.h"
#include "runner/frontends/clients/json.h"
#include "runner/records/approvals/answer.h"
#include "runner/records/approvals/block_list.h"
#include "runner/settings/cache_slot.h"

namespace gatesh::clients {
namespace {

using TextMap = std::map<std::string, std::string>;

constexpr size_t kLongestQuestion = 600;
constexpr size_t kMostQuestions = 6;

std::string record_file(const Places& places, const std::string& id) {
  return places.conversation_state(id) + "/conversation.json";
}

size_t bytes_in(std::span<const std::string> texts) {
  return std::accumulate(texts.begin(), texts.end(), size_t{0},
                         [](size_t sum, const std::string& text) { return sum + text.size() + 1; });
}

Strings boundaries_in(const std::string& message) {
  return intent::Wishes::in_messages({&message, 1}).boundaries();
}

TextMap texts_by_key(const Json& object) {
  TextMap texts;
  if (object.is_object())
    for (const auto& [key, value] : object.items()) texts[key] = text_at(object, key);
  return texts;
}

int64_t time_at(const Json& object, std::string_view key) {
  const Json& time = member(object, key);
  return time.is_number() ? time.get<int64_t>() : 0;
}

Json as_json(const Conversation& conversation) {
  Json object{{"messages", conversation.messages}, {"boundaries", conversation.boundaries},
              {"spoke", conversation.spoke},       {"offers", conversation.offers},
              {"notes", conversation.notes},       {"repliedTo", conversation.replied_to}};
  object["began"] = conversation.began;
  object["questions"] = conversation.questions;
  object["spentRequests"] = conversation.deeds.spent_requests;
  object["containers"] = conversation.deeds.containers;
  for (const Period& save : conversation.deeds.own_saves)
    object["ownSaves"].push_back({{"begin", save.begin}, {"end", save.end}});
  if (conversation.is_attended) object["attended"] = *conversation.is_attended;
  if (conversation.strictest) object["mode"] = name_of(*conversation.strictest);
  return object;
}

std::string packed_boundaries(const Strings& messages, const Context& context) {
  const std::string slot = context.places.conversation_state(context.conversation) + "/boundaries.cache";
  std::string source;
  for (const std::string& message : messages) source += concat(message.size(), ' ', message);
  if (auto kept = read_cache_slot(slot, source)) return *std::move(kept);
  std::string packed = intent::pack_boundaries(messages);
  write_cache_slot(slot, source, packed);
  return packed;
}

struct TypedApproval {
  std::string id;
  approvals::Answer answer = approvals::Answer::once;
};

// The whole message, so that a pasted block message, which ends in these words, approves nothing.
std::optional<TypedApproval> read_approval(std::string_view message) {
  if (message.size() > 80) return std::nullopt;
  std::string text = to_lower(trim(message));
  std::erase_if(text, [](char letter) { return has(std::string_view{"`.!"}, letter); });
  auto words = split(text, ' ');
  if (!words.empty() && words.front() == "gatesh") words.erase(words.begin());
  const bool is_always = std::erase(words, "--always") + std::erase(words, "always") > 0;
  if (words.size() != 2 || words[0] != "approve" || words[1].size() < 4 ||
      words[1].find_first_not_of("0123456789abcdef") != std::string_view::npos)
    return std::nullopt;
  return TypedApproval{std::string{words[1]},
                       is_always ? approvals::Answer::always : approvals::Answer::once};
}

}  // namespace

void Conversation::add_message(std::string_view text, std::string_view question) {
  // A cut could turn a pasted passage into the person's own words, so of a longer one no request counts.
  if (text.size() > kMostLatestMessageBytes) return add_boundaries_of(text);
  questions.resize(messages.size());
  while (bytes_in(messages) > kMostEarlierMessageBytes) {
    const auto oldest = intent::Wishes::in_messages({messages.data(), 1});
    Strings lasting = oldest.errands();
    std::ranges::move(oldest.boundaries(), std::back_inserter(lasting));
    for (std::string& sentence : lasting) {
      std::erase(boundaries, sentence);
      if (sentence.size() < kMostBoundaryBytes / 2) boundaries.push_back(std::move(sentence));
    }
    messages.erase(messages.begin());
    questions.erase(questions.begin());
  }
  while (bytes_in(boundaries) > kMostBoundaryBytes) boundaries.erase(boundaries.begin());
  messages.push_back(mask_secrets(text));
  const std::string masked = mask_secrets(question);
  questions.push_back(masked.substr(masked.size() - std::min(masked.size(), kLongestQuestion)));
  if (questions.size() > kMostQuestions) questions[questions.size() - kMostQuestions - 1].clear();
  std::erase_if(deeds.spent_requests, [this](const std::string& request) {
    return contains(messages.back(), request.substr(0, request.find('\n')));
  });
}

void Conversation::add_boundaries_of(std::string_view text) {
  Strings sentences = boundaries_in(std::string{text.substr(0, kMebibyte)});
  while (bytes_in(sentences) > kMostBoundaryBytes)
    sentences.erase(sentences.begin(), sentences.begin() + (std::ssize(sentences) + 1) / 2);
  if (!sentences.empty()) add_message(join(sentences, "\n"));
}

Strings Conversation::intents() const {
  Strings all = boundaries;
  all.insert(all.end(), messages.begin(), messages.end());
  return all;
}

Result<Conversation> read_conversation(const Places& places, const std::string& id) {
  if (id.empty()) return Conversation{};
  TRY_ASSIGN(const Json stored, load_stored(record_file(places, id)));
  Deeds deeds{.spent_requests = texts_at(stored, "spentRequests"),
              .containers = texts_at(stored, "containers")};
  for (const Json& save : member(stored, "ownSaves"))
    deeds.own_saves.push_back({time_at(save, "begin"), time_at(save, "end")});
  const Json& attended = member(stored, "attended");
  return Conversation{
      .messages = texts_at(stored, "messages"),
      .questions = texts_at(stored, "questions"),
      .boundaries = texts_at(stored, "boundaries"),
      .began = time_at(stored, "began"),
      .spoke = time_at(stored, "spoke"),
      .deeds = std::move(deeds),
      .is_attended = attended.is_boolean() ? std::optional{attended.get<bool>()} : std::nullopt,
      .strictest = mode_named(text_at(stored, "mode")),
      .replied_to = texts_by_key(member(stored, "repliedTo")),
      .offers = texts_by_key(member(stored, "offers")),
      .notes = texts_by_key(member(stored, "notes"))};
}

Result<Conversation> change_conversation(const Places& places, const std::string& id,
                                         const std::function<void(Conversation&)>& change) {
  if (id.empty()) return Error{.cause = "the client gave no id for its conversation"};
  TRY_ASSIGN(const auto lock, FolderLock::take(places.conversation_state(id)));
  TRY_ASSIGN(const Conversation before, read_conversation(places, id));
  Conversation after = before;
  if (after.began == 0) after.began = milliseconds_now();
  change(after);
  if (after != before) TRY(store(record_file(places, id), as_json(after)));
  return after;
}

void apply_conversation(const Conversation& conversation, Context& context) {
  Situation& situation = context.situation;
  situation.intents = conversation.intents();
  situation.agents_questions = conversation.questions;
  situation.agents_questions.insert(situation.agents_questions.begin(), conversation.boundaries.size(), "");
  if (!situation.intents.empty()) situation.packed_boundaries = packed_boundaries(situation.intents, context);
  situation.deeds = conversation.deeds;
  situation.deeds.are_kept = !context.conversation.empty();
  context.has_offers = !conversation.offers.empty();
  Mode& mode = context.config.policy.mode;
  mode = std::min(mode, conversation.strictest.value_or(mode));
  context.is_attended = conversation.is_attended.value_or(context.is_attended);
}

Status remember_outcome(const Outlook& outlook, Period period, bool has_succeeded, const Context& context) {
  constexpr size_t kMostSaves = 200;
  constexpr size_t kMostSpent = 40;
  constexpr int64_t kFileClockLag = 10;
  const bool spends = has_succeeded && !outlook.spent_requests.empty();
  if (context.conversation.empty() || (!outlook.saves_only_own_work && !spends && outlook.containers.empty()))
    return {};
  TRY(change_conversation(context.places, context.conversation, [&](Conversation& conversation) {
    auto& [are_kept, saves, spent, containers] = conversation.deeds;
    if (outlook.saves_only_own_work) saves.push_back({period.begin - kFileClockLag, period.end});
    if (saves.size() > kMostSaves) saves.erase(saves.begin());
    for (const std::string& request : spends ? outlook.spent_requests : Strings{}) add_once(spent, request);
    while (spent.size() > kMostSpent) spent.erase(spent.begin());
    for (const std::string& name : outlook.containers) add_once(containers, name);
    while (containers.size() > kMostSaves) containers.erase(containers.begin());
  }));
  return {};
}

bool is_typed_approval(std::string_view message) { return read_approval(message).has_value(); }

Result<std::string> hear_person(const Places& places, const std::string& id, std::string_view message,
                                std::string_view implies, std::string_view question) {
  TRY(approvals::expect_outside_sandbox("nothing can be said for the person"));
  const std::optional<TypedApproval> approval = read_approval(message);
  const auto list = approvals::BlockList::read(places.project_state()).value_or({});
  TRY(change_conversation(places, id, [&](Conversation& conversation) {
    conversation.replied_to.clear();
    for (const approvals::Block& block : list.blocks)
      if (!approval && block.conversation == id && block.state == approvals::Block::State::waiting &&
          block.last >= conversation.spoke)
        conversation.replied_to[block.key] = block.id;
    conversation.spoke = milliseconds_now();
    conversation.offers.clear();
    if (!approval) conversation.add_message(concat(implies, implies.empty() ? "" : "\n", message), question);
  }));
  TRY(approvals::person_spoke(places, id));
  if (!approval) return std::string{};
  const auto block = approvals::answer(places, approval->id, approval->answer);
  if (!block) return concat("gatesh approved nothing: ", printable(block.error().text()), '.');
  return concat("The person has approved block ", block->id,
                " in gatesh. Retry that call now, exactly as it was: ", quoted_excerpt(block->command));
}

}  // namespace gatesh::clients
