"""Roads follow their curves, and a bake meets them as they are."""

import bpy
import numpy as np
import pytest
from cars import base_car, key_intent, path_of
from roads import curve_object, heights_under, hills, road_of, vertices_of

from skidpad import api, sim
from skidpad.geometry.tracks.layouts import Layout
from skidpad.scene.tracks import following, making
from skidpad.sim.polylines import curvatures

STRAIGHT = [(0, 20, 0), (0, -40, 0), (0, -100, 0)]
WINDING = [(-80, -60, 0), (-10, -70, 2), (60, -30, 5), (50, 50, 1), (-20, 20, 0), (-70, 60, 3)]


def track(points=WINDING, closed=True, **settings):
    curve = curve_object(points, closed=closed)
    api.make_track(curve, **settings)
    return curve


def assert_path_is_on_the_ground(curve, tolerance=0.008):
    """Reads the ground first, as a bake does: reading the path would itself bring the road up to date."""
    ground = api.read_ground()
    path = api.track_path(curve)
    assert heights_under(ground, path.points) == pytest.approx(path.points[:, 2], abs=tolerance)
    return path


@pytest.mark.parametrize("layout", Layout.__members__)
def test_each_layout_starts_at_the_cursor_and_lies_above_the_floor(scene, layout):
    scene.cursor.location = (5, 6, 7)
    assert bpy.ops.skidpad.add_track(preset=layout, seed=3) == {"FINISHED"}
    curve = bpy.context.object
    path = assert_path_is_on_the_ground(curve)
    assert path.points[0, :2] == pytest.approx((5, 6), abs=0.1)
    assert path.points[1, 1] - path.points[0, 1] == pytest.approx(-5, abs=0.15)
    assert (path.points[:, 2] - path.width / 2 * np.abs(np.sin(path.bank))).min() > 7
    mesh = road_of(curve).data
    assert not mesh.validate() and mesh.uv_layers


def test_the_path_has_the_width_and_bank_of_each_point_and_moves_with_the_track(scene):
    scene.unit_settings.scale_length = 0.5
    curve = track(width=8)
    point = curve.data.splines[0].bezier_points[2]
    point.radius, point.tilt = 1.5, 0.2
    curve.location, curve.rotation_euler, curve.scale = (300, -100, 9), (0, 0, 1), (-3, 2, 1)
    path = assert_path_is_on_the_ground(curve)
    assert path.closed and np.linalg.norm(np.diff(path.points, axis=0), axis=1) == pytest.approx(5, abs=0.2)
    there = np.abs(path.control - 2).argmin()
    assert (path.width[0], path.width[there], path.bank[there]) == pytest.approx((8, 12, -0.2), abs=0.02)
    assert np.linalg.norm(path.points[there] - np.array(curve.matrix_world @ point.co) / 2) < 2.6
    hit = api.read_ground().raycast(np.add(path.points[there], (0, 0, 1)), (0, 0, -1))
    assert hit.normal[2] == pytest.approx(np.cos(0.2), abs=0.01)
    assert np.array_equal(api.track_path(road_of(curve)).points, path.points)


def test_the_road_banks_as_blender_tilts_the_curve():
    curve = track(STRAIGHT, closed=False)
    curve.data.twist_mode, curve.data.extrude = "Z_UP", 1
    for point in curve.data.splines[0].bezier_points:
        point.tilt = 0.3
    curve.skidpad.ground.collides = "NEVER"
    normal = api.read_ground().raycast((0.5, -30, 5), (0, 0, -1)).normal
    up = vertices_of(curve)[vertices_of(curve)[:, 2].argmax()] * (1, 0, 1)
    assert normal == pytest.approx(up, abs=0.01)


@pytest.mark.parametrize("hidden", ["nothing", "curve", "road", "both", "eye"])
def test_the_ground_is_never_stale(hidden):
    curve = track()
    curve.hide_viewport, road_of(curve).hide_viewport = (
        hidden in ("curve", "both"),
        hidden in ("road", "both"),
    )
    for obj in (curve, road_of(curve)):
        obj.hide_set(hidden == "eye")
    api.read_ground()
    curve.data.splines[0].bezier_points[1].co.y -= 30
    assert assert_path_is_on_the_ground(curve).points[:, 1].min() < -99
    curve.skidpad.track.lift = 1
    assert assert_path_is_on_the_ground(curve).points[0, 2] == pytest.approx(1)
    curve.location.z = 3
    assert assert_path_is_on_the_ground(curve).points[0, 2] == pytest.approx(4)


