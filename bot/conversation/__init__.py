"""A session's state machine. It does no I/O: events go in, and a changed session and things to say come out."""
