"""The paid work that a session waits for. It knows no Slack, so the terminal runs it too."""
