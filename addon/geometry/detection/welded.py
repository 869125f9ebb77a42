"""Finds round things that are not pieces of their own: wheels welded to an axle, or to the body."""

from dataclasses import replace

import numpy as np

from ...sim.polylines import unit
from .arrays import Ints, components, cylindrical, dots
from .discs import Disc, find_discs
from .model import Model
from .pieces import Pieces

MOST_AXLES = 40  # pieces tried, largest first
MOST_CREASED = 400_000  # triangles searched for smooth patches
CREASE = np.cos(np.radians(50))  # the facets of an octagonal tyre meet at 45°


def axle_ends(pieces: Pieces) -> list[Disc]:
    """The two ends of each piece that is shaped like a dumbbell."""
    largest = np.argsort(-pieces.area, kind="stable")[:1000]
    values, vectors = np.linalg.eigh(pieces.spread[largest])
    is_long = (values[:, 0] > 0.6 * values[:, 1]) & (values[:, 2] > 2 * values[:, 1])
    ends: list[Ints] = []
    for piece, axis in zip(largest[is_long][:MOST_AXLES], vectors[is_long, :, 2], strict=False):
        first, last = pieces.vertex_starts[piece : piece + 2]
        radial, along = cylindrical(pieces.points[first:last], pieces.centre[piece], axis)
        outer = radial > 0.7 * radial.max()
        left, right = along[outer & (along < 0)], along[outer & (along > 0)]
        if not len(left) or not len(right) or right.min() - left.max() < 0.6 * radial.max():
            continue
        triangles = np.arange(*pieces.triangle_starts[piece : piece + 2])
        corners = pieces.triangles[triangles] - first
        slack = 0.1 * radial.max()
        side = ((along > right.min() - slack).astype(int) - (along < left.max() + slack))[corners].sum(axis=1)
        is_drum = (outer[corners].all(axis=1) & (np.abs(side) < 3)).any()
        if not is_drum:
            ends += [triangles[side == -3], triangles[side == 3]]
    return [replace(disc, is_axle_end=True) for disc in _discs_among(pieces, ends)]


def whole_parts(model: Model) -> list[Disc]:
    """Parts that are round as a whole though none of their pieces is, such as a tyre of loose segments."""
    parts, firsts, counts = np.unique(model.piece_part, return_index=True, return_counts=True)
    groups = [
        model.pieces.triangles_of(np.arange(first, first + count))
        for part, first, count in zip(parts, firsts, counts, strict=True)
        if count > 2 and len(model.parts[part].triangles) < MOST_CREASED / 4
    ]
    fits = np.cumsum([len(group) for group in groups]) < MOST_CREASED
    return _discs_among(model.pieces, groups[: np.count_nonzero(fits)])


def smooth_patches(pieces: Pieces) -> list[Disc]:
    """Round patches between creases, such as the tread of a wheel that shares vertices with the body."""
    largest = np.argsort(-pieces.area, kind="stable")
    counts = np.diff(pieces.triangle_starts)[largest]
    largest, counts = largest[counts < MOST_CREASED], counts[counts < MOST_CREASED]
    triangles = pieces.triangles_of(largest[np.cumsum(counts) < MOST_CREASED])
    if not len(triangles):
        return []
    corners = pieces.triangles[triangles].astype(np.int64)
    a, b, c = pieces.points[corners.T]
    normals = unit(np.cross(b - a, c - a))
    following = np.roll(corners, 1, axis=1)
    edges = (np.minimum(corners, following) * len(pieces.points) + np.maximum(corners, following)).ravel()
    order = np.argsort(edges, kind="stable")
    shared = np.flatnonzero(np.diff(edges[order]) == 0)
    first, second = order[shared] // 3, order[shared + 1] // 3
    smooth = dots(normals[first], normals[second]) > CREASE
    patch = components(len(triangles), first[smooth], second[smooth])
    kept = np.bincount(patch)[patch] >= 4
    return find_discs(*pieces.regrouped(triangles[kept], patch[kept])) if kept.any() else []


def _discs_among(pieces: Pieces, groups: list[Ints]) -> list[Disc]:
    counts = [len(group) for group in groups]
    if not sum(counts):
        return []
    return find_discs(*pieces.regrouped(np.concatenate(groups), np.repeat(np.arange(len(groups)), counts)))
