"""The research method."""
