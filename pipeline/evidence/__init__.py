"""The evidence rules that need no model: what a source is, how it is cut and searched, and what text may repeat."""
