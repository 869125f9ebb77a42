"""Tells scatter, domes and light cards from real ground by their form. Matrices map to world metres."""

import numpy as np

from ..arrays import transformed
from .shapes import Shape

SCATTER_COUNT = 200  # an object with fewer instances has no scatter
_SCATTER_KIND_COUNT = 30  # nor is a mesh that it instances less often than this part of it
_TINY, _SMALL = 0.15, 1.0  # m
_TILE_WIDTH = 0.45  # m
_NEIGHBOURS, _PROBES = 24, 32
_DOME_WIDTH = 20.0  # m
_CARD_TRIANGLES = 2048


def is_scatter(shape: Shape, matrices: np.ndarray) -> bool:
    """Grass, gravel and thickets: small or overlapping things strewn over an area.

    Barriers, cones and tyre walls stand in lines, boulders and houses are large and massive, and paving
    or terrain tiles have a top to drive on.
    """
    if len(matrices) < _SCATTER_KIND_COUNT:
        return False
    probes = matrices[np.linspace(0, len(matrices) - 1, _PROBES).astype(int), :3]
    extent = shape.bounds[1] - shape.bounds[0]
    size = np.median((np.linalg.norm(probes[:, :, :3], axis=1) * extent).max(axis=1))
    if size < _TINY:
        return True
    width = np.median((np.abs(probes[:, :2, :3]) @ extent).min(axis=1))
    corners = (shape.vertices[shape.triangles] - shape.bounds.mean(axis=0)).transpose(1, 0, 2)
    areas = np.cross(corners[1] - corners[0], corners[2] - corners[0]) / 2
    if width >= _TILE_WIDTH and _has_top(areas, extent, probes[0, :, :3]):
        return False
    if size >= _SMALL and abs((areas * corners[0]).sum() / 3) > 0.3 * extent.prod():  # its volume
        return False
    roundness, area_each = _spread(matrices[:, :2, 3], probes[:, :2, 3])
    return bool(roundness > 0.55 and (size < _SMALL or width**2 > area_each))


def _has_top(areas: np.ndarray, extent: np.ndarray, linear: np.ndarray) -> bool:
    """Whether gentle slopes cover most of the shape's own bounding box, seen from above."""
    up = int(np.abs(linear[2] / np.linalg.norm(linear, axis=0).clip(1e-12)).argmax())
    gentle = areas[np.abs(areas[:, up]) > 0.8 * np.linalg.norm(areas, axis=1), up]
    footprint = np.delete(extent, up).prod()
    return bool(max(gentle[gentle > 0].sum(), -gentle[gentle < 0].sum()) > 0.7 * footprint > 0)


def _spread(spots: np.ndarray, probes: np.ndarray) -> tuple[float, float]:
    """How round the typical neighbourhood is (0 is a line, 1 a disc), and the area that a spot has in it."""
    cells = np.unique(np.round(spots[:, 0], 2) + 1j * np.round(spots[:, 1], 2))  # a stack counts once
    if len(cells) <= _NEIGHBOURS:
        return 0.0, np.inf
    roundness, areas = [], []
    for x, y in probes:
        distances = (cells.real - x) ** 2 + (cells.imag - y) ** 2
        nearest = np.argpartition(distances, _NEIGHBOURS)[:_NEIGHBOURS]
        short, long = np.linalg.eigvalsh(np.cov(cells[nearest].real, cells[nearest].imag))
        roundness.append(np.sqrt(max(short, 0) / long))
        areas.append(np.pi * distances[nearest].max() / _NEIGHBOURS)
    return float(np.median(roundness)), float(np.median(areas))


def may_be_dome(shape: Shape, scales: list[float]) -> bool:
    """A quick first test: it is large in every direction."""
    sides = [scale * (high - low) for scale, low, high in zip(scales, *shape.bounds.tolist(), strict=True)]
    return max(sides) >= _DOME_WIDTH and min(sides) > 0.15 * max(sides)


def is_dome(shape: Shape, matrix: np.ndarray, glowing: bool, viewpoints: np.ndarray) -> bool:
    """A ball or a cap of one, or a glowing box, with a viewpoint inside it."""
    points = transformed(shape.vertices[:: 1 + len(shape.vertices) // 4000], matrix)
    low, high = points.min(axis=0), points.max(axis=0)
    middle, half = (low + high) / 2, np.maximum(high - low, 1e-6) / 2
    points, eyes = (points - middle) / half, (viewpoints - middle) / half
    eyes = eyes[(np.abs(eyes) < 1 + np.array([0, 0, 0.2]) * (eyes < 0)).all(axis=1)]
    if not len(eyes):
        return False
    if len(shape.triangles) <= 12:
        return glowing
    # The vertices above any floor must lie on an ellipsoid, a·p² + b·p = 1, and close it overhead.
    shell = points[points[:, 2] > -0.8]
    if len(shell) < 6:
        return False
    terms = np.hstack([shell**2, shell])
    fit, _, rank, _ = np.linalg.lstsq(terms, np.ones(len(shell)), rcond=1e-3)
    roofed = (np.hypot(*shell[shell[:, 2] > 0.8, :2].T) < 0.6).any()
    if rank < 6 or not roofed or fit[:3].min() < 0.05 or np.abs(terms @ fit - 1).max() > 0.1:
        return False
    return bool((np.hstack([eyes**2, eyes]) @ fit < 0.9).any())


def is_card(shape: Shape, matrix: np.ndarray, viewpoints: np.ndarray) -> bool:
    """Whether a glowing shape is a thin panel, other than a floor or a ramp."""
    if len(shape.triangles) > _CARD_TRIANGLES:
        return False
    points = transformed(shape.vertices, matrix)
    variances, axes = np.linalg.eigh(np.cov(points.T))
    if variances[0] > 0.01 * variances[1]:
        return False
    return bool(abs(axes[2, 0]) < 0.85 or points[:, 2].min() > viewpoints[:, 2].max() + 0.25)
