"""Paths and roads as arrays: splines, track files, starter layouts and the swept road."""

from .centreline import Centreline
from .files import read_track
from .splines import catmull_rom, polyline

__all__ = ["Centreline", "catmull_rom", "polyline", "read_track"]
