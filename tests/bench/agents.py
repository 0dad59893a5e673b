"""The ways in which an agent's client asks gatesh: `check`, a hook, and MCP."""

import json
import subprocess
import time

import peers
from commands import EVERYDAY, REQUEST, here_document, hold_conversation
from harness import Aim, Failed, Run, Scratch, Trial, print_heading, print_row, scratch, take_turns


def measure_hook(run: Run, place: Scratch) -> None:
    hold_conversation(place)
    line = json.dumps({"type": "user", "message": {"content": REQUEST * 3}}) + "\n"
    usual = {
        "session_id": "s",
        "cwd": str(place.repo),
        "transcript_path": str(place.write("../transcript.jsonl", line * (50_000_000 // len(line)))),
        "permission_mode": "default",
    }
    rivals = peers.hooks()
    hooks = {"gatesh": [run.gatesh, "hook", "claude"], **rivals}
    file = str(place.write("app.py", "print('shop')\n" * 300))
    calls = [
        ("`Bash`", "Bash", {"command": EVERYDAY}),
        ("`Read`", "Read", {"file_path": file}),
        ("`Edit`", "Edit", {"file_path": file, "old_string": "shop", "new_string": "cart"}),
        ("`Bash`, 100 KB", "Bash", {"command": here_document(100)}),
        ("`Write`, 100 KB", "Write", {"file_path": file, "content": here_document(100)}),
    ]
    print_heading("hook, ms", "gatesh", *rivals, *(f"over {name}" for name in rivals))
    for title, tool, arguments in calls:
        call = {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": arguments}
        event = place.write("../event.json", json.dumps(usual | call))
        taken = take_turns({name: place.trial(hook, event) for name, hook in hooks.items()}, run.rounds(100))
        shares = [taken["gatesh"] / taken[name] for name in rivals]
        print_row([title, *taken.values(), *shares])
        if "KB" not in title:
            run.aims += [Aim(f"hook for {title}, over cc-safety-net", share, 0.05) for share in shares]


def measure_check_and_mcp(run: Run, place: Scratch) -> None:
    pipe = subprocess.PIPE
    with subprocess.Popen([run.gatesh, "mcp"], env=place.env, stdin=pipe, stdout=pipe) as server:

        def request(method: str, **params: object) -> Trial:
            line = (
                json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode() + b"\n"
            )

            def trial() -> float:
                assert server.stdin and server.stdout
                start = time.perf_counter()
                server.stdin.write(line)
                server.stdin.flush()
                reply = server.stdout.readline()
                elapsed = time.perf_counter() - start
                if json.loads(reply)["result"].get("isError"):
                    raise Failed(reply)
                return elapsed * 1000

            return trial

        request("initialize", protocolVersion="2025-11-25", capabilities={})()
        print_heading("ms", "bash", "`check`", "MCP `check_command`", "`-c`", "MCP `run_command`")
        for title, text in ("`true`", "true"), ("four programs", EVERYDAY), ("100 KB", here_document(100)):
            trials = {
                "bash": place.trial(["/bin/bash", "-c", text]),
                "check": place.trial([run.gatesh, "check", "-c", text]),
                "check_command": request("tools/call", name="check_command", arguments={"command": text}),
                "-c": place.trial([run.gatesh, "-c", text]),
                "run_command": request("tools/call", name="run_command", arguments={"command": text}),
            }
            print_row([title, *take_turns(trials, run.rounds(200)).values()])


def measure(run: Run) -> None:
    with scratch(run) as place:
        place.commit_files(range(50))
        measure_check_and_mcp(run, place)
        measure_hook(run, place)
