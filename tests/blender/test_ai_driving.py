"""Drive Along Curve, the frame range, and an AI's bake under Live Update, Lock and Re-Bake From."""

import json

import bpy
import grounds
import numpy as np
import pytest
from cars import RADIUS, all_keys, base_car, path_of, world_matrices
from roads import curve_object, gaps, hills, road_of
from test_ai_routes import BEND

from skidpad import api, cli
from skidpad.scene.ai import progress
from skidpad.scene.ai.styles import STYLES, has_style
from skidpad.scene.bake.latest import latest_bake
from skidpad.scene.vehicles import roots_in
from skidpad.ui.live_update import monitor


def select(*objects):
    bpy.context.view_layer.update()
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[-1] if objects else None


@pytest.mark.parametrize("metres", [1, 0.01])
def test_the_only_car_is_put_on_the_only_curve_and_baked(scene, metres):
    scene.unit_settings.scale_length = metres
    hills(40).scale = (1 / metres,) * 3
    root = base_car(location=(500, 0, 900))
    curve_object(np.array([(20, 10, 9), (50, 10, 9), (90, 30, 9)]) / metres)
    select()
    assert bpy.ops.skidpad.drive_along_curve() == {"FINISHED"}
    start = np.array(root.matrix_world.translation) * metres
    assert start == pytest.approx((20, 10, 5 * np.sin(20 / 23) * np.cos(10 / 31)), abs=0.15)
    assert -root.matrix_world.col[1].normalized().x > 0.95
    assert api.drive_state(root, 1).grounded_wheels == 4 and api.drive_state(root, 100).speed > 5
    assert scene.frame_end == 250


def test_it_says_what_to_select_and_refuses_without_a_trace(scene):
    first, second = base_car("First"), base_car("Second", (9, 0, 0))
    curves = curve_object(BEND), curve_object([(9, 9, 0)])
    select()
    with pytest.raises(api.SkidpadError, match="Select the vehicle"):
        api.drive_along_curve()
    select(second)
    with pytest.raises(RuntimeError, match="Select the curve"):
        bpy.ops.skidpad.drive_along_curve()
    first.skidpad.wheels[0].axle = 7
    for curve, message in zip(
        curves, ("First.*axle is 7", "Second: Path.001: it has one point"), strict=True
    ):
        select(curve, second)
        for call, error in (
            (api.drive_along_curve, api.SkidpadError),
            (lambda: bpy.ops.skidpad.drive_along_curve(fit_range=True), RuntimeError),
        ):
            with pytest.raises(error, match=message):
                call()
            assert second.location[:] == (9, 0, 0) and second.skidpad.ai.path is None
            assert second.skidpad.controller.control_source == "KEYS" and scene.frame_end == 250
    first.skidpad.wheels[0].axle = 0
    api.bake()
    api.lock_bake(second)
    with pytest.raises(api.SkidpadError, match="Second is locked"):
        api.drive_along_curve(second, curves[0])
    with pytest.raises(api.SkidpadError, match="Second is locked"):
        api.remove_wheel(second, 0)


def test_cars_line_up_on_a_circuit_that_is_picked_by_its_road(scene):
    scene.frame_end = 72
    track = api.add_track("OVAL")
    cars = [base_car(f"Car {number}") for number in range(3)]
    select(*cars, road_of(track))
    baked = api.drive_along_curve()
    assert all(car.skidpad.ai.path == track for car in cars)
    starts = np.sort(baked.recording.position[0, :, 1])
    assert abs(starts[0]) < 0.5 and (np.diff(starts) > 5).all() and starts[-1] < 20
    assert (baked.recording.drive["speed"][-1] > 5).all()


@pytest.mark.parametrize("end_mode", ["STOP", "REVERSE"])
def test_the_range_is_fitted_and_the_wheels_stay_on_an_open_road(scene, end_mode):
    curve = curve_object(np.add(BEND, (0, 0, 30)))
    api.make_track(curve)
    root = base_car()
    root.skidpad.ai.end_mode, scene.frame_end = end_mode, 48
    assert 0 < api.drive_along_curve(root, curve).driven[root] < 0.2 and scene.frame_end == 48
    baked = api.fit_range_to_drive()
    assert baked.driven[root] >= 1 and baked.recording.wheels["contact"].all()
    end = np.add(BEND[-1 if end_mode == "STOP" else 0], (0, 0, 30))
    apart = np.linalg.norm(baked.recording.position[:, 0] - end, axis=1)
    assert apart[-1] < 3.5 and apart[-72] > apart[-1] + 0.5


