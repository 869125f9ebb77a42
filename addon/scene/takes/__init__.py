"""Takes: recorded drives, how they are stored, how a bake replays them, and what they can be turned into."""
