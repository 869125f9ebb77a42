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
        welds = [_welded(parts[index]) for index in solid]
        starts = np.cumsum([0] + [len(points) for points, _ in welds]).tolist()
        numbers = {index: weld[1] + start for index, weld, start in zip(solid, welds, starts, strict=False)}
        points = np.concatenate([points for points, _ in welds]) - self.origin
        triangles = np.concatenate([numbers[index].take(parts[index].triangles) for index in solid])

        root = components(len(points), np.tile(triangles[:, 0], 2), triangles[:, 1:].T.ravel())
        has_faces = np.zeros(len(points), dtype=bool)
        has_faces[root.take(triangles[:, 0])] = True
        piece = renumbered(has_faces).take(root)
        order = np.argsort(piece, kind="stable")[np.count_nonzero(piece < 0) :]
        place = np.full(len(points), -1, dtype=np.int32)
        place[order] = np.arange(len(order))
        self.triangle_source = np.argsort(piece.take(triangles[:, 0]), kind="stable")
        self.pieces = Pieces.measure(
            points.take(order, axis=0), place.take(triangles.take(self.triangle_source, axis=0)), piece[order]
        )
        if not self.pieces.area.any():
            raise SkidpadError(f"The faces of '{parts[solid[0]].name}' have no size. Check its scale.")
        self.piece_part = np.take(solid, np.searchsorted(starts, np.flatnonzero(has_faces), side="right") - 1)
        self.part_triangle_starts = np.cumsum([0] + [len(part.triangles) for part in parts])
        self._places = {index: place.take(number) for index, number in numbers.items()}  # -1: on no face

    def selection(self, vertices: Ints) -> Selection:
        """The parts' own vertices that were welded into these."""
        chosen = np.zeros(len(self.pieces.points) + 1, dtype=bool)
        chosen[vertices] = True
        selection: Selection = {}
        for index in np.unique(self.piece_part[self.pieces.owning(vertices)]).tolist():
            places = self._places[index]
            inside = chosen.take(places)
            whole = (inside | (places < 0)).all()
            selection[index] = None if whole else np.flatnonzero(inside).astype(np.int32)
        return selection

    def named(self, pattern: str, chosen: Ints) -> Mask:
        """Which of the chosen pieces are in a part whose name, as lower-case words, matches."""
        indices, inverse = np.unique(self.piece_part[chosen], return_inverse=True)
        matches = [bool(re.search(pattern, words(self.parts[index].name))) for index in indices]
        return np.array(matches, dtype=bool)[inverse]


def words(name: str) -> str:
    """'Car_FrontLeft.001' becomes 'car front left'."""
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)).lower()


def _welded(part: Part) -> tuple[Floats, Ints]:
    """A part's distinct positions, and which of them each vertex has. Exporters split vertices at seams."""
    columns = np.array(part.vertices.T, dtype=np.float64, order="C")
    low = columns.min(axis=1, keepdims=True)
    extent = float((columns.max(axis=1, keepdims=True) - low).max())
    if not np.isfinite(extent):
        raise SkidpadError(f"'{part.name}' has a vertex whose position is not a number.")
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
    return part.vertices.compress(kept, axis=0), number
