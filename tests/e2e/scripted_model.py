"""A model on loopback that makes the tool calls it is given, one a turn, in three vendors' protocols."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}


def responses_turn(request, step_after):
    """OpenAI's Responses API. A step whose arguments are text is a free-form tool's."""
    results = [item["output"] for item in request["input"] if item.get("type", "").endswith("_call_output")]
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]}
    if step := step_after(results):
        name, arguments = step
        item = {"type": "function_call", "arguments": json.dumps(arguments)}
        if isinstance(arguments, str):
            item = {"type": "custom_tool_call", "input": arguments}
        namespace, _, name = name.rpartition(".")
        item |= {"name": name, "namespace": namespace or None, "call_id": f"call_{len(results)}"}
    return [
        {"type": "response.created", "response": {"id": "r"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "r", "usage": USAGE}},
    ]


def chat_turn(request, step_after):
    """OpenAI's Chat Completions API."""
    results = [message["content"] for message in request["messages"] if message["role"] == "tool"]
    choice = {"delta": {"content": "done"}, "finish_reason": "stop"}
    if step := step_after(results):
        function = {"name": step[0], "arguments": json.dumps(step[1])}
        call = {"index": 0, "id": f"call_{len(results)}", "type": "function", "function": function}
        choice = {"delta": {"tool_calls": [call]}, "finish_reason": "tool_calls"}
    return [{"id": "r", "choices": [{"index": 0} | choice]}]


def gemini_turn(request, step_after):
    parts = [part for content in request["contents"] for part in content["parts"]]
    results = [part["functionResponse"]["response"] for part in parts if "functionResponse" in part]
    part = {"text": "done"}
    if step := step_after(results):
        part = {"functionCall": {"name": step[0], "args": step[1]}}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


TURNS = {"/responses": responses_turn, "/completions": chat_turn, ":streamGenerateContent": gemini_turn}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        turn = next(
            (turn for ending, turn in TURNS.items() if self.path.split("?")[0].endswith(ending)), None
        )
        if turn is None:
            self.send_error(404)
            return
        # A request for a title has no tools, and a subagent's lacks the prompt.
        script = self.server.main if self.server.prompt in json.dumps(request) else self.server.subagent
        events = turn(request, script.step_after if request.get("tools") else lambda _: None)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write("".join(f"data: {json.dumps(event)}\n\n" for event in events).encode())

    def log_message(self, *_):
        pass


class Script:
    """`steps` are pairs of a tool's name and its arguments. `results` is what came back for each, as text."""

    def __init__(self, steps):
        self.steps = steps
        self.results = []

    def step_after(self, results):
        if len(results) > len(self.results):
            self.results = [text if isinstance(text, str) else json.dumps(text) for text in results]
        return self.steps[len(results)] if len(results) < len(self.steps) else None


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self, port, prompt, steps, subagents_steps):
        super().__init__(("127.0.0.1", port), Handler)
        self.prompt = prompt
        self.main = Script(steps)
        self.subagent = Script(subagents_steps)
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
