"""Coloured line segments and labels, and the few shapes that the preview is drawn with."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from ...sim.polylines import lengths

Colour = tuple[float, float, float, float]

WHITE = (1.0, 1.0, 1.0, 0.9)
CYAN = (0.1, 0.85, 1.0, 1.0)
GREEN = (0.15, 1.0, 0.2, 1.0)
RED = (1.0, 0.25, 0.2, 1.0)
ORANGE = (1.0, 0.5, 0.05, 1.0)
VIOLET = (0.85, 0.35, 1.0, 1.0)
YELLOW = (1.0, 0.9, 0.15, 1.0)
_RAMP = np.array([(0.2, 0.25, 1.0, 1), (0.0, 0.7, 0.9, 1), (0.15, 0.85, 0.3, 1), (1.0, 0.92, 0.1, 1)])
_TURNS = np.radians(np.arange(0, 361, 15).repeat(2)[1:-1])
_RING = np.column_stack([np.cos(_TURNS), np.sin(_TURNS), np.zeros(len(_TURNS))])
KINK = np.radians(2.5)  # the most that a line turns at a vertex that is left out


class Pen(NamedTuple):
    """Pens draw in their own order."""

    in_front: bool
    order: int
    width: float  # pixels


RIBBON, THIN, BOLD, MARKER = Pen(False, 0, 8), Pen(False, 1, 1.2), Pen(False, 2, 4), Pen(True, 0, 2)


class Label(NamedTuple):
    position: Any
    text: str
    colour: Colour


class Strokes:
    def __init__(self) -> None:
        # For each pen, pairs of arrays: the two ends of each segment (2n, 3), and their colours (2n, 4).
        self.segments: dict[Pen, list[tuple[np.ndarray, np.ndarray]]] = defaultdict(list)
        self.labels: list[Label] = []

    def add(self, pen: Pen, ends: Any, colours: Any) -> None:
        ends = np.asarray(ends, np.float32).reshape(-1, 3)
        if len(ends):
            self.segments[pen].append((ends, np.broadcast_to(np.float32(colours), (len(ends), 4))))

    def line(self, pen: Pen, points: np.ndarray, colours: Any) -> None:
        """Through the points, in one colour or with one for each."""
        rows = np.arange(len(points)).repeat(2)[1:-1]
        self.add(pen, points[rows], colours[rows] if np.ndim(colours) == 2 else colours)

    def pin(self, point: Any, radius: float, height: float, colour: Colour, text: str) -> None:
        self.add(MARKER, pin(point, radius, height), colour)
        self.labels.append(Label(np.add(point, (0, 0, height)), text, colour))


def pin(point: Any, radius: float, height: float) -> np.ndarray:
    """The segments of a ring on the ground and a post in its middle."""
    return np.concatenate([radius * _RING, [(0, 0, 0), (0, 0, height)]]) + point


def speed_colours(shares: np.ndarray) -> np.ndarray:
    stops = np.linspace(0, 1, len(_RAMP))
    return np.stack([np.interp(shares, stops, channel) for channel in _RAMP.T], axis=1)


def telling(points: np.ndarray, shades: Any = 0.0) -> np.ndarray:
    """The rows that give a line its shape and its `shades`, which run from 0 to 1. A straight needs few."""
    steps = np.diff(points, axis=0)
    sizes = lengths(steps)
    turns = lengths(np.diff(steps / np.maximum(sizes, 1e-3)[:, None], axis=0))
    changes = np.abs(np.diff(np.broadcast_to(shades, len(points))))
    need = np.cumsum(turns / KINK + sizes[1:] / 10 + 30 * (changes[1:] + changes[:-1]))
    return np.concatenate([[0], 1 + np.flatnonzero(np.diff(np.floor(need), prepend=0)), [len(points) - 1]])
