"""Operators for the ground."""

from ..scene.ground import changes


def unregister() -> None:
    changes.unwatch()
