"""The model and the search engine. Each is one object a process, shared by all sessions."""
