"""The client for any OpenAI-compatible model."""
