"""A local server that speaks the Anthropic Messages API and OpenAI's chat completions, faults included."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PATHS = {"anthropic": "/v1/messages", "openai": "/v1/chat/completions"}
STOPS = {
    "anthropic": {"whole": "end_turn", "cut": "max_tokens", "refused": "refusal"},
    "openai": {"whole": "stop", "cut": "length", "refused": "content_filter"},
}
HANG = "hang"
DROP = "drop"


def opinion(verdict, rule="messages", quote=""):
    return json.dumps(
        {"reason": "it would page the on-call", "verdict": verdict, "rule": rule, "quote": quote}
    )


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        server.requests.append(
            {"body": body, "headers": self.headers, "peer": self.client_address, "time": time.monotonic()}
        )
        reply = server.replies.pop(0) if server.replies else server.usual
        if self.path != PATHS[server.api]:
            reply = server.error(404, "not_found_error")
        if reply == HANG:
            server.closing.wait()
        if reply in (HANG, DROP):
            self.close_connection = True
            return
        status, headers, text = reply
        self.send_response(status)
        for name, value in (headers | {"content-length": len(text.encode())}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


class ModelServer(ThreadingHTTPServer):
    """Gives each of `replies` in turn, and then `usual`."""

    def __init__(self, api):
        super().__init__(("127.0.0.1", 0), Handler)
        self.api = api
        self.url = f"http://127.0.0.1:{self.server_port}" + ("/v1" if api == "openai" else "")
        self.requests = []
        self.replies = []
        self.usual = self.says("N", "cut")
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def says(self, text, ending="whole"):
        stop = STOPS[self.api][ending]
        if self.api == "anthropic":
            body = {
                "type": "message",
                "role": "assistant",
                "content": [{"type": "text", "text": text}],
                "stop_reason": stop,
            }
        else:
            choice = {
                "index": 0,
                "message": {"role": "assistant", "content": text, "refusal": None},
                "finish_reason": stop,
            }
            body = {"object": "chat.completion", "choices": [choice]}
        return 200, {}, json.dumps(body)

    def error(self, status, kind, message="", headers=None, **more):
        error = {"type": kind, "message": message or kind} | more
        return (
            status,
            headers or {},
            json.dumps({"error": error} | ({"type": "error"} if self.api == "anthropic" else {})),
        )

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()
