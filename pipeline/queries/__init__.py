"""Runs a model's SQL over the attached tables, and makes evidence of the results."""
