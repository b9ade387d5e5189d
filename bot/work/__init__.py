"""The paid work that a session waits for, and the driver that runs a session without Slack."""
