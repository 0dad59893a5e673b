#include "runner/frontends/mcp/tools.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "runner/records/approvals/block_list.h"
#include "runner/records/approvals/describe.h"

namespace gatesh::mcp {
namespace {

using approvals::Block;
using Tool = CallArguments::Tool;

constexpr size_t kMostBlocksInQuestion = 4;

}  // namespace

Tools::Tools(ShellInvocation options, Places places, const Environment& environment)
    : options_{std::move(options)},
      places_{std::move(places)},
      is_attended_{environment.get("GATESH_ATTENDED") != "0"} {
  for (const std::string& entry : environment.entries)
    if (looks_secret(variable_name(entry), variable_value(entry)))
      secrets_.emplace_back(variable_value(entry));
}

void Tools::obey(Order order) {
  const Ticket ticket = order.ticket;
  if (order.kind == Order::Kind::cancel) return cancel(ticket);
  const Status begun =
      order.kind == Order::Kind::begin ? begin(ticket, order.call) : resume(std::move(order));
  if (!begun) replies_.emplace_back(ticket, failure(begun.error()));
  answer_calls();
}

Status Tools::begin(Ticket ticket, const CallArguments& call) {
  if (call.tool == Tool::run || call.tool == Tool::check) return start(ticket, call);
  const auto task = std::ranges::find(tasks_, call.job, &Task::job);
  if (call.job == 0 || task == tasks_.end()) return Error{.cause = concat("there is no job ", call.job)};
  if (call.tool == Tool::job_output) {
    task->waiters.push_back({ticket, Clock::now() + std::chrono::milliseconds{call.wait}});
    return {};
  }
  task->was_stopped |= !task->child->exit_code();
  task->child->stop();
  task->waiters.push_back({ticket});
  return {};
}

Status Tools::start(Ticket ticket, const CallArguments& call) {
  const auto is_running_job = [](const Task& task) {
    return task.call.is_background && !task.child->exit_code();
  };
  if (call.is_background && std::cmp_greater_equal(std::ranges::count_if(tasks_, is_running_job), kMostJobs))
    return Error{.cause = concat(kMostJobs, " jobs are running"), .remedy = "end one with stop_job"};

  ShellInvocation invocation = options_;
  invocation.source = ShellInvocation::Source::text;
  invocation.flags = {"-c"};
  invocation.operands = {call.command};
  const auto usual = call.is_background ? std::nullopt : std::optional{kDefaultTimeoutMilliseconds};
  invocation.timeout = call.timeout ? call.timeout : usual;
  if (options_.timeout)
    invocation.timeout = std::min(*options_.timeout, invocation.timeout.value_or(UINT64_MAX));
  const int64_t started = milliseconds_now();
  const std::string folder = absolute_path(places_.workspace, expand_home(call.folder, places_.home));
  TRY_ASSIGN(auto child, Child::start(call.tool, invocation, folder));
  tasks_.push_back({call, std::move(child), started, ticket});
  return {};
}

Status Tools::resume(Order order) {
  CallResult& reply = order.asked;
  const bool is_approved = order.answer != approvals::Answer::no;
  for (const std::string& id : std::exchange(reply.question, {}).value_or(Elicitation{}).blocks) {
    TRY_ASSIGN(const Block block, approvals::answer(places_, id, order.answer));
    if (!is_approved) add_once(declined_causes_, block.cause());
  }
  if (is_approved && reply.status == CallResult::Status::blocked) return start(order.ticket, order.call);
  // Part of it has run, and only the agent knows whether that part can be repeated.
  reply.output += is_approved ? "\ngatesh: the person has approved this. Run the same command again.\n"
                              : "\ngatesh: the person was asked, and said no.\n";
  replies_.emplace_back(order.ticket, std::move(reply));
  return {};
}

void Tools::cancel(Ticket ticket) {
  for (Task& task : tasks_) {
    std::erase_if(task.waiters, [ticket](const Waiter& waiter) { return waiter.ticket == ticket; });
    if (task.ticket != ticket) continue;
    task.ticket.reset();
    task.child->stop();
  }
}

std::vector<pollfd> Tools::watched() const {
  std::vector<pollfd> entries;
  for (const Task& task : tasks_)
    entries.insert(entries.end(), {{task.child->output_fd(), POLLIN}, {task.child->news_fd(), POLLIN}});
  return entries;
}

Clock::time_point Tools::next_deadline() const {
  Clock::time_point next = Clock::time_point::max();
  for (const Task& task : tasks_) {
    next = std::min(next, task.child->deadline());
    for (const Waiter& waiter : task.waiters) next = std::min(next, waiter.until);
  }
  return next;
}

void Tools::advance(std::span<const pollfd> events) {
  for (const Task& task : tasks_) {
    if (events[0].revents) task.child->read_output();
    if (events[1].revents) task.child->read_news();
    task.child->pass_time(Clock::now());
    events = events.subspan(2);
  }
  answer_calls();
  forget_old_tasks();
}

void Tools::answer_calls() {
  const Clock::time_point now = Clock::now();
  for (Task& task : tasks_) {
    const auto& report = task.child->report();
    const bool has_ended = task.child->exit_code().has_value();
    if (task.ticket && task.call.is_background && report && report->is_allowed) task.job = ++last_job_;
    if (task.ticket && (task.job != 0 || has_ended)) {
      replies_.emplace_back(*task.ticket, task.job != 0 ? job_reply(task) : first_reply(task));
      task.ticket.reset();
    }
    std::erase_if(task.waiters, [&](const Waiter& waiter) {
      if (!has_ended && now < waiter.until) return false;
      replies_.emplace_back(waiter.ticket, job_reply(task));
      return true;
    });
  }
}

void Tools::forget_old_tasks() {
  tasks_.remove_if([this](Task& task) {
    if (!task.child->exit_code()) return false;
    if (task.job + kMostJobs <= last_job_) task.job = 0;
    // What a command left in the background would die of SIGPIPE if nobody read its output.
    return task.job == 0 && task.child->output_fd() < 0;
  });
}

CallResult Tools::first_reply(Task& task) {
  CallResult reply{.output = task.child->output().take(secrets_), .exit_code = task.child->exit_code()};
  const auto& report = task.child->report();
  if (!report) return reply;
  if (task.call.tool == Tool::check)
    return {
        .status = CallResult::Status::checked, .output = std::move(reply.output), .verdict = report->verdict};
  reply.status = report->is_allowed ? CallResult::Status::exited : CallResult::Status::blocked;
  if (!report->is_allowed) reply.verdict = report->verdict;
  if (reply.exit_code != 0 && is_attended_) reply.question = question_after(task, *report);
  return reply;
}

CallResult Tools::job_reply(Task& task) {
  Output& output = task.child->output();
  const auto exit_code = task.child->exit_code();
  if (!exit_code)
    return {
        .status = CallResult::Status::running, .output = output.take_whole_lines(secrets_), .job = task.job};
  return {.status = task.was_stopped ? CallResult::Status::stopped : CallResult::Status::exited,
          .output = output.take(secrets_),
          .exit_code = task.was_stopped ? std::nullopt : exit_code,
          .job = task.job};
}

std::optional<Elicitation> Tools::question_after(const Task& task, const GateReport& report) const {
  // A test suite that fails may meet the same refusal each time, and one no is enough for that.
  const auto was_met_running = [&](const Block& block) {
    return block.key == report.key && block.last >= task.started && !has(declined_causes_, block.cause());
  };
  Elicitation question{
      .message = report.is_allowed
                     ? "Part of a command was stopped. Allow it when the command is run again?\n"
                     : "A command needs your approval.\n",
      .offers_always = true};
  for (const Block& block : approvals::BlockList::read(places_.project_state()).value_or({}).blocks) {
    const bool is_its_own = report.is_allowed ? was_met_running(block) : block.id == report.block;
    if (!is_its_own || block.state != Block::State::waiting) continue;
    question.message += '\n' + approvals::describe_with_lasting(block);
    question.blocks.push_back(block.id);
    question.offers_always &= !block.lasting.empty();
    if (question.blocks.size() == kMostBlocksInQuestion) break;
  }
  return question.blocks.empty() ? std::nullopt : std::optional{std::move(question)};
}

}  // namespace gatesh::mcp
