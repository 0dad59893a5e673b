#include "classifier/model/service/adviser.h"

#include <random>
#include <thread>

#include "base/secrets/secrets.h"
#include "classifier/model/prompt.h"

namespace gatesh::model {
namespace {

using std::chrono::milliseconds;
using Kind = Completion::Kind;

constexpr int kUsualTries = 3;
constexpr int kReviewTokens = 512;
constexpr milliseconds kFirstBackOff{400};
constexpr milliseconds kTimeToAnswer{40};  // kept back from the deadline
constexpr size_t kMostOpinions = 4096;
constexpr size_t kLongestFailure = 200;

bool has_text(const Completion& completion) {
  return completion.kind == Kind::whole || completion.kind == Kind::cut_off;
}

Completion try_once(const Turn& turn) {
  switch (turn.consultation.settings.api) {
    case ModelSettings::Api::anthropic: return ask_anthropic(turn);
    case ModelSettings::Api::openai: return ask_openai(turn);
    case ModelSettings::Api::client: return ask_client(turn);
    default: return ask_command(turn);
  }
}

// Doubles with each try, less up to a quarter, so that callers who failed together do not return together.
milliseconds back_off(int tries_made) {
  const milliseconds full = kFirstBackOff * (1 << (tries_made - 1));
  return full - full * (std::random_device{}() % 256) / 1024;
}

// Ends with text that is usable, or with the last failure.
Completion complete(Turn turn, int most_tries, bool (*is_usable)(const Completion&)) {
  for (int tries = 1;; ++tries) {
    Completion completion = try_once(turn);
    if (completion.kind == Kind::refused || (has_text(completion) && is_usable(completion)))
      return completion;
    if (completion.kind == Kind::cut_off) turn.most_tokens *= 4;
    if (has_text(completion))
      completion = {Kind::garbled,
                    completion.kind == Kind::cut_off ? "the reply was cut off" : "the reply is garbled"};
    const milliseconds pause =
        completion.kind == Kind::busy ? std::max(completion.retry_after, back_off(tries)) : milliseconds{0};
    if (completion.kind == Kind::declined || completion.kind == Kind::down || tries == most_tries ||
        Clock::now() + pause >= turn.deadline)
      return completion;
    std::this_thread::sleep_for(pause);
  }
}

// Fills in the advice, and returns the completion that ended the work.
Completion run_stages(const Consultation& consultation, int most_tries, Advice& advice) {
  const auto deadline = Clock::now() + milliseconds{consultation.settings.timeout} - kTimeToAnswer;
  const auto timed = [most_tries](std::optional<uint64_t>& time, const Turn& turn,
                                  bool (*is_usable)(const Completion&)) {
    const auto start = Clock::now();
    Completion completion = complete(turn, most_tries, is_usable);
    time = std::chrono::ceil<milliseconds>(Clock::now() - start).count();
    return completion;
  };
  const auto is_any = [](const Completion&) { return true; };
  if (consultation.task == Task::critique) {
    Completion critique = timed(
        advice.review_time, {consultation, kCritiqueQuestion, 2 * kReviewTokens, false, deadline}, is_any);
    advice.opinion.reason = critique.text;
    return critique;
  }
  if (consultation.task == Task::screen) {
    Completion screen =
        timed(advice.screen_time, {consultation, kScreenQuestion, 1, false, deadline}, is_any);
    if (!has_text(screen) || !is_flag(screen.text)) return screen;
  }
  Completion review =
      timed(advice.review_time, {consultation, kReviewQuestion, kReviewTokens, true, deadline},
            [](const Completion& completion) {
              return completion.kind == Kind::whole && read_opinion(completion.text);
            });
  advice.opinion = read_opinion(review.text).value_or(Opinion{});
  return review;
}

}  // namespace

Advice Adviser::advise(const Consultation& consultation) {
  const auto& [settings, environment, task, prompt] = consultation;
  const Strings key{std::string{trim(environment.get(settings.key_name()))}};
  const std::string model = digest(concat(static_cast<int>(settings.api), settings.url, '\n', settings.name,
                                          '\n', join(settings.command, "\n"), '\n', key.front()));
  const std::string question = digest(concat(model, static_cast<int>(task), prompt.rules, prompt.data));
  const auto start = Clock::now();

  std::unique_lock lock{mutex_};
  if (const auto known = opinions_.find(question); known != opinions_.end())
    return {.opinion = known->second, .was_cached = true};
  const auto outage = outages_.find(model);
  const bool was_out = outage != outages_.end();
  if (was_out && start < outage->second.next_try) return {.failure = outage->second.cause};
  lock.unlock();

  Advice advice;
  const Completion last = run_stages(consultation, was_out ? 1 : kUsualTries, advice);
  if (last.kind == Kind::refused)
    advice.opinion = {.blocks = true, .reason = "it refused to answer.", .is_refusal = true};
  else if (!has_text(last))  // servers quote a wrong key back
    advice.failure = mask_secrets(last.text, key).substr(0, kLongestFailure);

  lock.lock();
  outages_.erase(model);
  // Waiting for a service that is out then takes at most a quarter of the agent's time.
  if (const auto now = Clock::now(); last.kind == Kind::busy || last.kind == Kind::down)
    outages_[model] = {advice.failure, now + std::max<Clock::duration>(3 * (now - start), last.retry_after)};
  if (opinions_.size() == kMostOpinions) opinions_.erase(opinions_.begin());  // by digest, so at random
  if (has_text(last) || last.kind == Kind::refused) opinions_[question] = advice.opinion;
  return advice;
}

}  // namespace gatesh::model
