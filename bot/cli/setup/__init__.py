"""What `init` and `doctor` are made of."""
