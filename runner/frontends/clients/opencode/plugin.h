// The plugin that is installed, after two lines that define `program` and `shell`. It decides nothing.
#pragma once

#include <string_view>

namespace gatesh::clients::opencode {

constexpr std::string_view kPlugin = R"js(
import { execFile } from "node:child_process";
import { accessSync } from "node:fs";

// Any failure is thrown, and that blocks the call.
const hook = (input) =>
  new Promise((resolve, reject) => {
    const child = execFile(program, ["hook", "opencode"], { maxBuffer: Infinity }, (error, reply, complaint) =>
      error ? reject(new Error(complaint || `gatesh: ${error.message}`)) : resolve(reply));
    child.stdin.on("error", () => {}).end(JSON.stringify(input));
  }).then(JSON.parse);

export const Gatesh = async ({ client, directory }) => {
  let servers = [];
  const roots = new Map();
  // A subagent's session belongs to the conversation that started it.
  const rootOf = async (id) => {
    if (!roots.has(id)) {
      const { parentID } = (await client.session.get({ path: { id } })).data;
      roots.set(id, parentID ? await rootOf(parentID) : id);
    }
    return roots.get(id);
  };
  const tell = async (event, session, more) => {
    const reply = await hook({ event, conversation: await rootOf(session), directory, servers, ...more });
    if (reply.block) throw new Error(reply.block);
    return reply;
  };
  return {
    // After all settings are merged, so a repository's cannot name another shell.
    config: async (config) => {
      config.shell = shell;
      servers = Object.keys(config.mcp ?? {});
    },
    "shell.env": async ({ sessionID }, { env }) => {
      accessSync(shell); // opencode would fall back to bash without a word
      if (sessionID) env.GATESH_CONVERSATION = await rootOf(sessionID);
    },
    "chat.message": async ({ sessionID }, { parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      if (!typed.length || (await rootOf(sessionID)) !== sessionID) return;
      const text = typed.map((part) => part.text).join("\n");
      const { note } = await tell("message", sessionID, { text, from_arguments: process.argv.includes("run") });
      if (note) typed.at(-1).text += `\n\n${note}`;
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      Object.assign(args, (await tell("before", sessionID, { tool, args })).args);
    },
    "tool.execute.after": async ({ tool, sessionID, args }) => {
      if (["write", "edit", "apply_patch"].includes(tool)) await tell("after", sessionID, { tool, args });
    },
  };
};
)js";

}  // namespace gatesh::clients::opencode
