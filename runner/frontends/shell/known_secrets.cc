#include "runner/frontends/shell/known_secrets.h"

#include "base/paths.h"
#include "runner/records/history/confined_git.h"

namespace gatesh {
namespace {

// One line for each value that has been looked for: its digest, after `+` if it was committed and `-` if not.
std::string record_of_search(const Context& context) {
  const Places& places = context.places;
  return (context.conversation.empty() ? places.workspace_state()
                                       : places.conversation_state(context.conversation)) +
         "/committed-secrets";
}

void leave_out_committed(const Context& context, KnownSecrets& secrets) {
  if (!context.places.git || secrets.empty()) return;
  const auto line_for = [](char sign, const std::string& value) {
    return concat(sign, digest(value, 16), '\n');
  };
  const std::string file = record_of_search(context);
  std::string record = read_file(file).value_or("");
  Strings unsought;
  for (const KnownSecret& secret : secrets)
    if (!contains(record, digest(secret.value, 16))) add_once(unsought, secret.value);
  if (!unsought.empty()) {
    const Strings committed = undo::find_committed_words(unsought, context);
    for (const std::string& value : unsought) record += line_for(has(committed, value) ? '+' : '-', value);
    std::ignore = replace_file(file, record);
  }
  if (has(record, '+'))
    std::erase_if(secrets,
                  [&](const KnownSecret& one) { return contains(record, line_for('+', one.value)); });
}

}  // namespace

void list_known_secrets(const Strings& dotenv_files, Context& context) {
  Masking& masking = context.situation.masking;
  Secrets& secrets = context.secrets;
  for (const std::string& path : dotenv_files)
    if (const auto text = read_file(path, kMebibyte)) {
      add_secrets_of_dotenv(*text, secrets.masked);
      masking.files.push_back(real_path(path));
    }
  masking.is_on = !context.conversation.empty() || context.situation.is_job;
  if (masking.is_on) leave_out_committed(context, secrets.masked);
  for (const KnownSecret& secret : secrets.masked) {
    if (secret.stands_alone()) add_once(secrets.values, secret.value);
    if (secret.before.ends_with('=')) masking.weak_variables.emplace_back(variable_name(secret.before));
  }
  if (masking.is_on) return;
  masking = {};
  secrets.masked.clear();
}

}  // namespace gatesh
