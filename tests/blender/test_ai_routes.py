"""What the AI follows, as a bake reads it from the scene."""

import bpy
import grounds
import numpy as np
import pytest
from cars import base_car
from roads import curve_object, gaps

from skidpad import api

BEND = [(0, 0, 0), (0, -30, 0), (20, -55, 0), (50, -60, 0)]


def ai_car(path=None, frames=360, **settings):
    bpy.context.scene.frame_end = frames
    root = base_car()
    root.skidpad.controller.control_source, root.skidpad.ai.path = "AI", path
    for name, value in settings.items():
        setattr(root.skidpad.ai, name, value)
    return root


def test_it_follows_a_curve_to_its_end():
    grounds.grid(size=400)
    curve = curve_object(BEND)
    ai_car(curve)
    driven = api.bake().recording.position[:, 0]
    assert gaps(driven, api.track_path(curve, 0.1).points).max() < 0.3
    assert np.linalg.norm(driven[-1] - BEND[-1]) < 0.3


def test_a_path_that_is_missing_is_named():
    root = ai_car()
    with pytest.raises(api.SkidpadError, match="Car: the AI has no path"):
        api.bake()
    root.skidpad.ai.path = curve = curve_object(BEND)
    bpy.context.scene.collection.objects.unlink(curve)
    with pytest.raises(api.SkidpadError, match="Car: its path, Path, was deleted"):
        api.bake()
