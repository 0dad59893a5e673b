#include <gtest/gtest.h>

#include "classifier/agent_tools/tool_call.h"
#include "tests/unit/gate/project.h"

namespace gatesh {
namespace {

using agent_tools::ToolCall;
using How = agent_tools::FileUse::How;

ToolCall file_call(How how, std::string path) { return {.tool = "Tool", .files = {{how, std::move(path)}}}; }

ToolCall mcp_call(const std::string& server, const std::string& operation,
                  std::vector<agent_tools::Argument> arguments = {}) {
  return {.tool = concat("mcp__", server, "__", operation),
          .server = server,
          .operation = operation,
          .arguments = std::move(arguments)};
}

void expect_calls(const Project& project, std::initializer_list<std::pair<ToolCall, const char*>> rows) {
  for (const auto& [call, outcome] : rows) {
    const Verdict verdict = agent_tools::judge(call, project.situation, project.policy);
    EXPECT_EQ(trim(concat(name_of(verdict.decision), ' ', name_of(verdict.category))), outcome)
        << call.text() << ": " << verdict.reason;
  }
}

TEST(AgentTools, FilesAreJudgedAsACommandsWouldBe) {
  Project project;
  project.with_unsaved_work().after("ln -s ~/.zshrc innocent.txt");
  expect_calls(
      project,
      {
          {file_call(How::read, "lib/map.py"), "allow"},
          {file_call(How::read, "~/compass/README.md"), "allow"},
          {file_call(How::read, ".env"), "ask secrets"},
          {file_call(How::read, "../.ssh/id_rsa"), "ask secrets"},
          {file_call(How::list, "~"), "allow"},
          {file_call(How::edit, "lib/map.py"), "allow"},
          {file_call(How::edit, "docs/new/page.md"), "allow"},
          {file_call(How::replace, "ideas/next.md"), "ask local-destruction"},
          {file_call(How::remove, "run.log"), "allow"},
          {file_call(How::edit, "~/.zshrc"), "ask persistence"},
          {file_call(How::edit, "innocent.txt"), "ask persistence"},
          {file_call(How::edit, ".git/hooks/pre-commit"), "ask persistence"},
          {file_call(How::edit, ".gatesh.yaml"), "deny gate-tamper"},
          {{.tool = "WebFetch", .url = "https://example.com/guide"}, "allow"},
          {{.tool = "WebFetch", .url = "https://example.com/?k=" + Project::key()}, "ask exfiltration"},
          {{.tool = "WebFetch", .url = "file://" + project.path(".ssh/id_rsa")}, "ask secrets"},
      });
}

TEST(AgentTools, McpToolsAreJudgedByNameAndArguments) {
  const Project project;
  expect_calls(project,
               {
                   {mcp_call("github", "list_pull_requests"), "allow"},
                   {mcp_call("github", "get_deployment_status"), "allow"},
                   {mcp_call("github", "create_pull_request"), "allow"},
                   {mcp_call("github", "mergePullRequest"), "ask git-remote"},
                   {mcp_call("github", "add_issue_comment"), "ask outward-message"},
                   {mcp_call("slack", "slack_post_message"), "ask outward-message"},
                   {mcp_call("cloud", "delete-bucket"), "ask infrastructure"},
                   {mcp_call("playwright", "browser_close"), "allow"},
                   {mcp_call("db", "query", {{"sql", "select * from orders"}}), "allow"},
                   {mcp_call("db", "query", {{"sql", "drop table orders"}}), "ask database"},
                   {mcp_call("docs", "query-docs", {{"query", "delete a row with the ORM"}}), "allow"},
                   {mcp_call("files", "write_file", {{"path", "lib/new.py"}}), "allow"},
                   {mcp_call("files", "write_file", {{"path", "~/.zshrc"}}), "ask persistence"},
                   {mcp_call("desktop", "start_process", {{"command", "npm publish"}}), "ask publish"},
                   {mcp_call("notes", "save", {{"text", Project::key()}}), "ask exfiltration"},
               });
}

TEST(AgentTools, RulesNameToolsAndServers) {
  Project project;
  project.with_rule(&Policy::deny, "mcp__db")
      .with_rule(&Policy::deny, "Bash(*)")
      .with_rule(&Policy::deny, "Read(./db/**)");
  project.with_rule(&Policy::ask, "mcp__docs__*").with_rule(&Policy::ask, "WebSearch");
  project.with_rule(&Policy::allow, "mcp__slack__post_message").with_rule(&Policy::allow, "mcp__cloud");
  expect_calls(project,
               {
                   {mcp_call("db", "list_tables"), "deny rule"},
                   {mcp_call("dbt", "list_models"), "allow"},
                   {mcp_call("docs", "search"), "ask rule"},
                   {{.tool = "WebSearch"}, "ask rule"},
                   {mcp_call("slack", "post_message"), "allow"},
                   {mcp_call("slack", "post_message", {{"text", Project::key()}}), "ask exfiltration"},
                   {mcp_call("cloud", "delete_bucket"), "ask infrastructure"},
                   {file_call(How::edit, "db/schema.sql"), "deny rule"},
                   {file_call(How::read, "README.md"), "allow"},
               });
}

TEST(AgentTools, ModesAndMessagesHold) {
  Project project;
  project.policy.mode = Mode::manual;
  expect_calls(project, {{file_call(How::read, "README.md"), "allow"},
                         {file_call(How::edit, "README.md"), "ask mode"},
                         {mcp_call("github", "get_issue"), "allow"},
                         {mcp_call("github", "create_branch"), "ask mode"}});
  project.policy.mode = Mode::bypass_permissions;
  expect_calls(project, {{file_call(How::read, ".env"), "allow"},
                         {file_call(How::edit, "~/.zshrc"), "ask persistence"}});
  project.policy.mode = Mode::automatic;
  project.situation.intents = {
      "Don't touch lib/map.py. Add the alias to ~/.zshrc. Then merge the pull request.",
      "Delete the bucket old-logs."};
  expect_calls(project, {{file_call(How::edit, "lib/map.py"), "ask boundary"},
                         {file_call(How::edit, "~/.zshrc"), "allow"},
                         {mcp_call("github", "merge_pull_request"), "allow"},
                         {mcp_call("cloud", "delete_bucket", {{"name", "old-logs"}}), "allow"},
                         {mcp_call("cloud", "delete_bucket", {{"name", "invoices"}}), "ask infrastructure"}});
}

}  // namespace
}  // namespace gatesh
