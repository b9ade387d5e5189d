"""The evidence rules: what code holds a statement to, whatever a model says."""
