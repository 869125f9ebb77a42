"""Finds a vehicle's wheels, axes and size from its geometry. docs/detection.md says how."""

from .picked import fit_wheel
from .vehicle import detect

__all__ = ["detect", "fit_wheel"]
