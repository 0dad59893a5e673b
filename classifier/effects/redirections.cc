// Redirections. A command's output is collected first, and then delivered to where descriptor 1 points.
#include "base/paths.h"
#include "classifier/effects/call.h"
#include "classifier/effects/expand.h"

namespace gatesh::effects {
namespace {

using shell::Redirect;

bool is_descriptor_number(const Value& word) {
  return word.known && word.text.find_first_not_of("0123456789-") == std::string::npos;
}

bool is_socket_path(const Value& word) {
  return word.text.starts_with("/dev/tcp/") || word.text.starts_with("/dev/udp/");
}

// "/dev/tcp/host/port" as "tcp://host:port".
Value socket_url(const Value& word) {
  const std::string_view path = word.text;
  return word.with_text(concat(path.substr(5, 3), "://", parent_path(path.substr(9)), ":", file_name(path)));
}

bool is_bare_exec(const shell::Command& command) {
  const auto* simple = std::get_if<shell::Simple>(&command.node);
  return simple != nullptr && simple->words.size() == 1 && shell::literal_text(simple->words[0]) == "exec";
}

Value expand_target(Walker& walker, State& state, const shell::Word& word) {
  Values words;
  expand_word(walker, state, word, words);
  // With any other number of words, bash refuses the redirection.
  return words.size() == 1 ? std::move(words[0]) : Value::of("/dev/null");
}

}  // namespace

void Walker::deliver(const Channel& channel, const Value& data, Access access, State& state) {
  if (channel.list != nullptr) {
    const Value input = std::exchange(state.input, data);
    state.output.append(capture(*channel.list, state));
    state.input = input;
    return;
  }
  const Scope scope{*this};
  context.redirecting = true;
  if (channel.span.end != 0) context.span = channel.span;
  States states;
  states.push_back(std::move(state));
  Invocation none;
  Call shell{*this, states, {}, none};
  if (is_socket_path(channel.target))
    shell.request(socket_url(channel.target), "", &data);
  else
    shell.write(channel.target, access, data);
  state = std::move(states[0]);
}

void Walker::write_to_channels(const Value& data, State& state) {
  // They are taken away meanwhile, so that one which writes to a descriptor itself does not loop.
  std::vector<Channel> channels = std::exchange(open_channels, {});
  for (const Channel& channel : channels) deliver(channel, data, Access::append, state);
  open_channels = std::move(channels);
}

void Walker::run_redirected(const shell::Command& command, States& states) {
  struct Output {
    Channel channel;
    Access access = Access::replace;
    bool gets_data = false;
  };
  enum class Data { passed_on, delivered, printed, to_channels } data_goes = Data::passed_on;
  std::vector<Output> outputs;
  std::optional<Value> input;
  const size_t first_effect = effects_.size();
  Invocation none;
  Call shell{*this, states, {}, none};

  for (const Redirect& redirect : command.redirects) {
    using Is = Redirect::Kind;
    State& state = states[0];
    const bool reads = redirect.kind == Is::read || redirect.kind == Is::read_write ||
                       redirect.kind == Is::duplicate_in || redirect.kind >= Is::here_document;
    const bool is_standard =
        redirect.variable.empty() && (redirect.descriptor == -1 || redirect.descriptor == (reads ? 0 : 1));
    const auto& parts = redirect.target.parts;
    Output output{.access = redirect.kind == Is::append || redirect.kind == Is::append_both ? Access::append
                                                                                            : Access::replace,
                  .gets_data = is_standard && !reads};
    if (context.source_is_command) output.channel.span = {redirect.span.begin, redirect.span.end};
    Value data;
    const std::string number = concat(
        redirect.variable.empty() ? redirect.descriptor : 10 + static_cast<int>(state.descriptors.size()));
    if (!redirect.variable.empty()) assign(state, redirect.variable, {Value::of(number)});
    if (redirect.kind >= Is::here_document) {
      data = expand_whole(*this, state, redirect.body ? *redirect.body : redirect.target);
      data.written.clear();
      if (redirect.kind == Is::here_string) data.text += '\n';
    } else if (!reads && parts.size() == 1 && parts[0].kind == shell::Part::Kind::process_out) {
      output.channel.list = &parts[0].commands;
    } else {
      output.channel.target = expand_target(*this, state, redirect.target);
    }
    const Value& target = output.channel.target;
    const bool duplicates =
        redirect.kind == Is::duplicate_in ||
        (redirect.kind == Is::duplicate_out && (is_descriptor_number(target) || target.text == kGap));
    if (duplicates) {
      const Value* opened = state.descriptors.find(target.text);
      // `0>&1` after a socket makes a shell read from it.
      data = opened != nullptr ? *opened
             : !outputs.empty() && is_socket_path(outputs[0].channel.target)
                 ? shell.request(socket_url(outputs[0].channel.target))
                 : Value::unknown();
      if (redirect.descriptor == 0) input = data;
      if (output.gets_data && !target.is("1")) data_goes = target.is("2") ? Data::printed : Data::to_channels;
    } else if (reads && redirect.kind < Is::here_document) {
      context.redirecting = true;
      data = is_socket_path(target) ? shell.request(socket_url(target)) : shell.read(target);
      context.redirecting = false;
    }
    if (reads && is_standard) {
      input = std::move(data);
    } else if (reads) {
      state.descriptors.edit(number) = std::move(data);
    }
    if (duplicates || (reads && redirect.kind != Is::read_write)) continue;
    if (redirect.kind == Is::read_write) output.access = Access::edit;
    if (output.gets_data) data_goes = Data::delivered;
    if (!is_standard && redirect.descriptor != 2) open_channels.push_back(output.channel);
    outputs.push_back(std::move(output));
  }

  // After a bare `exec` the redirections stay, and what the rest of the script prints goes through them.
  const bool stays = is_bare_exec(command);
  const Value outer_input = input ? std::exchange(states[0].input, *input) : Value{};
  const Value outer_output = std::exchange(states[0].output, {});
  const size_t last_effect = effects_.size();
  const size_t first_invocation = invocations.size();
  const auto* simple = std::get_if<shell::Simple>(&command.node);
  // `$(< file)` prints the file.
  if (simple != nullptr && simple->words.empty() && simple->assignments.empty() && input)
    states[0].output = *input;
  run_node(command, states);

  // The redirections belong to the command itself, which comes after any substitutions in its words.
  const Scope scope{*this};
  const int parent = context.invocation;
  for (size_t i = first_invocation; simple != nullptr && !simple->words.empty() && i < invocations.size();
       ++i)
    if (invocations[i].parent == parent) context.invocation = static_cast<int>(i);
  for (size_t i = first_effect; i < last_effect; ++i)
    if (effects_[i].invocation == parent) effects_[i].invocation = context.invocation;

  for (State& state : states) {
    const Value data = std::exchange(state.output, outer_output);
    if (input && !stays) state.input = outer_input;
    if (data_goes == Data::passed_on) state.output.append(data);
    if (data_goes == Data::printed || data_goes == Data::to_channels) show(data);
    if (data_goes == Data::to_channels) write_to_channels(data, state);
    for (const Output& output : outputs)
      deliver(output.channel, output.gets_data && !stays ? data : Value::unknown(), output.access, state);
    // A redirection can fail.
    if (state.outcome == Outcome::success && !outputs.empty() && !outputs[0].channel.target.is("/dev/null"))
      state.outcome = Outcome::either;
  }
}

}  // namespace gatesh::effects
