"""`footnote mcp`: checked research for other agents. Start at `server.py`."""
