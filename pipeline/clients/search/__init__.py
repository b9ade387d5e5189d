"""The client for Tavily."""
