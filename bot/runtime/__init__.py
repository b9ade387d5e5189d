"""What keeps sessions going: the engine, turns, workers and upkeep."""
