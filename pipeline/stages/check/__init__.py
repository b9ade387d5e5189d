"""The stages that only the check of a text has."""