def test_the_road_follows_in_edit_mode():
    curve = bpy.context.view_layer.objects.active = track()
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.curve.select_all(action="SELECT")
    bpy.ops.transform.translate(value=(0, 0, 6))
    bpy.ops.transform.tilt(value=0.1)
    path = assert_path_is_on_the_ground(curve)
    assert curve.mode == "EDIT" and (path.points[0, 2], path.bank[0]) == pytest.approx((6.02, 0.1))
    bpy.ops.curve.delete(type="VERT")
    assert api.read_ground().placements == [] and "no points" in following.problems[curve.session_uid]


def test_moving_a_track_or_reading_it_does_not_write_it_again():
    curve = track()
    road_of(curve).data.attributes.new("Mine", "FLOAT", "POINT")
    curve.location.x = 40
    assert_path_is_on_the_ground(curve)
    assert "Mine" in road_of(curve).data.attributes


@pytest.mark.parametrize("applied", ["before", "after"])
def test_scaling_a_curve_and_applying_that_leaves_the_width(applied):
    bpy.ops.curve.primitive_bezier_circle_add()
    curve = bpy.context.object
    curve.scale, curve.data.use_path = (60, 40, 50), True
    if applied == "before":
        bpy.ops.object.transform_apply()
    bpy.ops.skidpad.make_track()
    bpy.ops.object.transform_apply()
    path = assert_path_is_on_the_ground(curve)
    assert path.width == pytest.approx(10) and path.points[:, 0].max() == pytest.approx(60, abs=0.2)
    curve.data.splines[0].bezier_points[0].radius *= 2
    assert api.track_path(curve).width[0] == pytest.approx(20)


def test_a_long_file_becomes_the_same_curve_in_bezier_form(tmp_path, monkeypatch):
    (tmp_path / "a.csv").write_text("x,y,z,width\n0,0,0,6\n90,0,2,8\n120,70,5,12\n260,90,1,9\n")
    short = api.track_path(api.import_track(tmp_path / "a.csv"))
    monkeypatch.setattr(making, "_MOST_NURBS_POINTS", 10)
    long = api.track_path(api.import_track(tmp_path / "a.csv"))
    assert bpy.context.object.data.splines[0].type == "BEZIER" and not long.closed
    assert long.points == pytest.approx(short.points, abs=0.01)
    assert long.width == pytest.approx(short.width, abs=0.02)
    assert (*long.points[-1], long.width[-1]) == pytest.approx((260, 90, 1.02, 9), abs=0.02)


def test_a_draped_road_clears_its_terrain_and_follows_it():
    terrain = hills()
    curve = track(terrain=terrain, barriers="NONE", lean=True)
    for change in ("none", "moved", "reshaped", "track moved"):
        terrain.location.z += 3 * (change == "moved")
        curve.location.x += 9 * (change == "track moved")
        if change == "reshaped":
            terrain.modifiers.new("Raise", "DISPLACE").strength = 4
        path = assert_path_is_on_the_ground(curve)
        ground = api.read_ground()
        bare = sim.Ground([piece for piece in ground.placements if piece.name == terrain.name])
        assert (path.points[:, 2] - heights_under(bare, path.points)).max() < 0.4
        for point in path.points + np.random.default_rng(0).uniform(-3.4, 3.4, path.points.shape):
            assert ground.raycast((*point[:2], 50), (0, 0, -1)).name == road_of(curve).name


def test_a_road_is_draped_on_the_terrain_that_renders():
    terrain = hills(cuts=6)
    modifier = terrain.modifiers.new("Smooth", "SUBSURF")
    modifier.levels, modifier.render_levels = 0, 4
    curve = track(terrain=terrain, lean=True)
    for _ in range(2):
        path = assert_path_is_on_the_ground(curve)
        bare = sim.Ground([piece for piece in api.read_ground().placements if piece.name == terrain.name])
        assert (path.points[:, 2] - heights_under(bare, path.points)).max() < 0.3
        terrain.data.vertices[24].co.z += 8
    assert modifier.levels == 0


def test_a_duplicate_gets_its_own_road_and_a_deleted_road_stays_deleted(scene):
    first = track()
    mine = road_of(first).data.materials[0] = bpy.data.materials.new("Mine")
    before = vertices_of(road_of(first))
    second = first.copy()
    second.data = first.data.copy()
    scene.collection.objects.link(second)
    second.location.x = 500
    second.data.splines[0].bezier_points[0].co.z = 4
    assert_path_is_on_the_ground(second)
    assert np.array_equal(vertices_of(road_of(first)), before) and road_of(second).data.materials[0] == mine
    with bpy.context.temp_override(selected_objects=[road_of(second)]):
        bpy.ops.object.delete()
    second.location.x = 600
    assert api.track_path(second).width is None and len(scene.objects) == 3
    kept = road_of(first)
    api.remove_road(first, keep_mesh=True)
    first.data.splines[0].bezier_points[0].co.z = 4
    assert np.array_equal(vertices_of(kept), before)


