"""A speed ramp shows the same drive at other times."""

import bpy
import numpy as np
import pytest
from cars import all_keys, base_car, key_intent, path_of

from skidpad import api
from skidpad.scene import compat
from skidpad.scene.bake.timing import read_timing


@pytest.fixture
def car(scene):
    scene.frame_end = 96
    root = base_car()
    key_intent(root, "throttle", {1: 1, 70: 0}, "CONSTANT")
    key_intent(root, "steer", {20: 0, 40: 1, 60: -1})
    return root


def key_scale(scene, keys, interpolation):
    for frame, value in keys.items():
        scene.skidpad.time_scale = value
        scene.keyframe_insert("skidpad.time_scale", frame=frame)
    for key in compat.fcurves(scene).find("skidpad.time_scale").keyframe_points:
        key.interpolation = interpolation


def test_a_ramp_samples_the_same_drive_at_the_step_rate(scene, car):
    scene.skidpad.bake.pre_roll = 12
    steps = api.simulation().run(np.arange(1100) / 240, api.keyed_intent())
    api.bake()
    key_scale(scene, {1: 1, 31: 0.1, 71: 2}, "CONSTANT")
    assert api.is_stale()
    recording = api.bake().recording
    frames = np.arange(1, 97)
    expected = 120 + np.interp(frames, (1, 31, 71, 96), (0, 300, 340, 840)).round().astype(int)
    assert np.allclose(recording.position[12:-1], steps.position[expected], atol=1e-6)
    assert np.allclose(path_of(car.skidpad.chassis, frames[::5]), steps.position[expected[::5], 0], atol=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_the_clocks_agree_with_the_integral_and_invert_each_other(scene, seed):
    random = np.random.default_rng(seed)
    at, scales = np.arange(1, 252, 25), random.uniform(0.01, 4, 11)
    key_scale(scene, dict(zip(at.tolist(), scales, strict=True)), "LINEAR")
    timing, frames = read_timing(scene), random.uniform(-50, 400, 100)
    areas = np.cumsum((scales[1:] + scales[:-1]) / 2 * 25)
    assert timing.seconds_at(at[1:].astype(float)) == pytest.approx(areas / 24, rel=1e-5)
    assert timing.frames_at(timing.seconds_at(frames)) == pytest.approx(frames)


def test_add_ramp_slows_its_moment_and_keeps_the_rest(scene, car):
    api.bake()
    keys = all_keys()
    late = api.add_speed_ramp(70, length=6, scale=0.5)
    first, last = api.add_speed_ramp(30, length=12, scale=0.25)
    assert (api.drive_frame(first), api.drive_frame(last)) == pytest.approx((30, 42), abs=0.6)
    assert api.scene_frame(74) - api.scene_frame(72) == pytest.approx(4)
    assert late[1] - late[0] == 12
    assert api.drive_frame(scene.frame_end) == pytest.approx(96, abs=1)
    with pytest.raises(api.SkidpadError, match="has a key between"):
        api.add_speed_ramp(first)
    bpy.ops.skidpad.clear_speed_ramps()
    scene.frame_end = 96
    assert not api.is_stale() and not (scene.animation_data and scene.animation_data.action)
    api.bake()
    assert all_keys() == keys


def test_intent_that_only_a_fast_ramp_reaches_makes_the_bake_stale(scene, car):
    scene.skidpad.time_scale = 3
    curve = key_intent(car, "brake", {150: 0, 160: 1})
    api.bake()
    curve.keyframe_points[1].co.y = 0.5
    assert api.is_stale()


def test_cameras_and_cuts_stay_on_their_moments(scene, car):
    api.bake()
    chase, bonnet = api.add_camera(car), api.add_camera(car, "BONNET")
    api.cut_to_camera(car, bonnet, 51)
    before = path_of(chase, [41, 51])
    scene.skidpad.time_scale, scene.frame_end = 0.5, 192
    api.bake()
    assert np.allclose(path_of(chase, [81, 101]), before, atol=0.05)
    assert sorted(marker.frame for marker in scene.timeline_markers) == [1, 101]


def test_bad_ramps_are_refused(scene, car):
    for arguments in ({"scale": 0}, {"length": -1}, {"ease": 0.5}, {"frame": "1"}, {"scale": float("nan")}):
        with pytest.raises(api.SkidpadError, match=next(iter(arguments))):
            api.add_speed_ramp(**arguments)
    assert scene.animation_data is None
    scene.driver_add("skidpad.time_scale")
    with pytest.raises(api.SkidpadError, match="plain keys"):
        api.bake()
