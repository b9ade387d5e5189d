"""Loopback stand-ins for Slack, Tavily and a model server, as strict as the real ones."""