def test_a_file_edited_without_skidpad_gets_its_road_on_opening(tmp_path):
    curve = track()
    following.stop_following()
    try:
        curve.data.splines[0].bezier_points[0].co.z = 4
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "track.blend"))
    finally:
        following.follow()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "track.blend"))
    assert assert_path_is_on_the_ground(bpy.data.objects["Path"]).points[0, 2] == pytest.approx(4.02)


def driven(scene, steer=0.0):
    car = base_car(location=(0, 0, 0.5))
    api.place_on_ground(car)
    scene.frame_end = 110
    key_intent(car, "throttle", {1: 1})
    key_intent(car, "steer", {1: steer})
    api.bake()
    return np.array(path_of(car.skidpad.chassis, range(1, 111, 5)))


@pytest.mark.parametrize(("barriers", "held"), [("WALL", True), ("GUARD_RAIL", True), ("NONE", False)])
def test_barriers_keep_a_car_in(scene, barriers, held):
    track(STRAIGHT, closed=False, barriers=barriers)
    assert (np.abs(driven(scene, steer=0.2)[:, 0]).max() < 9) == held


def test_surfaces_reach_the_tyres():
    track(STRAIGHT, closed=False, surface="ICE", verge_surface="DIRT")
    (piece,) = api.read_ground().placements
    assert {piece.surfaces[slot].grip for slot in np.unique(piece.mesh.slots)} == {0.1, 0.65, 1}


def test_bad_input_leaves_the_scene_as_it_was(scene, tmp_path):
    curve = curve_object([(0, 0, 0), (0, 0, 30)], "POLY")
    (tmp_path / "bad.csv").write_text("x,y\n0,0\n50,oops\n")
    for work, message in [
        (lambda: api.make_track(curve, width=3), "Path: it runs straight up"),
        (lambda: api.make_track(curve, width=-1), "width"),
        (lambda: api.make_track(curve, colour=1), "no field 'colour'"),
        (lambda: api.make_track(curve, terrain=curve), "must be a mesh"),
        (lambda: api.add_track("OVAL", barriers="HEDGE"), "barriers"),
        (lambda: api.add_track("SQUARE"), "one of OVAL"),
        (lambda: api.track_path(curve, 0), "spacing"),
        (lambda: api.remove_road(curve), "no road"),
        (lambda: api.import_track(tmp_path / "bad.csv"), "bad.csv: line 3, column 2"),
        (lambda: api.import_track(tmp_path / "none.csv"), "none.csv: it cannot be read"),
    ]:
        with pytest.raises(api.SkidpadError, match=message):
            work()
    assert list(bpy.data.objects) == [curve] and not bpy.data.meshes and curve.skidpad.track.width == 10


@pytest.mark.parametrize(
    ("name", "length"),
    [("tum-spa/Spa.csv", 7004), ("tum-suzuka/Suzuka.csv", 5807), ("geojson-monaco/mc-1929.geojson", 3337)],
)
def test_real_circuits(samples, name, length):
    assert bpy.ops.skidpad.import_track(filepath=str(samples / "tracks" / name)) == {"FINISHED"}
    path = api.track_path(bpy.context.object, 1)
    assert path.closed and path.length == pytest.approx(length, rel=0.005)
    assert np.abs(curvatures(path.points, True)).max() < 1 / 8
    assert_path_is_on_the_ground(bpy.context.object)


@pytest.mark.parametrize("scenery", ["hills", "floor", "dome", "none"])
def test_the_buttons_lay_a_road_over_a_landscape_that_would_bury_it(scenery):
    terrain = hills(30) if scenery == "hills" else None
    if scenery == "floor":
        bpy.ops.mesh.primitive_plane_add(size=400)
    elif scenery == "dome":
        bpy.ops.mesh.primitive_uv_sphere_add(radius=400)
    bpy.context.view_layer.objects.active = curve = curve_object(WINDING)
    assert bpy.ops.skidpad.make_track() == bpy.ops.skidpad.add_track(preset="SKID_PAD") == {"FINISHED"}
    assert curve.skidpad.track.terrain == bpy.context.object.skidpad.track.terrain == terrain
    assert not bpy.ops.skidpad.rig.poll()
