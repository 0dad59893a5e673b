// What gatesh and gatesh-model say to each other: one Consultation and one Advice for each connection.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <functional>
#include "base/environment.h"
#include "base/gate/model_settings.h"

namespace gatesh::model {

// The prefix that both stages share. Each adds its own question.
struct Prompt {
  std::string rules;  // the system prompt
  std::string data;   // JSON

  void serialize(auto& archive) { archive(rules, data); }
};

enum class Task {
  screen,    // stage 1, and stage 2 if it flags
  review,    // stage 2 alone, for what the built-in review has flagged
  critique,  // of the prose rules
};

struct Consultation {
  ModelSettings settings;
  Environment environment;  // the caller's, with the key
  Task task = Task::screen;
  Prompt prompt;

  void serialize(auto& archive) { archive(settings, environment, task, prompt); }
};

// Every text in it is the model's own.
struct Opinion {
  bool blocks = false;
  std::string reason;
  std::string rule;   // the id of the rule or exception that it cites
  std::string quote;  // the person's words that it cites
  bool is_refusal = false;

  void serialize(auto& archive) { archive(blocks, reason, rule, quote, is_refusal); }
};

struct Advice {
  Opinion opinion;
  std::string failure;  // why there is no opinion
  bool was_cached = false;
  // In milliseconds, for each stage that ran.
  std::optional<uint64_t> screen_time;
  std::optional<uint64_t> review_time;

  void serialize(auto& archive) { archive(opinion, failure, was_cached, screen_time, review_time); }
};

// How the classifier gets a model's opinion, with no network of its own.
using Advise = std::function<Advice(Task task, Prompt prompt)>;

}  // namespace gatesh::model
