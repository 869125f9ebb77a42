"""A mesh sorted into pieces, with the moments of each piece's surface."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints, runs

CHUNK = 16384  # triangles at a time, so that the temporaries stay in the processor's cache
EVEN_STEPS = (0.7548776662, 0.5698402910)  # their multiples fill a square without clumps
PRODUCTS = [(0, 0), (0, 1), (0, 2), (1, 1), (1, 2), (2, 2)]
SYMMETRIC = np.array([[0, 1, 2], [1, 3, 4], [2, 4, 5]])


@dataclass
class Pieces:
    """Vertices and triangles are both in the order of their pieces."""

    points: Floats  # (n, 3)
    triangles: Ints  # (m, 3)
    vertex_starts: Ints  # (pieces + 1,)
    triangle_starts: Ints  # (pieces + 1,)
    triangle_area: Floats
    area: Floats
    centre: Floats
    spread: Floats  # (pieces, 3, 3): covariance of the surface, which no change of tessellation alters
    facing: Floats  # (pieces, 3, 3): the same of its normals

    @classmethod
    def measure(cls, points: Floats, triangles: Ints, vertex_piece: Ints) -> "Pieces":
        triangle_piece = vertex_piece.take(triangles[:, 0])
        numbers = np.arange(vertex_piece[-1] + 2, dtype=vertex_piece.dtype)
        sums = np.zeros((16, len(numbers) - 1))
        triangle_area = np.empty(len(triangles))
        for start in range(0, len(triangles), CHUNK):
            chunk = slice(start, start + CHUNK)
            moments = _triangle_moments(points, triangles[chunk])
            triangle_area[chunk] = moments[0]
            begins = np.flatnonzero(np.diff(triangle_piece[chunk], prepend=-1))
            sums[:, triangle_piece[chunk][begins]] += np.add.reduceat(moments, begins, axis=1)
        vertex_starts = np.searchsorted(vertex_piece, numbers)
        area = sums[0]
        means = (sums / np.maximum(area, 1e-300)).T
        centre = np.where(area[:, None] > 0, means[:, 1:4], points[vertex_starts[:-1]])
        spread = means[:, 4 + SYMMETRIC] - means[:, 1:4, None] * means[:, None, 1:4]
        triangle_starts = np.searchsorted(triangle_piece, numbers)
        facing = means[:, 10 + SYMMETRIC]
        return cls(
            points, triangles, vertex_starts, triangle_starts, triangle_area, area, centre, spread, facing
        )

    def regrouped(self, triangles: Ints, labels: Ints) -> tuple["Pieces", Ints]:
        """Some triangles as new pieces, one a label, and the index here of each new vertex."""
        order = np.argsort(labels, kind="stable")
        number = np.cumsum(np.diff(labels[order], prepend=labels[order[0]]) > 0)
        keys = number[:, None] * len(self.points) + self.triangles[triangles[order]]
        distinct, corners = np.unique(keys.ravel(), return_inverse=True)
        piece, source = np.divmod(distinct, len(self.points))
        return Pieces.measure(self.points[source], corners.reshape(-1, 3), piece), source

    def vertices_of(self, chosen: Ints) -> Ints:
        return runs(self.vertex_starts, chosen)[0]

    def triangles_of(self, chosen: Ints) -> Ints:
        return runs(self.triangle_starts, chosen)[0]

    def owning(self, vertices: Ints) -> Ints:
        """The pieces that these vertices belong to, each once."""
        return np.unique(np.searchsorted(self.vertex_starts, vertices, side="right") - 1)

    def size(self) -> Floats:
        """Each piece's root-mean-square distance from its centre."""
        return np.sqrt(np.maximum(np.einsum("kii->k", self.spread), 0))

    def scatter(self, chosen: Ints, count: int) -> tuple[Floats, Ints]:
        """Points spread evenly over the chosen pieces, the same at every call, and the triangle of each."""
        triangles = self.triangles_of(chosen)
        total = np.cumsum(self.triangle_area[triangles])
        picked = triangles[np.searchsorted(total, (np.arange(count) + 0.5) / count * total[-1])]
        return self._points_on(picked), picked

    def scatter_each(self, chosen: Ints, counts: Ints) -> Floats:
        """So many points spread evenly over each chosen piece."""
        triangles, begins = runs(self.triangle_starts, chosen)
        sizes = np.diff(begins, append=len(triangles))
        total = np.cumsum(self.triangle_area[triangles] / np.repeat(self.area[chosen], sizes))
        steps = np.cumsum(np.repeat(1 / counts, counts)) - np.repeat(0.5 / counts, counts)
        return self._points_on(triangles[np.searchsorted(total, steps)])

    def _points_on(self, triangles: Ints) -> Floats:
        weights = np.outer(np.arange(len(triangles)) + 0.5, EVEN_STEPS) % 1
        weights = np.where(weights.sum(axis=1, keepdims=True) > 1, 1 - weights, weights)
        a, b, c = self.points[self.triangles[triangles].T]
        return a + weights[:, :1] * (b - a) + weights[:, 1:] * (c - a)


def _triangle_moments(points: Floats, triangles: Ints) -> Floats:
    """Rows: area, then integrals of position (3), of its products (6) and of the normal's products (6)."""
    a, b, c = (np.ascontiguousarray(points.take(corner, axis=0).T) for corner in triangles.T)
    u, v, middle = b - a, c - a, (a + b + c) / 3
    normal = [u[j] * v[k] - u[k] * v[j] for j, k in ((1, 2), (2, 0), (0, 1))]
    moments = np.empty((16, len(triangles)))
    area = moments[0] = np.sqrt(normal[0] ** 2 + normal[1] ** 2 + normal[2] ** 2) / 2
    moments[1:4] = middle * area
    # A triangle's covariance is (u uᵀ + v vᵀ) / 18 - (u vᵀ + v uᵀ) / 36.
    p, q = (2 * u - v) * (area / 36), (2 * v - u) * (area / 36)
    scale = 0.25 / np.maximum(area, 1e-300)
    for row, (i, j) in enumerate(PRODUCTS):
        moments[4 + row] = moments[1 + i] * middle[j] + p[i] * u[j] + q[i] * v[j]
        moments[10 + row] = normal[i] * normal[j] * scale
    return moments
