"""Many sessions at once, under faults that are mixed at random."""
