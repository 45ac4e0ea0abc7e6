"""What `log --otlp` sends, read with OpenTelemetry's own definition of the protocol."""

import http.server
import json
import time

from google.protobuf import json_format
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest


def test_every_field_is_one_that_the_protocol_defines(serving, user):
    requests = []

    class Collector(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append((self.path, self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.end_headers()

    for command in ["ls", "cat .env"]:
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        payload = {"session_id": "s", "hook_event_name": "PreToolUse", **call}
        user.callward("hook", "codex", text=json.dumps(payload))
    with serving(Collector) as url:
        assert user.callward("log", "--otlp", url).returncode == 0

    ((path, body),) = requests
    assert path == "/v1/logs"
    # This refuses an unknown field, and a value of the wrong type.
    request = json_format.Parse(body, ExportLogsServiceRequest())
    allowed, denied = request.resource_logs[0].scope_logs[0].log_records
    assert (allowed.severity_number, denied.severity_number) == (9, 13)
    assert abs(denied.time_unix_nano / 1e9 - time.time()) < 600
    attributes = {item.key: item.value for item in denied.attributes}
    assert all(value.WhichOneof("value") for value in attributes.values())
    assert attributes["callward.rules"].array_value.values[0].string_value == "read-secret"
    entry = json.loads(denied.body.string_value)
    assert attributes["host.name"].string_value == entry["host"]
    assert attributes["callward.policy.digest"].string_value == entry["policy_digest"]
