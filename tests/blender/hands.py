"""A driver for the tests of live drives and takes."""

import numpy as np
from roads import curve_object

from skidpad import api
from skidpad.scene.bake import latest
from skidpad.scene.takes import stored


def weave(drive, seconds, seed=0):
    """An unsteady hand, at an unsteady frame rate."""
    rng, end = np.random.default_rng(seed), drive.time + seconds
    while drive.time < end - 1e-9:
        if drive.holder:
            drive.set_intent(throttle=0.625, steer=round(np.sin(1.5 * drive.time + seed) * 128) / 512)
        drive.advance(min(rng.uniform(0.002, 0.08), end - drive.time))


def record(root, seconds=4, seed=0, from_frame=None):
    weave(api.begin_drive(root, from_frame), seconds, seed)
    return api.end_drive()[root]


def baked(root):
    bake, index = latest.latest_bake(root)
    return bake.recording.position[:, index], index in bake.strayed


def assert_replays_exactly(root):
    position, strayed = baked(root)
    driven = stored.playing(root).motion["vehicle.position"]
    assert not strayed and np.array_equal(position[: len(driven)], driven)


def ring(radius=40):
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    return curve_object(
        np.column_stack([np.cos(angles) - 1, -np.sin(angles), 0 * angles]) * radius, closed=True
    )
