"""Directions in the scene: their list, their places, the target to follow, and how they went."""