@pytest.mark.parametrize("preset", ["ROAD_CAR", "KART"])
def test_a_lap_from_a_cube_on_the_start_line_ends_just_before_it(preset):
    grounds.box("Cube", size=(2, 2, 2), location=(0, 0, 0))
    root = api.add_vehicle(preset)
    baked = api.drive_along_curve(root, api.add_track("OVAL"), fit_range=True)
    assert baked.driven[root] > 0.97 and baked.recording.drive["speed"][-1, 0] > 5


def test_a_drive_that_is_held_up_leaves_the_range(scene):
    grounds.box("Wall", size=(60, 2, 8), location=(0, -20, 0))
    grounds.grid(size=400)
    api.drive_along_curve(base_car(), curve_object(BEND))
    with pytest.raises(api.SkidpadError, match="Car is held up after"):
        api.fit_range_to_drive()
    assert scene.frame_end == 250 and not api.is_stale()
    assert bpy.ops.skidpad.drive_along_curve(fit_range=True) == {"FINISHED"}  # the button shows where
    (root,) = roots_in(scene)
    assert 100 < scene.frame_end < 200 and abs(api.drive_state(root, scene.frame_end - 24).speed) < 3


def test_a_shot_can_be_dressed_while_the_track_of_one_of_two_vehicles_is_active():
    other, root, track = base_car("Other", (50, 0, 0)), base_car(), api.add_track("SKID_PAD")
    api.drive_along_curve(root, track)
    select(track)
    for panel in ("cameras", "effects", "sound", "export"):
        assert getattr(bpy.types, f"SKIDPAD_PT_{panel}").poll(bpy.context)
    assert bpy.ops.skidpad.add_camera() == bpy.ops.skidpad.add_skid_marks() == {"FINISHED"}
    assert root.skidpad.effects.marks.object and api.vehicle_cameras(root) and not api.vehicle_cameras(other)


def test_a_tight_bend_is_named():
    root = base_car()
    curve = curve_object([(0, 0, 0), (0, -20, 0), (0, -40, 0), (30, -40, 0)], "POLY")
    (bend,) = api.drive_along_curve(root, curve).tight_bends
    assert (bend.vehicle, bend.path, bend.point) == ("Car", "Path", 2) and bend.radius < bend.turning_radius
    assert bend.position == pytest.approx((0, -40, 0), abs=1.5)
    assert "Path is too tight at point 2" in progress.describe([bend])[0]


def test_a_coarse_path_with_doubled_points_and_a_stop_steers_within_bounds(scene):
    root = base_car()
    points = [(0, 0, 0), (0, 0, 0), (0, -30, 0), (0, -30, 0), (25, -45, 0), (60, -40, 0), (60, -40, 0)]
    curve = curve_object(points, "POLY")
    api.put_on_start(root, curve)
    select(curve)
    bpy.ops.object.mode_set(mode="EDIT")
    for index, point in enumerate(curve.data.splines[0].points):
        point.select = index == 4
    bpy.ops.skidpad.add_cue(kind="STOP", wait=1.5)
    recording = api.fit_range_to_drive().recording
    assert curve.mode == "EDIT"
    standing = (abs(recording.drive["speed"][:, 0]) < 0.1) & (gaps(recording.position[:, 0], points[4:5]) < 1)
    assert 1.4 < standing.sum() / 24 < 2
    hubs = world_matrices([root.skidpad.chassis, root.skidpad.wheels[0].hub], range(1, scene.frame_end, 2))
    local = np.linalg.inv(hubs[:, 0]) @ hubs[:, 1]
    steer = np.arctan2(local[:, 1, 0], local[:, 0, 0])
    assert 0.1 < abs(steer).max() < np.radians(45) and abs(np.diff(steer)).max() * 12 < np.radians(120)


