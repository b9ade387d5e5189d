"""Pages and files, the passages that they are cut into, and how those are ranked."""
