"""All that talks to Slack."""
