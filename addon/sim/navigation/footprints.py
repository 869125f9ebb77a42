"""Vehicles and props as agents see them: upright boxes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..bodies.frames import axes_from
from ..records import Floats, assign, table
from .records import GLANCE, TICK, Footprint

CRAWL = 0.7  # m/s; agents go around what is slower
PARKED = 0.2  # m; what moves less than this in all is part of the mesh


def footprints_of(poses: Floats, low: Floats, high: Floats, yields: Sequence[bool] = ()) -> Any:
    """`poses` are (glances, bodies, 7). Each body fills a box in its own space.

    The vehicles come first, and `yields` says of each whether its driver stops for agents.
    """
    centres, sizes = (low + high) / 2, high - low
    axes = axes_from(poses[..., 3:].reshape(-1, 4)).reshape(*poses.shape[:2], 3, 3)
    middle = poses[..., :3] + np.einsum("bi,gbij->gbj", centres, axes)
    halves = axes * sizes[:, :, None] / 2
    longest = np.hypot(halves[..., 0], halves[..., 1]).argmax(axis=2)
    along = np.take_along_axis(halves, longest[..., None, None], axis=2)[:, :, 0]
    angle, up = np.arctan2(along[..., 1], along[..., 0]), np.abs(halves[..., 2]).sum(axis=2)
    cos, sin, boxes = np.cos(angle)[..., None], np.sin(angle)[..., None], table(Footprint, poses.shape[:2])
    moves = np.diff(middle, axis=0, append=middle[-1:])
    assign(
        boxes,
        x=middle[..., 0],
        y=middle[..., 1],
        cos=cos[..., 0],
        sin=sin[..., 0],
        half_x=np.abs(halves[..., 0] * cos + halves[..., 1] * sin).sum(axis=2),
        half_y=np.abs(halves[..., 1] * cos - halves[..., 0] * sin).sum(axis=2),
        low=middle[..., 2] - up,
        high=middle[..., 2] + up,
        stands=np.linalg.norm(moves, axis=2) < CRAWL * GLANCE * TICK,
    )
    assign(boxes[:, : len(yields)], drives=True, yields=yields)
    return boxes


def are_parked(boxes: Any) -> Any:
    spreads = [np.ptp(boxes[name], axis=0) for name in ("x", "y", "half_x", "half_y", "high")]
    return np.max(spreads, axis=0) < PARKED


def fences(boxes: Any, step: float) -> Floats:
    """Triangles around each of a row of footprints, too high to step onto."""
    u, v = np.outer(boxes["half_x"], (-1, 1, 1, -1)), np.outer(boxes["half_y"], (-1, -1, 1, 1))
    each = boxes[:, None]
    x, y = each["x"] + u * each["cos"] - v * each["sin"], each["y"] + u * each["sin"] + v * each["cos"]
    top = np.maximum(each["high"], each["low"] + step + 0.1)
    low, high = (np.stack([x, y, z + 0 * x], axis=2) for z in (each["low"], top))
    low_next, high_next = np.roll(low, 1, axis=1), np.roll(high, 1, axis=1)
    return np.stack([low, low_next, high_next, low, high_next, high], axis=2).reshape(-1, 3, 3)


def first_hits(steps: Any, boxes: Any, radius: float, height: float) -> list[tuple[int, int, float]]:
    """The agent, the body and the time, for each agent that a moving body runs into.

    Traffic that stands counts too, since it may have stopped for a plan that had it elsewhere.
    """
    feet = steps["position"][::GLANCE]
    hits: dict[int, tuple[int, int, float]] = {}
    for body in np.flatnonzero(~boxes["stands"].all(axis=0)).tolist():
        box = boxes[: len(feet), body, None]
        x, y, z = feet[..., 0] - box["x"], feet[..., 1] - box["y"], feet[..., 2]
        hit = np.abs(x * box["cos"] + y * box["sin"]) < box["half_x"] + radius / 2
        hit &= np.abs(y * box["cos"] - x * box["sin"]) < box["half_y"] + radius / 2
        hit &= (box["yields"] | ~box["stands"]) & (box["low"] < z + height) & (box["high"] > z)
        for agent in np.flatnonzero(hit.any(axis=0)).tolist():
            hits.setdefault(agent, (agent, body, float(hit[:, agent].argmax() * GLANCE * TICK)))
    return list(hits.values())
