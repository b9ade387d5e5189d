"""`footnote sandbox`: the command, its three modes, and the requester that `--ask` plays."""
