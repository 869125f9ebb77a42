"""Marks and puffs of made-up trails, over a tilted plane."""

from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from skidpad.geometry.effects.marks import marks
from skidpad.geometry.effects.puffs import puffs
from skidpad.geometry.effects.settings import DustSettings, MarkSettings
from skidpad.geometry.effects.trails import Trail

UP, ALONG, ACROSS = np.array([(0, 0.6, 0.8), (0, 0.8, -0.6), (1, 0, 0)])


def plane(rays):
    return rays[:, :3] @ UP / -(rays[:, 3:6] @ UP), np.tile(UP, (len(rays), 1))


def wandering(seed, count):
    """A tyre that stops, turns back, hops and is recovered, on patchy ground."""
    random = np.random.default_rng(seed)
    steps = random.normal(size=(count, 2)) * (random.random((count, 1)) < 0.7)
    soft, frames = (random.random(count) < 0.3) * 1.0, np.arange(1.0, count + 1)
    return Trail(
        radius=0.3,
        width=0.2,
        sharing=1,
        frames=frames,
        times=frames / 24,
        touching=random.random(count) < 0.85,
        jumped=random.random(count) < 0.05,
        point=np.cumsum(steps, axis=0) @ [ALONG, ACROSS],
        normal=np.tile(UP, (count, 1)),
        forward=np.tile(ALONG, (count, 1)),
        slip=random.exponential(2, count),
        slide_speed=random.exponential(6, count),
        tread_speed=random.normal(0, 10, count),
        pressure=np.ones(count),
        soft=soft,
        abrasive=1 - soft,
    )


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.integers(2, 60))
def test_any_trail_gives_marks_of_its_width_on_the_ground_and_finite_puffs(seed, count):
    trail = wandering(seed, count)
    made = marks([trail], MarkSettings(), plane)
    heights = made.vertices @ UP
    assert ((heights > 0.00499) & (heights < 0.00751)).all()
    assert np.allclose(np.linalg.norm(made.vertices[:, 0] - made.vertices[:, 1], axis=1), 0.2)
    assert ((made.born >= 1) & (made.born <= count)).all() and (np.diff(made.born) >= 0).all()
    assert ((made.opacity >= 0) & (made.opacity <= 0.85)).all()
    cloud = puffs([trail], DustSettings())
    assert all(np.isfinite(values).all() for values in cloud) and (cloud.life > 0).all()


def test_thin_smoke_at_speed_is_one_plume_and_not_a_row_of_balls():
    count = 48
    ones, trail = np.ones(count), wandering(0, count)
    steady = {"touching": ones > 0, "jumped": ones < 0, "soft": 0 * ones, "abrasive": ones, "slip": 5 * ones}
    trail = replace(trail, point=np.outer(16 * trail.times, ALONG), slide_speed=5 * ones, **steady)
    cloud = puffs([trail], DustSettings())
    assert np.diff(cloud.start @ ALONG).mean() < 2 * trail.radius
