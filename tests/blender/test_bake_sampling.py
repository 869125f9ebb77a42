"""The quick F-curve sampler against Blender's own evaluation."""

import numpy as np
import pytest
from cars import base_car

from skidpad.scene import compat
from skidpad.scene.bake.sampling import CurveSampler


@pytest.mark.parametrize("seed", range(4))
def test_it_equals_blender_after_any_edit(seed):
    rng, root = np.random.default_rng(seed), base_car()
    for frame in rng.choice(200, 8, replace=False):
        root.skidpad.intent.steer = rng.choice([0, rng.uniform(-1, 1)])
        root.keyframe_insert("skidpad.intent.steer", frame=int(frame))
    (curve,), frames = compat.fcurves(root), np.arange(-50, 2200) / 10
    for _ in range(12):
        assert CurveSampler(curve)(frames).tolist() == pytest.approx(
            list(map(curve.evaluate, frames)), abs=1e-7
        )
        key, edit = curve.keyframe_points[int(rng.integers(8))], rng.integers(3)
        if edit == 0:
            key.co.y += rng.uniform(-0.3, 0.3)
        elif edit == 1:
            key.handle_right_type = "FREE"
            key.handle_right.y += 0.2
        else:
            key.interpolation = str(rng.choice(["BEZIER", "LINEAR", "CONSTANT", "BOUNCE"]))
        curve.update()
