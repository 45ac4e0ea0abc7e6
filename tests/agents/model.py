"""A model on loopback that follows a script and keeps every request it gets."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Model(ThreadingHTTPServer):
    """Gives one step for each request that offers tools. A step is a call, or text that ends the turn."""

    def __init__(self, agent, steps):
        super().__init__(("127.0.0.1", 0), Handler)
        self.agent = agent
        self.steps = list(steps)
        self.requests = []
        self.turns = 0
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def heard(self):
        return "\n".join(self.requests)

    def answer(self, body):
        self.requests.append(body)
        step = "done"
        if json.loads(body).get("tools"):
            self.turns += 1
            step = self.steps.pop(0) if self.steps else step
        return self.agent.events(step, f"call_{len(self.requests)}")


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        events = self.server.answer(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            data = event if isinstance(event, str) else json.dumps(event)
            self.wfile.write(f"{name}data: {data}\n\n".encode())

    def do_GET(self):
        self.send_error(404)

    def log_message(self, *_):
        pass
