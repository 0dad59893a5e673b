#include "runner/frontends/mcp/schema.h"

#include <cmath>

#include "base/json_text.h"
#include "runner/frontends/clients/json.h"

namespace gatesh::mcp {
namespace {

using clients::member;
using Tool = CallArguments::Tool;

// The kernel's limit on one argument, which is how bash gets the text.
constexpr size_t kLongestCommand = 128 * 1024 - 1;
constexpr double kLongestSeconds = 7 * 24 * 3600;

struct ToolDescription {
  Tool tool;
  std::string_view name;
  std::string_view parameters;  // the first is required
  bool is_read_only;
  std::string_view text;
};

constexpr ToolDescription kToolDescriptions[] = {
    {Tool::run, "run_command", "command folder timeout_seconds background", false,
     "Runs a bash command in the project's sandbox, and returns its output and exit code. Each call is a new "
     "shell with no input; files, /tmp and servers carry over, variables and `cd` do not. A command that "
     "could do lasting harm is blocked with the reason: take the safer way, or tell the person. Long output "
     "keeps its head and tail."},
    {Tool::check, "check_command", "command folder", true,
     "Says whether run_command would allow a command, and why. Runs nothing."},
    {Tool::job_output, "job_output", "job wait_seconds", true,
     "Returns what a background job has printed since the last call, and its exit code once it has ended."},
    {Tool::stop_job, "stop_job", "job", false,
     "Ends a background job with all its processes, and returns the rest of its output."},
};

struct Parameter {
  std::string_view name;
  std::string_view type;
  std::string_view text;
};

constexpr Parameter kParameters[] = {
    {"command", "string", "Bash text, of one line or several."},
    {"folder", "string", "Where it starts: absolute, or relative to the project."},
    {"timeout_seconds", "number", "Ends it after this long. By default 120, or never in the background."},
    {"background", "boolean", "Returns at once with a job number, for a server or a long build."},
    {"job", "integer", "The number that run_command gave."},
    {"wait_seconds", "number", "Waits up to this long for the job to end. By default 0."},
};

constexpr std::string_view kStatusNames[] = {"exited", "running", "stopped", "blocked", "checked", "failed"};

const Parameter& parameter_named(std::string_view name) {
  return *std::ranges::find(kParameters, name, &Parameter::name);
}

Json describe_tool(const ToolDescription& tool) {
  const auto names = split(tool.parameters, ' ');
  Json properties;
  for (const std::string_view name : names)
    properties[std::string{name}] = {{"type", parameter_named(name).type},
                                     {"description", parameter_named(name).text}};
  return {{"name", tool.name},
          {"description", tool.text},
          {"inputSchema",
           {{"type", "object"},
            {"properties", std::move(properties)},
            {"required", Json::array({names.front()})},
            {"additionalProperties", false}}},
          {"annotations", {{"readOnlyHint", tool.is_read_only}}}};
}

Status expect_type(const Parameter& parameter, const Received& value) {
  const auto wrong = [&](const auto&... why) {
    return Error{.cause = concat('`', parameter.name, "` ", why...)};
  };
  if (parameter.type == "boolean") return value.is_boolean() ? Status{} : wrong("must be true or false");
  if (parameter.type == "integer")
    return value.is_number_unsigned() ? Status{} : wrong("must be a job's number");
  if (parameter.type == "number")
    return value.is_number() && value.get<double>() >= 0 && value.get<double>() <= kLongestSeconds
               ? Status{}
               : wrong("must be a number from 0 to ", static_cast<int>(kLongestSeconds));
  if (!value.is_string()) return wrong("must be a string");
  const auto& text = value.get_ref<const std::string&>();
  if (text.size() > kLongestCommand) return wrong("is longer than ", kLongestCommand, " bytes");
  return has(text, '\0') ? wrong("holds a NUL byte") : Status{};
}

uint64_t milliseconds_in(const Received& seconds) {
  return static_cast<uint64_t>(std::ceil(seconds.get<double>() * 1000));
}

std::string closing_line(const CallResult& reply) {
  if (reply.status == CallResult::Status::running)
    return concat("[job ", reply.job.value_or(0), " is running]");
  if (reply.status == CallResult::Status::stopped)
    return concat("[job ", reply.job.value_or(0), " was stopped]");
  return reply.status == CallResult::Status::exited ? concat("[exit code ", reply.exit_code.value_or(0), ']')
                                                    : "";
}

}  // namespace

std::string to_text(const Json& value) { return json_text(value); }

Json list_tools() {
  Json tools;
  for (const ToolDescription& tool : kToolDescriptions) tools.push_back(describe_tool(tool));
  return tools;
}

Result<CallArguments> read_call(const Received& name, const Received& arguments) {
  const std::string wanted = name.is_string() ? name.get<std::string>() : "";
  const auto* tool = std::ranges::find(kToolDescriptions, wanted, &ToolDescription::name);
  if (tool == std::end(kToolDescriptions))
    return Error{.cause = concat("there is no tool `", wanted.substr(0, 100), '`'), .code = ENOENT};
  if (!arguments.is_object() && !arguments.is_null())
    return Error{.cause = "the arguments must be an object"};

  const auto names = split(tool->parameters, ' ');
  CallArguments call{.tool = tool->tool};
  for (const auto& [key, value] : arguments.items()) {
    if (!has(names, key))
      return Error{.cause = concat(tool->name, " has no argument `", key.substr(0, 100), '`'),
                   .remedy = concat("it takes: ", tool->parameters)};
    if (value.is_null()) continue;
    TRY(expect_type(parameter_named(key), value));
    if (key == "command") call.command = value.get<std::string>();
    if (key == "folder") call.folder = value.get<std::string>();
    if (key == "timeout_seconds") call.timeout = milliseconds_in(value);
    if (key == "background") call.is_background = value.get<bool>();
    if (key == "job") call.job = value.get<uint64_t>();
    if (key == "wait_seconds") call.wait = milliseconds_in(value);
  }
  if (member(arguments, names.front()).is_null())
    return Error{.cause = concat(tool->name, " needs `", names.front(), '`')};
  if (call.timeout == 0U) return Error{.cause = "`timeout_seconds` must be more than 0"};
  return call;
}

Json result_of(const CallResult& reply) {
  // Clients show the model one form or the other, so each is complete.
  Json facts{{"status", kStatusNames[static_cast<size_t>(reply.status)]}, {"output", reply.output}};
  if (reply.exit_code) facts["exit_code"] = *reply.exit_code;
  if (reply.job) facts["job"] = *reply.job;
  if (!reply.verdict.empty()) facts["verdict"] = Json::parse(reply.verdict);
  const std::string closing = closing_line(reply);
  const bool needs_break = !closing.empty() && !reply.output.empty() && !reply.output.ends_with('\n');
  const Json text{{"type", "text"}, {"text", concat(reply.output, needs_break ? "\n" : "", closing)}};
  return {{"content", Json::array({text})},
          {"structuredContent", std::move(facts)},
          {"isError", reply.status == CallResult::Status::failed || reply.exit_code.value_or(0) != 0}};
}

Json form_of(const Elicitation& question) {
  const auto box = [](std::string_view title) {
    return Json{{"type", "boolean"}, {"title", title}, {"default", false}};
  };
  Json boxes{{"approve", box("Allow it")}};
  if (question.offers_always) boxes["always"] = box("And keep the `always` settings for this repository");
  return {{"mode", "form"},
          {"message", question.message},
          {"requestedSchema",
           {{"type", "object"}, {"properties", std::move(boxes)}, {"required", Json::array({"approve"})}}}};
}

std::optional<approvals::Answer> read_answer(const Received& result, const Elicitation& question) {
  using approvals::Answer;
  if (member(result, "action") == "decline") return Answer::no;
  const Received& boxes = member(result, "content");
  if (member(result, "action") != "accept" || !member(boxes, "approve").is_boolean()) return std::nullopt;
  if (member(boxes, "approve") == false) return Answer::no;
  return question.offers_always && member(boxes, "always") == true ? Answer::always : Answer::once;
}

}  // namespace gatesh::mcp
