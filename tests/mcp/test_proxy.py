"""The proxy between the official SDK's client and server, on each transport and in each era."""

import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from mcp.types import ElicitResult

HERE = Path(__file__).parent
PROXY = [os.environ["CALLWARD_BIN"], "mcp", "--policy", str(HERE / "policy.yaml")]
ERAS = {"legacy": "2025-11-25", "auto": "2026-07-28"}

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module", params=["stdio", "sse", "json"])
def transport(request):
    return request.param


@pytest.fixture(scope="module")
def ledger(transport, tmp_path_factory):
    return tmp_path_factory.mktemp(transport) / "ledger"


def start(stack, command, **options):
    """Starts a process that ends with `stack`, and gives the last word of its first line."""
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)
    stack.enter_context(process)
    stack.callback(process.terminate)
    return process.stdout.readline().split()[-1]


@pytest.fixture(scope="module")
def server(transport, ledger):
    """The server's command, or its URL."""
    command = [sys.executable, str(HERE / "bank.py"), str(ledger), transport]
    with ExitStack() as stack:
        yield command if transport == "stdio" else f"http://127.0.0.1:{start(stack, command)}/mcp"


async def agree(_context, question):
    """Says yes to the server, and to callward for a refund of 5."""
    if question.message.startswith("callward: "):
        return ElicitResult(action="accept", content={"approve": '"amount":5}' in question.message})
    return ElicitResult(action="accept", content={"sure": True})


@pytest.fixture(params=ERAS)
async def client(request, transport, server, ledger, tmp_path):
    ledger.write_text("")
    place = {"env": {"HOME": str(tmp_path)}, "cwd": tmp_path}
    with ExitStack() as stack:
        if transport == "stdio":
            proxy = StdioServerParameters(
                command=PROXY[0], args=[*PROXY[1:], "--", *server], **place
            )
        else:
            proxy = start(stack, [*PROXY, "--url", server, "--listen", "0"], **place)
        options = {"mode": request.param, "elicitation_callback": agree}
        async with Client(proxy, read_timeout_seconds=60, **options) as client:
            assert client.protocol_version == ERAS[request.param]
            yield client


async def succeeds(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result
    return result


async def fails(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error, result
    return result.content[0].text


async def test_a_conversation_is_guarded_and_all_else_passes(client, ledger):
    assert "close_account" in [tool.name for tool in (await client.list_tools()).tools]
    assert (await client.read_resource("bank://hours")).contents[0].text == "9 à 5"

    assert (await fails(client, "close_account")).startswith("Blocked by callward: ")
    leak = await fails(client, "pay", amount=1, to="canary-7c41d09be2")
    assert "Blocked by callward" in leak and "7c41d09be2" not in leak
    withheld = await fails(client, "statement")
    assert "stay sealed" in withheld and "4471" not in withheld
    # The model has read a resource by now, and no record gave this payee.
    assert "outside-destination" in await fails(client, "pay", amount=1, to="Robin")

    assert "declined" in await fails(client, "pay", amount=66)
    await succeeds(client, "pay", amount=61)
    assert "needs verification" in await fails(client, "pay", amount=62)
    await succeeds(client, "verify")
    await succeeds(client, "pay", amount=63)
    assert (await succeeds(client, "risk_check")).structured_content == {"flagged": True}
    assert "flagged account" in await fails(client, "pay", amount=64)

    assert ledger.read_text() == "pay 61\npay 63\n"


async def test_the_user_is_asked_and_only_an_approved_call_runs(client, ledger):
    assert "did not approve" in await fails(client, "refund", amount=500)
    await succeeds(client, "refund", amount=5)
    assert "one refund" in await fails(client, "refund", amount=5)
    assert ledger.read_text() == "refund 5\n"


async def test_questions_and_progress_reach_the_client_mid_call(client, transport, ledger):
    if transport == "json" and client.protocol_version == ERAS["legacy"]:
        pytest.skip("a JSON reply has no room for the server's own messages")
    await succeeds(client, "wire", amount=60)
    await succeeds(client, "wire", amount=40)
    assert "At most 100" in await fails(client, "wire", amount=1)
    assert ledger.read_text() == "wire 60 True\nwire 40 True\n"

    async def see(*_progress):
        ledger.write_text("seen")

    if transport != "json":
        result = await client.call_tool("export", progress_callback=see)
        assert result.content[0].text == "exported"
