"""A stand-in for an OpenAI-compatible model server."""

from bot.sandbox.model.server import FAST_MODEL, REASONING_MODEL, Model

__all__ = ["FAST_MODEL", "REASONING_MODEL", "Model"]
