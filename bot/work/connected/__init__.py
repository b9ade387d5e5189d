"""The connected sources that the operator lists, and which of them a job may use."""
