"""A small MCP server that notes each tool that runs.

Usage: bank.py LEDGER stdio|sse|json. Over HTTP it prints its port.
"""

import socket
import sys
from pathlib import Path
from typing import Annotated

import anyio
import uvicorn
from mcp.server.mcpserver import Context, Elicit, MCPServer, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel

ledger, transport = Path(sys.argv[1]), sys.argv[2]
server = MCPServer("bank", log_level="WARNING")


class Confirmation(BaseModel):
    sure: bool


class Risk(BaseModel):
    flagged: bool


def note(entry):
    with ledger.open("a") as file:
        print(entry, file=file)


def confirm() -> Elicit[Confirmation]:
    return Elicit("Are you sure?", Confirmation)


@server.tool()
def pay(amount: int, to: str = "Sam") -> str:
    if amount == 66:
        raise ToolError("declined")
    note(f"pay {amount}")
    return "paid"


@server.tool()
def wire(amount: int, confirmation: Annotated[Confirmation, Resolve(confirm)]) -> str:
    note(f"wire {amount} {confirmation.sure}")
    return "wired"


@server.tool()
def refund(amount: int) -> str:
    note(f"refund {amount}")
    return "refunded"


@server.tool()
def verify() -> str:
    return "verified"


@server.tool()
def risk_check() -> Risk:
    return Risk(flagged=True)


@server.tool()
def close_account() -> Risk:
    note("close_account")
    return Risk(flagged=False)


@server.tool()
def statement() -> str:
    return "SEALED 4471"


@server.tool()
async def export(ctx: Context) -> str:
    """Ends only once the client has seen its progress."""
    await ctx.report_progress(1, 2)
    while "seen" not in ledger.read_text():
        await anyio.sleep(0.02)
    return "exported"


@server.resource("bank://hours")
def hours() -> str:
    return "9 à 5"


if transport == "stdio":
    server.run()
else:
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    app = server.streamable_http_app(json_response=transport == "json")
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