TURNS = np.linspace(0, 2 * np.pi, 12, endpoint=False)
SHAPES = {
    "U-turn": ([(0, 0, 0), (0, -25, 0), (9, -34, 0), (18, -25, 0), (18, 0, 0)], False, "STOP"),
    "eight": (np.column_stack([36 * np.sin(TURNS), 16 * np.sin(2 * TURNS), 0 * TURNS]), True, "LOOP"),
    "reverse": (BEND, False, "REVERSE"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_free_wheel_rolls_its_signed_distance(scene, shape):
    points, closed, end_mode = SHAPES[shape]
    root = base_car()
    root.skidpad.controller.drive, root.skidpad.ai.end_mode = "REAR", end_mode
    api.drive_along_curve(root, curve_object(points, closed=closed), fit_range=True)
    wheel = root.skidpad.wheels[0]
    hub, spin = world_matrices([wheel.hub, wheel.spin], np.arange(1, scene.frame_end, 1)).transpose(
        1, 0, 2, 3
    )
    steps = -(np.diff(hub[:, :3, 3], axis=0) * (hub[1:, :3, 1] + hub[:-1, :3, 1]) / 2).sum(axis=1)
    local = np.linalg.inv(hub) @ spin
    angle = np.unwrap(np.arctan2(local[:, 2, 1], local[:, 1, 1]))
    assert abs(RADIUS * (angle[1:] - angle[0]) - steps.cumsum()).max() < 0.01 * abs(steps).sum()
    assert abs(steps).sum() > 70


@pytest.mark.parametrize("name", ["tum-spa", "tum-suzuka", "geojson-monaco"])
def test_a_built_in_car_laps_a_sample_track_on_its_road(samples, name):
    labels = json.loads((samples / "tracks" / "labels.json").read_text())
    file = next(label["file"] for label in labels if label["name"] == name)
    root = api.add_vehicle("ROAD_CAR")
    root.skidpad.bake.key_telemetry = False
    bpy.ops.skidpad.import_track(filepath=str(samples / "tracks" / file))
    baked = api.drive_along_curve(fit_range=True)
    recording, road = baked.recording, api.track_path(root.skidpad.ai.path, 0.5)
    assert 1 <= baked.driven[root] < 1.001 and not baked.tight_bends
    assert np.linalg.norm(recording.position[-1, 0] - recording.position[0, 0]) < 2
    assert recording.wheels["contact"].all() and recording.drive["speed"][72:].min() > 3
    places = recording.position[::12, 0]
    guess = (recording.drive["path_distance"][::12, 0] / road.length * len(road.points)).astype(int)
    near = (guess[:, None] + np.arange(-60, 61)) % len(road.points)
    apart = np.linalg.norm(road.points[near] - places[:, None], axis=2)
    assert (apart.min(axis=1) + 1.2 < road.width[near].min(axis=1) / 2).all()


def updated(root):
    before = latest_bake(root)[0]
    while monitor.step(bpy.context) == 0:
        pass
    return latest_bake(root)[0] is not before


@pytest.mark.parametrize("follows", ["curve", "track", "hidden curve", "waypoints"])
def test_the_stale_mark_and_live_update_follow_the_path(scene, follows):
    grounds.grid(size=400)
    root, scene.frame_end = base_car(), 360
    if follows == "waypoints":
        last, member = [api.add_waypoint(root, place) for place in BEND][-1], "location"
    else:
        curve = curve_object(BEND)
        last, member = curve.data.splines[0].bezier_points[-1], "co"
        curve.hide_viewport = follows == "hidden curve"
        if follows == "track":
            api.make_track(curve)
    api.drive_along_curve(root)
    monitor.step(bpy.context)
    assert not monitor.status.stale
    getattr(last, member).y = -70
    monitor.step(bpy.context)
    assert monitor.status.stale and api.is_stale(root)
    scene.skidpad.bake.live_update = True
    assert updated(root) and not updated(root)
    getattr(last, member).y = -55
    assert updated(root)
    assert np.linalg.norm(path_of(root.skidpad.chassis, [360])[0] - (50, -55, 0)) < 3
    root.skidpad.ai.pace = 0.6
    assert updated(root)


def _move_path(curve, root):
    curve.data.splines[0].bezier_points[-1].co = (45, -80, 0)


def _move_it_all(curve, root):
    curve.location.x, root.skidpad.ai.max_speed = 12, 16


def _add_passed_stops(curve, root):
    api.add_stop(root, 0, 60)
    api.add_stop(root, 1, 60)


@pytest.mark.parametrize("edit", [None, _move_path, _move_it_all, _add_passed_stops])
def test_a_rebake_from_a_frame_keeps_the_start_and_joins_the_new_path(scene, edit):
    grounds.grid(size=400)
    root, curve, scene.frame_end = base_car(), curve_object(BEND), 500
    first = api.drive_along_curve(root, curve).recording.position[:, 0]
    kept = path_of(root.skidpad.chassis, range(1, 151, 7))
    assert first[150, 1] < -35
    if edit:
        edit(curve, root)
    again = api.bake(from_frame=150).recording.position[:, 0]
    assert np.array_equal(path_of(root.skidpad.chassis, range(1, 151, 7)), kept)
    assert np.linalg.norm(np.diff(again[140:160], 2, axis=0), axis=1).max() * 24**2 < 12
    assert np.linalg.norm(again[-1] - api.track_path(curve).points[-1]) < 0.6
    if edit is None:
        assert np.abs(again - first).max() < 0.02


def test_a_locked_car_keeps_its_drive_without_its_path_and_is_still_an_obstacle(scene):
    grounds.grid(size=400)
    first, second, scene.frame_end = base_car("First"), base_car("Second", (30, 0, 0)), 400
    short = curve_object([(0, -20, 0), (0, -60, 0)])
    driven = api.drive_along_curve(first, short).recording.position[:, 0]
    api.lock_bake(first)
    keys = {name: values for name, values in all_keys().items() if name[0].startswith("First")}
    bpy.data.objects.remove(short)
    second.skidpad.ai.avoid_obstacles = True
    baked = api.drive_along_curve(second, curve_object([(0, 0, 0), (0, -150, 0)]))
    assert keys.items() <= all_keys().items()
    assert np.abs(baked.recording.position[:, 0] - driven).max() < 1e-3
    assert -53 < baked.recording.position[-1, 1, 1] < -47


def test_the_command_line_bakes_a_lap_of_a_track_file(tmp_path, capsys):
    api.add_vehicle("KART")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "kart.blend"))
    turns = np.linspace(0, 2 * np.pi, 60, endpoint=False)
    np.savetxt(tmp_path / "ring.csv", 40 * np.column_stack([np.cos(turns), np.sin(turns)]), delimiter=",")
    command = ["bake", str(tmp_path / "kart.blend"), "--set", "ai.max_speed=9", "--track"]
    assert cli.main([*command, str(tmp_path / "none.csv")]) == 1
    assert cli.main([*command, str(tmp_path / "ring.csv")]) == 0
    metres = float(capsys.readouterr().out.partition("drove ")[2].split()[0])
    assert metres == pytest.approx(2 * np.pi * 40, rel=0.01)
    assert 251 / 9 < bpy.context.scene.frame_end / 24 < 251 / 9 + 4


