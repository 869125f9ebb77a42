"""What is remembered of roads and their terrains, by `session_uid`. None of it is Blender data."""

from typing import TYPE_CHECKING, NamedTuple

from ...geometry.tracks import Centreline

if TYPE_CHECKING:
    from .terrain import Terrain


class Laid(NamedTuple):
    made_from: str
    spines: list[Centreline]  # metres from the curve's origin


roads: dict[int, Laid] = {}
terrains: dict[int, "Terrain"] = {}
reshaped_terrains: set[int] = set()


def forget() -> None:
    roads.clear()
    terrains.clear()
