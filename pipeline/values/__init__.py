"""The typed values that pass between stages. They are stored as JSON, so a change here is a change of format."""
