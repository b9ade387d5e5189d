"""A session in the terminal. The bot's own state machine plays it, and the bot's own jobs do its work."""
