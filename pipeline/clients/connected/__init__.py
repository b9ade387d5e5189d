"""Connected sources: MCP servers that offer `search` and `fetch`."""
