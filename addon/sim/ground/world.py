"""The ground as the simulator takes it: indexed meshes, placed in the world with their surfaces."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import fields
from ..bodies.frames import axes_from
from ..errors import SkidpadError
from ..polylines import unit
from ..records import Floats, assign, dtype_of, row, table
from . import index
from .pools import pooled
from .query import GroundArrays, Piece
from .rays import cast_rays
from .settings import Surface


class TriangleMesh:
    """Triangles with their index. Building it is the slow part, so keep it while the geometry is the same."""

    def __init__(
        self,
        vertices: ArrayLike,
        triangles: ArrayLike,
        slots: ArrayLike | None = None,
        like: "TriangleMesh | None" = None,
    ) -> None:
        """`like` is this mesh before some of its vertices moved, which makes indexing quicker."""
        self.vertices = np.array(vertices, np.float32, order="C").reshape(-1, 3)
        corners = np.require(triangles, np.int32, ["C", "W"]).reshape(-1, 3)
        if not np.isfinite(self.vertices).all():
            raise SkidpadError("a ground vertex is not at a finite position")
        if len(corners) and not 0 <= corners.min() <= corners.max() < len(self.vertices):
            raise SkidpadError("a ground triangle refers to a vertex that does not exist")
        if slots is not None and np.shape(slots) != (len(corners),):
            raise SkidpadError("slots must hold one number for each ground triangle")
        guess = like._order if like and len(like._order) == len(corners) else None
        self.nodes, self.triangles, order = index.build(self.vertices, corners, guess)
        self._order: index.Indices = order
        self.slots = np.zeros(len(order), np.uint16) if slots is None else np.asarray(slots, np.uint16)[order]


@dataclass
class Motion:
    """Poses at rising times, which something follows whatever is in its way."""

    times: ArrayLike  # s
    positions: ArrayLike  # (times, 3) m
    orientations: ArrayLike  # (times, 4) quaternions, w first
    held: ArrayLike = True  # or one for each time: a prop that is not held moves freely


@dataclass
class Placement:
    mesh: TriangleMesh
    matrix: ArrayLike = field(default_factory=lambda: np.eye(4))  # the mesh's space to world metres
    surfaces: Sequence[Surface] = field(default_factory=lambda: [Surface()])  # one for each slot
    # Layers of (a weight from 0 to 1 for each vertex, surface); a later one covers an earlier one.
    paint: Sequence[tuple[ArrayLike, Surface]] = ()
    name: str = "the ground"
    # With a motion, `matrix` places the mesh in the space that moves, and not in the world.
    motion: Motion | None = None
    group: int = 0  # of collisions, if it moves


class Hit(NamedTuple):
    distance: float
    point: Floats
    normal: Floats  # out of the front face, whichever side was hit
    name: str


class Ground:
    def __init__(self, placements: Sequence[Placement] = ()) -> None:
        self.placements = [placement for placement in placements if len(placement.mesh.triangles)]
        meshes = {mesh: number for number, mesh in enumerate(dict.fromkeys(p.mesh for p in self.placements))}
        pools, offsets = pooled(list(meshes) or [TriangleMesh([], [])])
        starts = offsets[[meshes[placement.mesh] for placement in self.placements]]
        matrices = np.array([placement.matrix for placement in self.placements], np.float64).reshape(-1, 4, 4)
        self.movers = [number for number, each in enumerate(self.placements) if each.motion is not None]
        for number in self.movers:
            matrices[number] = _first_pose(self.placements[number]) @ matrices[number]
        for number in np.flatnonzero(~np.isfinite(matrices).all(axis=(1, 2))):
            raise SkidpadError(f"{self.placements[number].name}: its transform is not finite")

        pieces = table(Piece, len(matrices))
        assign(
            pieces,
            axes=matrices[:, :3, :3].transpose(0, 2, 1),
            origin=matrices[:, :3, 3],
            mirrored=np.linalg.det(matrices[:, :3, :3]) < 0,
            number=np.arange(len(matrices)),
            first_node=starts[:, 0],
            first_vertex=starts[:, 1],
            first_triangle=starts[:, 2],
        )
        surfaces, paint = self._surfaces(pieces)
        piece_nodes, order = _tree_of_pieces(pools[0][starts[:, 0]], matrices)
        self.arrays = GroundArrays(piece_nodes, pieces[order], *pools, surfaces, paint)

    def standing(self) -> GroundArrays:
        """The arrays without what moves. `arrays` and `raycast` have that where it starts."""
        if not self.movers:
            return self.arrays
        pieces = self.arrays.pieces.copy()
        pieces["skipped"] = np.isin(pieces["number"], self.movers)
        return self.arrays._replace(pieces=pieces)

    def name_of(self, piece: int) -> str:
        return self.placements[self.arrays.pieces["number"][piece]].name if piece >= 0 else "the floor"

    def raycast(self, origin: ArrayLike, direction: ArrayLike, distance: float = 1e6) -> Hit | None:
        """The nearest triangle along a ray, from either side."""
        start, along = np.asarray(origin, np.float64), np.asarray(direction, np.float64)
        along = along / np.linalg.norm(along)
        hit = cast_rays(self.arrays, np.array([[*start, *along, distance, 0.0]]))[0]
        if np.isinf(hit[0]):
            return None
        return Hit(float(hit[0]), start + along * hit[0], hit[1:4], self.name_of(int(hit[5])))

    def _surfaces(self, pieces: Any) -> tuple[Any, NDArray[np.float32]]:
        surfaces: list[tuple[Any, ...]] = []
        paints = [np.zeros((0, 3), np.float32)]
        painted = 0
        # Instances share their lists, which are then stored once.
        known: dict[tuple[int, int], tuple[int, int, int]] = {}
        entries = []
        for placement in self.placements:
            key = id(placement.surfaces), id(placement.paint)
            if key not in known:
                slots = placement.surfaces or [Surface()]
                known[key] = len(surfaces), len(slots) - 1, painted if placement.paint else -1
                surfaces += [row(Surface, fields.checked(surface, placement.name)) for surface in slots]
                if placement.paint:
                    paints.append(_flattened_paint(placement))
                    painted += len(paints[-1])
            entries.append(known[key])
        pieces["first_surface"], pieces["last_slot"], pieces["first_paint"] = np.reshape(entries, (-1, 3)).T
        return np.array(surfaces, dtype_of(Surface)), np.concatenate(paints)


def _first_pose(placement: Any) -> Floats:
    motion, matrix = placement.motion, np.eye(4)
    if np.shape(motion.positions)[1:] != (3,) or np.shape(motion.orientations)[1:] != (4,):
        raise SkidpadError(f"{placement.name}: its motion needs a position and a quaternion for each time")
    matrix[:3, :3], matrix[:3, 3] = axes_from(unit(motion.orientations[0])).T, motion.positions[0]
    return matrix


def _tree_of_pieces(roots: Any, matrices: Floats) -> tuple[Any, index.Indices]:
    """Indexes the pieces' world bounds, each as a flat triangle from its low corner to its high one."""
    low, high = roots["low"].astype(np.float64), roots["high"].astype(np.float64)
    centre = np.einsum("nij,nj->ni", matrices[:, :3, :3], (low + high) / 2) + matrices[:, :3, 3]
    half = np.einsum("nij,nj->ni", np.abs(matrices[:, :3, :3]), (high - low) / 2)
    half += 1e-6 * (np.abs(centre) + half)  # covers rounding to 32 bits
    corners = np.stack([centre - half, centre, centre + half], axis=1).astype(np.float32).reshape(-1, 3)
    nodes, _, order = index.build(corners, np.arange(len(corners), dtype=np.int32).reshape(-1, 3))
    return nodes, order


def _flattened_paint(placement: Placement) -> NDArray[np.float32]:
    total = np.zeros((3, len(placement.mesh.vertices)), np.float32)
    for weights, layer in placement.paint:
        cover = np.clip(np.nan_to_num(np.asarray(weights, np.float32)), 0, 1)
        if cover.shape != total.shape[1:]:
            raise SkidpadError(f"{placement.name}: paint must hold one weight for each vertex")
        values = np.array([1, *row(Surface, fields.checked(layer, placement.name))], np.float32)
        total += cover * (values[:, None] - total)
    return np.ascontiguousarray(total.T)
