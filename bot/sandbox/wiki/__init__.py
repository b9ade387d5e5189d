"""A team's wiki, as an MCP server with `search` and `fetch`."""

from bot.sandbox.wiki.server import Wiki

__all__ = ["Wiki"]
