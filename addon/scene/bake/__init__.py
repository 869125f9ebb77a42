"""Baking, in three stages: `reading` the scene, `simulating`, and `writing` keys. Only the last changes data."""

from .parts import clear_vehicle, prepare_vehicle, release_vehicle

__all__ = ["clear_vehicle", "prepare_vehicle", "release_vehicle"]
