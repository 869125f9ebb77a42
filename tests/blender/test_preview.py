"""What the preview would draw. `window_scenes.py` draws it."""

import bpy
import grounds
import numpy as np
import pytest
from cars import base_car, key_intent
from hypothesis import given, settings
from hypothesis import strategies as st
from roads import curve_object, gaps
from test_ai_routes import BEND

from skidpad import api
from skidpad.scene.preview import strokes
from skidpad.ui.preview_overlay import overlay


def shown(frame=1):
    bpy.context.view_layer.update()
    bpy.context.scene.frame_set(frame)
    overlay.board.refresh(bpy.context)
    return overlay.board


def in_colour(colour, ends, colours):
    return np.reshape(ends, (-1, 3))[np.isclose(np.reshape(colours, (-1, 4)), colour).all(axis=1)]


def instant(frame, colour):
    return in_colour(colour, *shown(frame).instant(bpy.context.scene))


def test_the_legend_of_a_reopened_file_is_of_the_speed_that_was_driven(scene, tmp_path):
    root, scene.frame_end = base_car(), 30
    api.drive_along_curve(root, curve_object(BEND))
    fastest = api.bake().recording.drive["speed"][:30].max()
    assert shown().legend_title == "Planned speed"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    assert shown().top_speed == pytest.approx(fastest, abs=0.02) and shown().legend_title == "Baked speed"


def test_the_plan_and_the_look_ahead_are_on_the_path_also_after_a_reopen(scene, tmp_path):
    curve, scene.frame_end = curve_object(BEND), 360
    api.drive_along_curve(base_car(), curve)
    path = api.track_path(curve, 0.1).points
    for _ in range(2):
        ends, colours = shown().segments[strokes.RIBBON]
        assert gaps(ends, path).max() < 0.3 and gaps(path[[0, -1]], ends).max() < 0.5
        assert shown().top_speed == pytest.approx(12, abs=0.5) and np.ptp(colours[:, 0]) > 0.7
        car, aim = instant(100, strokes.YELLOW)[:2]
        root = bpy.data.objects["Car"]
        assert car == pytest.approx(root.skidpad.chassis.matrix_world.translation[:], abs=1e-3)
        assert np.linalg.norm(aim - car) == pytest.approx(api.drive_state(root).look_ahead, rel=0.05)
        assert [label.text for label in shown().labels][:3] == ["0 s", "1 s", "2 s"]
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    revision = shown().revision
    assert shown(7).revision == revision
    api.clear_bake()
    assert not shown().segments


def test_waypoints_show_before_a_bake_and_the_target_moves_on(scene):
    root = base_car()
    marks = [api.add_waypoint(root, place) for place in BEND]
    marks[3].location.x = 55
    assert [label.text for label in shown().labels] == list("0123")
    assert shown().labels[3].position[0] == 55
    api.bake()
    assert instant(30, strokes.GREEN)[-2] == pytest.approx(BEND[1])
    assert instant(150, strokes.GREEN)[-2] == pytest.approx(BEND[2])


def test_a_blocked_ray_ends_on_the_obstacle_and_a_tight_bend_is_marked(scene):
    root = base_car()
    root.skidpad.ai.avoid_obstacles = True
    grounds.grid(size=400)
    grounds.box("Post", size=(1, 1, 4), location=(0, -40, 0))
    api.drive_along_curve(root, curve_object([(0, 0, 0), (0, -70, 0), (30, -70, 0)], "POLY"))
    assert len(instant(1, strokes.GREEN)) == 10
    assert len(instant(250, strokes.GREEN)) == 8
    assert instant(250, strokes.RED)[1, 1] == pytest.approx(-39.5, abs=0.05)
    (label,) = (label for label in shown().labels if label.text.startswith("Too tight"))
    assert label.position[:2] == pytest.approx((0, -70), abs=1.5)
    for name in ("path", "look_ahead", "rays", "tight_bends", "trail"):
        setattr(scene.skidpad.preview, name, False)
    assert not (shown().segments or shown().labels or shown().instant(scene)[0])


@pytest.mark.parametrize("telemetry", [True, False])
def test_slides_flights_and_forces(scene, telemetry):
    grounds.grid(size=400)
    root = base_car(location=(0, 0, 1.5))
    root.skidpad.bake.key_telemetry, root.skidpad.start_speed = telemetry, 15
    key_intent(root, "handbrake", {1: False, 60: True}, "CONSTANT")
    scene.skidpad.preview.forces = True
    driven = api.bake().recording.position[:, 0]
    flying = in_colour(strokes.VIOLET, *shown().segments[strokes.BOLD])
    assert flying[:, 2].max() > 1.4 and flying[:, 1].min() > driven[40, 1]
    sliding = in_colour(strokes.ORANGE, *shown().segments[strokes.BOLD])
    assert (sliding[:, 1] < driven[65, 1]).sum() > 20 and abs(abs(sliding[:, 0]) - 0.8).max() < 0.2
    assert not len(instant(2, strokes.CYAN))
    loads = instant(250, strokes.CYAN).reshape(4, 2, 3)
    assert abs(loads[:, 0, 2]).max() < 0.02
    assert loads[:, 1, 2].sum() == pytest.approx(1.6 * root.skidpad.body.box_size[1], rel=0.03)


def test_grip_points_against_a_slide(scene):
    root = base_car()
    root.skidpad.start_speed, root.skidpad.intent.handbrake, scene.skidpad.preview.forces = 15, True, True
    api.bake()
    contact, tip = instant(10, strokes.ORANGE)[:2]
    assert tip[1] > contact[1] + 0.5  # a locked tyre pulls backward


@settings(max_examples=30, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 10_000))
def test_thinning_a_line_keeps_its_shape(seed):
    heading = np.cumsum(np.random.default_rng(seed).normal(0, 0.04, 12).repeat(25))
    points = np.cumsum(np.column_stack([np.cos(heading), np.sin(heading), 0 * heading]), axis=0)
    rows = strokes.telling(points)
    thinned = np.stack([np.interp(range(len(points)), rows, axis) for axis in points[rows].T], axis=1)
    assert np.linalg.norm(thinned - points, axis=1).max() < 0.1
