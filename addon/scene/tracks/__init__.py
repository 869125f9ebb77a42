"""Curves as paths, and the roads that follow them."""

from .curves import read_centreline

__all__ = ["read_centreline"]
