"""The intent that reaches the simulator is what Blender itself shows at that instant."""

import bpy
import numpy as np
import pytest
from cars import base_car, key_intent, path_of

from skidpad import api
from skidpad.scene import compat
from skidpad.scene.bake.intent import KeyedIntent
from skidpad.scene.bake.timing import read_timing

FIELDS = ("throttle", "steer", "brake", "handbrake", "boost")
SECONDS = np.arange(400) / 240


def assert_matches_blender(scene, root, stepped):
    timing = read_timing(scene)
    intent = KeyedIntent(scene, [root], timing)
    before = (scene.frame_current, len(bpy.data.scenes), len(bpy.data.objects))
    found = intent(SECONDS)[:, 0]
    assert (scene.frame_current, len(bpy.data.scenes), len(bpy.data.objects)) == before
    assert bool(intent.stepped) == stepped
    shown = []
    for frame in timing.frames_at(SECONDS):
        scene.frame_set(int(frame), subframe=frame % 1)
        shown.append([getattr(root.skidpad.intent, name) for name in FIELDS])
    assert np.array(found[list(FIELDS)].tolist()) == pytest.approx(np.array(shown, float), abs=1e-4)
    return found


@pytest.mark.parametrize("seed", range(12))
def test_random_curves(scene, seed):
    rng = np.random.default_rng(seed)
    root = base_car()
    for name in FIELDS:
        frames = rng.choice(np.arange(3, 38, 0.5), rng.integers(1, 8), replace=False)
        values = (False, True) if name in ("handbrake", "boost") else (-0.5, 0, 0, 1)
        curve = key_intent(root, name, {frame: rng.choice(values).item() for frame in frames})
        for key in curve.keyframe_points:
            key.interpolation = rng.choice(["CONSTANT", "LINEAR", "BEZIER", "BEZIER", "BOUNCE", "ELASTIC"])
            if rng.random() < 0.3:
                key.handle_right_type = "FREE"
                key.handle_right.y += rng.normal()
        curve.extrapolation = rng.choice(["CONSTANT", "LINEAR"])
        if rng.random() < 0.3:
            curve.modifiers.new(rng.choice(["NOISE", "CYCLES", "STEPPED"]))
        curve.mute = rng.random() < 0.15
        curve.update()
    assert_matches_blender(scene, root, stepped=False)


def test_a_muted_group_does_not_drive(scene):
    root = base_car()
    api.add_starter_keys(root)
    compat.fcurves(root)[0].group.mute = True
    assert not api.bake().moved


@pytest.mark.parametrize("source", ["frame", "object", "scene", "active scene"])
def test_drivers(scene, source):
    root = base_car()
    key_intent(root, "throttle", {1: 0, 30: 1})
    driver = root.driver_add("skidpad.intent.steer").driver
    driver.expression = "sin(frame / 5)" if source == "frame" else "var / 50"
    variable = driver.variables.new()
    target = variable.targets[0]
    if source == "active scene":
        variable.type = "CONTEXT_PROP"
        target.data_path = "frame_current"
    elif source == "scene":
        target.id_type, target.id, target.data_path = "SCENE", scene, "frame_current"
    else:
        target.id, target.data_path = bpy.data.objects.new("Stick", None), "location.x"
        scene.collection.objects.link(target.id)
        for frame in (1, 40):
            target.id.location.x = frame
            target.id.keyframe_insert("location", frame=frame)
    assert np.ptp(assert_matches_blender(scene, root, stepped=True)["steer"]) > 0.7


@pytest.mark.parametrize("muted", [False, True])
def test_nla_strips(scene, muted):
    root = base_car()
    key_intent(root, "throttle", {1: 0, 10: 1})
    animation = root.animation_data
    track = animation.nla_tracks.new()
    track.strips.new("Launch", 8, animation.action).scale = 2
    track.mute, animation.action = muted, None
    key_intent(root, "steer", {1: 0, 30: 1})
    throttle = assert_matches_blender(scene, root, stepped=not muted)["throttle"]
    assert np.ptp(throttle) == (0 if muted else 1)


def test_a_driver_drives_a_hidden_vehicle(scene):
    scene.frame_end = 48
    root = base_car()
    root.driver_add("skidpad.intent.throttle").driver.expression = "frame / 48"
    for obj in scene.objects:
        obj.hide_viewport = True
    api.bake()
    assert api.drive_state(root, 24).throttle == pytest.approx(0.5, abs=0.01)


def test_a_driver_does_not_step_the_rest_of_the_scene(scene):
    scene.frame_end = 5
    base_car().driver_add("skidpad.intent.throttle").driver.expression = "frame / 48"
    camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(camera)
    camera.driver_add("location", 0).driver.expression = "[frame][0]"
    stepped = set()
    bpy.app.handlers.frame_change_post.append(lambda changed, _: stepped.add(changed.name))
    api.bake()
    assert stepped and scene.name not in stepped


def test_a_broken_driver_is_named(scene):
    root = base_car()
    root.driver_add("skidpad.intent.brake").driver.expression = "1 / 0"
    with pytest.raises(api.SkidpadError, match="Car: the driver of brake"):
        api.bake()


def test_starter_keys_drive_stop_and_keep_the_users_keys(scene):
    root = base_car()
    own = key_intent(root, "steer", {1: 0})
    assert bpy.ops.skidpad.add_starter_keys.poll()
    api.add_starter_keys(root)
    assert api.bake().moved
    assert len(own.keyframe_points) == 1
    assert path_of(root.skidpad.chassis, [250])[0, 1] < -30
    assert abs(api.drive_state(root, 250).speed) < 0.1
    with pytest.raises(api.SkidpadError, match="already has keys"):
        api.add_starter_keys(root)
