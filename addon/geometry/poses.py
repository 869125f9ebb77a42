"""Arrays of 4 by 4 transforms, taken apart into what a file can store."""

import numpy as np
from numpy.typing import NDArray

from ..sim.bodies.frames import quaternion_from, without_flips

Floats = NDArray[np.float64]
_TINY = 1e-12


def _unit(vectors: Floats, instead: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.where(lengths > _TINY, vectors / np.maximum(lengths, _TINY), instead)


def rigid(matrices: Floats) -> Floats:
    """Without their scale, shear and mirroring. An object that keeps its shape keeps its place in these."""
    x = _unit(matrices[..., :3, 0], np.eye(3)[0])
    across = _unit(np.cross(x, np.eye(3)[np.abs(x).argmin(axis=-1)]), x)
    z = _unit(np.cross(x, matrices[..., :3, 1]), across)
    result = matrices.copy()
    result[..., :3, :3] = np.stack((x, np.cross(z, x), z), axis=-1)
    return result


def inverted(poses: Floats) -> Floats:
    """Of rigid transforms."""
    result = poses.copy()
    result[..., :3, :3] = poses[..., :3, :3].swapaxes(-1, -2)
    result[..., :3, 3:] = -result[..., :3, :3] @ poses[..., :3, 3:]
    return result


def level(poses: Floats, forward: int) -> Floats:
    """Turned about Z alone, so that the axis numbered `forward` keeps its heading."""
    heading = np.arctan2(poses[:, 1, forward], poses[:, 0, forward]) - forward * np.pi / 2
    result = poses.copy()
    result[:, :3, :3] = np.eye(3)
    result[:, 0, 0] = result[:, 1, 1] = np.cos(heading)
    result[:, 1, 0], result[:, 0, 1] = np.sin(heading), -np.sin(heading)
    return result


def quaternions(poses: Floats) -> Floats:
    """(samples, 4), w first. Each is on the side of the one before, so that a blend takes the short way."""
    turns = quaternion_from(poses[:, :3, :3].swapaxes(1, 2))
    return without_flips(np.concatenate(([[1.0, 0, 0, 0]], turns)))[1:]


def kept_samples(frames: Floats, values: Floats, per_frame: int, tolerance: float, unit: bool) -> slice:
    """One sample if the values are still, whole frames if a blend of those gives the rest, or else all.

    `unit` is for quaternions, whose blend is brought back to unit length.
    """
    if np.abs(values - values[0]).max() <= tolerance:
        return slice(1)
    whole = slice(None, None, per_frame)
    blend = np.stack([np.interp(frames, frames[whole], column[whole]) for column in values.T], axis=1)
    if unit:
        blend = _unit(blend, blend)
    return whole if np.abs(blend - values).max() <= tolerance else slice(None)
