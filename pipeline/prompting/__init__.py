"""Fits material into a prompt, and asks a model."""
