"""Baking in three stages: `reading`, `simulating` and `writing`. Only the last changes the scene."""

from .parts import clear_vehicle, prepare_vehicle, release_vehicle

__all__ = ["clear_vehicle", "prepare_vehicle", "release_vehicle"]