def test_an_imported_car_laps_in_four_actions(scene, import_model):
    import_model("kenney-suv")
    bpy.ops.skidpad.rig()
    bpy.ops.skidpad.add_track(preset="OVAL")
    bpy.ops.skidpad.drive_along_curve(fit_range=True)
    (root,) = roots_in(scene)
    driven = path_of(root.skidpad.chassis, np.linspace(1, scene.frame_end, 60).round())
    lap = api.track_path(root.skidpad.ai.path, 0.5)
    assert gaps(driven, lap.points).max() < 0.6 and np.linalg.norm(driven[-1] - driven[0]) < 1.5
    assert np.linalg.norm(np.diff(driven, axis=0), axis=1).sum() == pytest.approx(lap.length, rel=0.01)


def test_in_the_factory_scene_it_starts_past_the_cube():
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    root = api.add_vehicle("ROAD_CAR")
    api.add_track("OVAL")
    api.drive_along_curve()
    assert -7 < root.location.y < -3 and api.drive_state(root, 100).speed > 5


def test_each_driving_style_laps_sooner_than_the_one_before_and_stays_on_the_road(scene):
    root, track = api.add_vehicle("ROAD_CAR"), api.add_track("CIRCUIT", seed=3)
    assert has_style(root.skidpad.ai, "CALM")
    middle, ends = api.track_path(track, 1).points, []
    for style in STYLES:
        select(root)
        assert bpy.ops.skidpad.set_driving_style(style=style) == {"FINISHED"}
        assert [each for each in STYLES if has_style(root.skidpad.ai, each)] == [style]
        api.drive_along_curve(root, track, fit_range=True)
        ends.append(scene.frame_end)
        assert gaps(path_of(root.skidpad.chassis, range(1, scene.frame_end, 24)), middle).max() < 5.5
    assert ends[0] > 1.3 * ends[1] and ends[1] > 1.1 * ends[2]
    with pytest.raises(api.SkidpadError, match="one of CALM, BRISK, RACE"):
        api.set_driving_style(root, "FAST")


@pytest.mark.parametrize("picked", ["track", "trailer", "both"])
def test_a_train_is_driven_by_what_tows_it(scene, picked):
    scene.frame_end = 72
    car, trailer = api.add_vehicle("ROAD_CAR"), api.add_vehicle("BOX_TRAILER")
    track = api.add_track("OVAL")
    api.unhitch(trailer)
    with pytest.raises(api.SkidpadError, match="is a trailer; hitch it"):
        api.drive_along_curve(trailer, track, fit_range=True)
    api.hitch(trailer, car)
    select(*{"track": [track], "trailer": [trailer], "both": [trailer, car]}[picked])
    api.drive_along_curve()
    assert car.skidpad.ai.path == track and trailer.skidpad.ai.path is None
    assert api.drive_state(car, 72).speed > 3
