"""All the parts as one welded mesh of loose pieces, and the way back to the parts' own vertices."""

import re

import numpy as np

from ...sim.errors import SkidpadError
from ..detected import Part, Selection
from .arrays import Floats, Ints, Mask, components, renumbered
from .pieces import Pieces

WELD_STEPS = 2**21 - 1  # across a part; three such numbers fill one 64-bit key


class Model:
    """Positions are measured from `origin`, which keeps a far-off model's moments exact."""

    def __init__(self, parts: list[Part]) -> None:
        solid = [index for index, part in enumerate(parts) if len(part.triangles)]
        if not solid:
            raise SkidpadError("There are no faces to rig. Select the vehicle's meshes.")
        self.parts = parts
        self.origin = np.array(parts[solid[0]].vertices[0], dtype=np.float64)
        groups = _chunked(parts, solid)
        self._groups = {group[0]: group for group in groups}
        welded, starts = [], [0]
        numbers: dict[int, Ints] = {}
        for group in groups:
            distinct, number = _welded([parts[index] for index in group])
            ends = np.cumsum([len(parts[index].vertices) for index in group])
            numbers.update(zip(group, np.split(number + starts[-1], ends[:-1]), strict=True))
            welded.append(distinct)
            starts.append(starts[-1] + len(distinct))
        points = np.concatenate(welded) - self.origin
        triangles = np.concatenate([numbers[index].take(parts[index].triangles) for index in solid])

        root = components(len(points), np.tile(triangles[:, 0], 2), triangles[:, 1:].T.ravel())
        has_faces = np.zeros(len(points), dtype=bool)
        has_faces[root.take(triangles[:, 0])] = True
        piece = renumbered(has_faces).take(root)
        order = np.argsort(piece, kind="stable")[np.count_nonzero(piece < 0) :]
        place = np.full(len(points), -1, dtype=np.int32)
        place[order] = np.arange(len(order))
        source = np.argsort(piece.take(triangles[:, 0]), kind="stable")
        self.pieces = Pieces.measure(
            points.take(order, axis=0), place.take(triangles.take(source, axis=0)), piece[order]
        )
        if not self.pieces.area.any():
            raise SkidpadError(f"The faces of '{parts[solid[0]].name}' have no size. Check its scale.")
        piece_group = np.searchsorted(starts, np.flatnonzero(has_faces), side="right") - 1
        self.piece_part = np.take(list(self._groups), piece_group)  # the first, if it runs through several
        self._places = {index: place.take(number) for index, number in numbers.items()}  # -1: on no face

    def selection(self, vertices: Ints) -> Selection:
        """The parts' own vertices that were welded into these."""
        chosen = np.zeros(len(self.pieces.points) + 1, dtype=bool)
        chosen[vertices] = True
        selection: Selection = {}
        for index in self.parts_with(self.pieces.owning(vertices)):
            places = self._places[index]
            inside = chosen.take(places)
            whole = (inside | (places < 0)).all()
            if inside.any():
                selection[index] = None if whole else np.flatnonzero(inside).astype(np.int32)
        return selection

    def parts_with(self, chosen: Ints) -> list[int]:
        return [index for first in np.unique(self.piece_part[chosen]) for index in self._groups[first]]

    def named(self, pattern: str, chosen: Ints) -> Mask:
        """Which of the chosen pieces are in a part whose name, as lower-case words, matches."""
        indices, inverse = np.unique(self.piece_part[chosen], return_inverse=True)
        matches = [bool(re.search(pattern, words(self.parts[index].name))) for index in indices]
        return np.array(matches, dtype=bool)[inverse]


def words(name: str) -> str:
    """'Car_FrontLeft.001' becomes 'car front left'."""
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)).lower()


def _chunked(parts: list[Part], solid: list[int]) -> list[list[int]]:
    """Parts in groups that were one mesh until an exporter cut it up to fit 16-bit indices."""
    groups: list[list[int]] = []
    cut = {parts[k].material_names[0] for k in solid if _is_full_chunk(parts[k])}
    by_material: dict[str, list[int]] = {name: [] for name in cut}
    for index in solid:
        names = parts[index].material_names
        group = by_material.get(names[0], []) if len(names) == 1 else []
        if not group:
            groups.append(group)
        group.append(index)
    return groups


def _is_full_chunk(part: Part) -> bool:
    return len(part.material_names) == 1 and 65_000 <= len(part.vertices) <= 2**16


def _welded(group: list[Part]) -> tuple[Floats, Ints]:
    """The distinct positions, and which of them each vertex has. Exporters split vertices at seams."""
    vertices = np.concatenate([part.vertices for part in group])
    columns = np.array(vertices.T, dtype=np.float64, order="C")
    low = columns.min(axis=1, keepdims=True)
    extent = float((columns.max(axis=1, keepdims=True) - low).max())
    if not np.isfinite(extent):
        raise SkidpadError(f"'{group[0].name}' has a vertex whose position is not a number.")
    x, y, z = ((columns - low) * (WELD_STEPS / (extent or 1)) + 0.37).astype(np.int64)  # off any round grid
    keys = x << 42 | y << 21 | z
    order = np.argsort(keys, kind="stable")
    keys = keys.take(order)
    is_new = np.concatenate([[True], keys[1:] != keys[:-1]])
    # The first of each position stands for the rest, in the mesh's own order, where neighbours lie close.
    firsts = order[is_new]
    kept = np.zeros(len(keys), dtype=bool)
    kept[firsts] = True
    number = np.empty(len(keys), dtype=np.int32)
    number[order] = renumbered(kept).take(firsts).take(np.cumsum(is_new) - 1)
    return vertices.compress(kept, axis=0), number
