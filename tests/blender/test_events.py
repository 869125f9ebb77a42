"""Events from the keys of a bake, and their markers."""

import bpy
import pytest
from cars import base_car, key_intent
from grounds import box, grid

from skidpad import api
from skidpad.scene import keyframes
from skidpad.scene.bake import latest


@pytest.fixture
def car(scene):
    """It runs off a ledge, lands, hits a wall and is recovered."""
    scene.frame_end = 120
    grid(size=400)
    box("Ledge", (8, 20, 1), (0, 0, 0.5))
    box("Wall", (20, 1, 4), (0, -45, 2))
    root = base_car(location=(0, 5, 1))
    root.skidpad.start_speed = 18
    key_intent(root, "throttle", {1: 1, 70: 0}, "CONSTANT")
    api.key_recover(root, 100)
    return root


def story(events):
    return [event.name for event in events if event.name in {"TAKE_OFF", "LANDING", "IMPACT", "RECOVERY"}]


def test_keys_tell_what_the_recording_does(car):
    recorded = api.bake().recording.events()
    events = api.baked_events(car)
    assert story(events)[0] == "TAKE_OFF" and {"LANDING", "IMPACT", "RECOVERY"} < set(story(events))
    assert [event.name for event in events] == [event.name for event in recorded]
    for event, same in zip(events, recorded, strict=True):
        assert event.frame == pytest.approx(1 + 24 * same.time, abs=0.6)  # a recovery is keyed in its cut
        assert event.value == pytest.approx(same.value, abs=0.03)
    curves = keyframes.baked_curves(car.skidpad.chassis)
    for name in ("airborne", "impacts", "impact_speed", "shifts"):
        assert len(curves[f'["{name}"]', 0].keyframe_points) < 16


@pytest.mark.parametrize("telemetry", [True, False])
def test_a_reopened_file_has_the_same_events(car, tmp_path, telemetry):
    car.skidpad.bake.key_telemetry = telemetry
    api.bake()
    before = api.baked_events(car)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    latest.forget()
    after = api.baked_events(bpy.data.objects["Car"])
    assert after == before if telemetry else story(after) == story(before)


def test_a_re_bake_from_a_frame_repeats_no_event(car):
    api.bake()
    before = api.baked_events(car)
    api.bake(from_frame=90)
    assert story(api.baked_events(car)) == story(before)


def test_markers_follow_the_bake_and_leave_the_users_alone(scene, car):
    api.bake()
    assert not scene.timeline_markers
    impact = next(event.frame for event in api.baked_events(car) if event.name == "IMPACT")
    scene.timeline_markers.new("Impact: Car", frame=int(impact))
    count = api.mark_events(car)
    assert len(scene.timeline_markers) == count + 1
    car.name, scene.frame_end = "Ünïcödé " * 6, 40
    api.bake()
    assert len(scene.timeline_markers) == len(api.baked_events(car)) + 1 < count
    assert any(marker.name.startswith("Take-Off: Ü") for marker in scene.timeline_markers)
    api.clear_bake()
    assert [(marker.name, marker.frame) for marker in scene.timeline_markers] == [("Impact: Car", impact)]
    api.bake()
    car.skidpad.film.mark_events = False
    assert len(scene.timeline_markers) == 1 and not scene.skidpad.markers
