"""The stages that only a watch has: those of a visit, and the findings of an update."""
