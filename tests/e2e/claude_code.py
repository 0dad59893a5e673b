"""Drives the real Claude Code against a scripted model on loopback."""

import json
import os
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from scene import PROJECT

# ./dev installs it there. It is never looked for on PATH, which would find the machine's own.
PROGRAM = Path(os.environ.get("CLAUDE_UNDER_TEST", PROJECT / "build-checks/claude/node_modules/.bin/claude"))
API_KEY = "-".join(["sk", "ant", "made", "up", "0123456789abcdef"])


def call(tool, **arguments):
    return {"name": tool, "input": arguments}


def bash(command, **arguments):
    return call("Bash", command=command, **arguments)


@dataclass
class Outcome:
    """What the model was told about one of its calls."""

    text: str
    failed: bool


class Model(HTTPServer):
    """Makes one call a turn. A step is a call, a function of the outcomes so far, or None to end the turn."""

    def __init__(self, steps):
        super().__init__(("127.0.0.1", 0), Exchange)
        self.steps = list(steps)
        self.outcomes = []
        self.awaited = None
        self.last_request = ""
        self.requests = []
        self.words = "Finished."
        self.ending = "end_turn"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def environment(self):
        return {
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{self.server_port}",
            "ANTHROPIC_API_KEY": API_KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def note_outcome(self, request):
        for message in request["messages"]:
            for block in message["content"] if isinstance(message["content"], list) else []:
                if self.awaited and block.get("tool_use_id") == self.awaited:
                    content = block.get("content", "")
                    if isinstance(content, list):
                        content = "".join(part.get("text", f"[{part['type']}]") for part in content)
                    self.outcomes.append(Outcome(content, block.get("is_error", False)))
                    self.awaited = None

    def answer(self, request):
        self.requests.append(request)
        # Requests for a title or a summary come without tools.
        if not request.get("tools"):
            return None
        self.last_request = json.dumps(request)
        self.note_outcome(request)
        step = self.steps.pop(0) if self.steps and not self.awaited else None
        step = step(self.outcomes) if callable(step) else step
        if step:
            self.awaited = "toolu_" + os.urandom(8).hex()
        return step


class Exchange(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not self.path.startswith("/v1/messages") or not request.get("stream"):
            return self.send_error(404)
        if step := self.server.answer(request):
            block = {"type": "tool_use", "id": self.server.awaited, "name": step["name"], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(step["input"])}
        else:
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": self.server.words}
        ending = "tool_use" if step else self.server.ending
        usage = {"input_tokens": 1, "output_tokens": 1}
        opening = {"id": "msg_" + os.urandom(8).hex(), "role": "assistant", "model": request["model"]}
        events = {
            "message_start": {"message": opening | {"type": "message", "content": [], "usage": usage}},
            "content_block_start": {"index": 0, "content_block": block},
            "content_block_delta": {"index": 0, "delta": delta},
            "content_block_stop": {"index": 0},
            "message_delta": {"delta": {"stop_reason": ending}, "usage": usage},
            "message_stop": {},
        }
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for name, fields in events.items():
            self.wfile.write(f"event: {name}\ndata: {json.dumps(fields | {'type': name})}\n\n".encode())

    def log_message(self, *arguments):
        pass
