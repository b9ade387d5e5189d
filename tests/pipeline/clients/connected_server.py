"""An MCP server on stdio that does what real ones do at their worst. It is written by hand, to the older protocol."""

import json
import os
import sys

TOKEN = os.environ["WIKI_TOKEN"]


def tool(name, arguments):
    wanted = arguments.get("query") or arguments["id"]
    if wanted == "crash":
        sys.exit(f"Fatal: {TOKEN}")
    if wanted == "error":
        return {"isError": True, "content": [{"type": "text", "text": f"{TOKEN} has expired"}]}
    text = {"huge": "x" * 6_000_000, "environment": " ".join(os.environ)}.get(wanted, f"Sign in with {TOKEN}.")
    found = {"results": [{"id": wanted}]} if name == "search" else {"text": text, "title": f"PID {os.getpid()}"}
    return {"content": [{"type": "text", "text": "No results." if wanted == "prose" else json.dumps(found)}]}


print(f"Starting with {TOKEN}", flush=True)
print(f"Starting with {TOKEN}", file=sys.stderr, flush=True)
for line in sys.stdin:
    match request := json.loads(line):
        case {"method": "initialize"}:
            info = {"name": "old", "version": "1"}
            reply = {"result": {"protocolVersion": "2025-03-26", "capabilities": {"tools": {}}, "serverInfo": info}}
        case {"method": "tools/call", "params": {"name": name, "arguments": arguments}}:
            reply = {"result": tool(name, arguments)}
        case {"id": _}:
            reply = {"error": {"code": -32601, "message": f"No such method for {TOKEN}"}}
        case _:
            continue
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
