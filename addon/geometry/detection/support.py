"""Judges whether a model could really stand on some wheels."""

import numpy as np

from .arrays import Floats, Ints, spans
from .discs import Disc
from .pieces import Pieces

MOST_PIECES = 1000  # the largest stand for the whole
SAMPLES = 5000
UPRIGHT = 0.08  # most models arrive with Z up, which settles a tie


class Support:
    """Weighted points over the model's surface, to try many stances quickly."""

    def __init__(self, pieces: Pieces, discs: list[Disc]) -> None:
        largest = np.argsort(-pieces.area, kind="stable")[: min(MOST_PIECES, np.count_nonzero(pieces.area))]
        area, self.centre = pieces.area[largest], pieces.centre[largest]
        self.spread = pieces.spread[largest].reshape(-1, 9)
        self.detail = np.diff(pieces.triangle_starts)[largest] / len(pieces.triangles)
        # A floor must not take all the points, so the very largest pieces get fewer than their share.
        share = np.sqrt(np.minimum(area, 100 * area[min(5, len(area) - 1)]))
        self.counts = 2 + (SAMPLES * share / share.sum()).astype(int)
        self.begins = np.cumsum(self.counts) - self.counts
        self.points = pieces.scatter_each(largest, self.counts).T
        self.weight = area / self.counts
        size = pieces.size()[largest]
        # A plain cube says nothing of which way is up, and Blender's own is often left through the floor.
        least = np.linalg.eigvalsh(pieces.spread[largest])[:, 0]
        self.weight[(np.diff(pieces.triangle_starts)[largest] <= 24) & (3.003 * least > size**2)] = 0
        self.is_flat = np.array([disc.width < 0.01 * disc.radius for disc in discs])
        self.in_disc = np.array(
            [
                (np.linalg.norm(self.centre - disc.centre, axis=1) < 0.5 * disc.radius + disc.width / 2)
                & (size < 1.1 * np.hypot(disc.radius, disc.width / 2))
                for disc in discs
            ]
        )

    def plausibility(self, used: Ints, frame: Floats, origin: Floats, half: Floats, radius: float) -> float:
        """About 1 for a real stance, towards 0 for others. `half` is half the wheels' footprint."""
        x, y, z = frame @ (self.centre - origin).T
        outer = (frame[:, :, None] * frame[:, None]).reshape(3, 9)
        dx, dy, dz = np.sqrt(3 * np.maximum(outer @ self.spread.T, 0))  # as if each were a box
        sides, _, heights = frame @ self.points - (frame @ origin)[:, None]
        top, (left, right) = np.maximum.reduceat(heights, self.begins), spans(sides, self.begins)
        reach = max(half[0], 0.4 * half[1])
        is_floor = (top > -1.2 * radius) & (top < 0.5 * radius) & (z < 0.2 * radius)
        is_floor &= right - left > 2.3 * half[0]
        near = (np.abs(x) < 1.3 * reach) & (np.abs(y) < 2 * half[1] + dy) & (np.abs(z) < 4 * half.max() + dz)
        near &= ~is_floor & (dx < 3 * reach)
        weight = self.weight * (near & ~self.in_disc[used].any(axis=0))
        area = weight * self.counts
        total = area.sum()
        # Two or three discs line up by chance in any detailed model, so they must carry a fair part of it.
        share = np.interp(self.detail @ near, (0.03, 0.2), (0, 1)) if len(used) < 4 else 1
        if self.is_flat[used].all():  # the caps of guns, pipes and bolts
            share = np.interp(self.detail @ near, (0.4, 0.7), (0, 1))
        if total < 0.02 * half[0] * half[1]:
            return float(0.15 + 0.01 * frame[2, 2]) * (self.detail @ near > 0.5)

        allowed = np.where(np.abs(x) - dx > 0.3 * half[0], 1.0, 0.1) * radius  # a belt runs under its wheels
        beneath = np.repeat(weight, self.counts) @ (heights < -np.repeat(allowed, self.counts)) / total
        aside, ahead, height = np.array([x, y, z]) @ area / total
        half_width, half_length = np.sqrt(np.array([3 * x**2 + dx**2, 3 * y**2 + dy**2]) @ area / total)
        spanning = area * (np.abs(x) < dx + 0.3 * half[0])
        off_centre = abs(spanning @ x) / max(spanning.sum(), 1e-9 * total) / max(half[0], 0.3 * half[1])
        factors = (
            np.exp(-14 * beneath),
            np.interp(height / radius, (0, 1, 2), (0.4, 0.75, 1)),  # bodies ride above their hubs
            np.interp(height / half[1], (1.3, 3), (1, 0.1)),  # and do not topple
            np.interp(abs(aside) / half[0], (0.4, 1.2), (1, 0.05)),
            np.interp(abs(ahead) / half[1], (0.3, 0.9), (1, 0.1)),
            np.interp(half[1] / half_length, (0.2, 0.65), (0.05, 1)),  # the wheels are near the corners
            np.interp(reach / max(half_width, 1e-9 * radius), (0.3, 0.75), (0.1, 1)),
            np.interp(radius / max(half_width, half[0]), (0.05, 0.14), (0.05, 1)),  # and no mere knobs
            np.interp(half[0] / half[1], (1.1, 2), (1, 0.1)),
            np.interp(spanning.sum() / np.prod(2 * half), (0, 0.3), (0.3, 1)),  # a body joins left to right
            np.interp(off_centre, (0.12, 0.4), (1, 0.4)),
            1 + UPRIGHT * frame[2, 2],
        )
        return float(share * np.prod(factors))
