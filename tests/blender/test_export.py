"""Exports, read back by Blender and by readers that are not Blender's."""

import csv

import bmesh
import bpy
import numpy as np
import pytest
import ufbx
from cars import RADIUS, all_keys, base_car, key_intent, mesh_object, path_of, world_matrices
from glb import Glb
from mathutils import Matrix, Quaternion

from skidpad import api, cli
from skidpad.scene import compat
from skidpad.scene.export import formats
from skidpad.scene.importers import all_blocks

SPEED = 200 / 3.6
FPS, END = 24, 13
FRAMES = np.arange(1, END + 1)
NOSE_TO_X = np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]])


@pytest.fixture
def car(scene):
    """At 200 km/h, far from the origin, and turning."""
    root = base_car(location=(300, -200, 0))
    root.rotation_euler.z = 0.7
    root.skidpad.start_speed = SPEED
    root.skidpad.controller.top_speed = 70
    key_intent(root, "throttle", {1: 1})
    key_intent(root, "steer", {1: 0, END: 0.3})
    scene.frame_end = END
    api.bake()
    return root


def add_camera(parent=None):
    camera = bpy.data.objects.new("Chase", bpy.data.cameras.new("Chase"))
    bpy.context.scene.collection.objects.link(camera)
    camera.parent, camera.location, camera.rotation_euler = parent, (1, 6, 2), (1.3, 0, 3)
    return camera


def points_of(obj, frame):
    (matrix,) = world_matrices([obj], [frame])[0]
    mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    return np.array([vertex.co for vertex in mesh.vertices]) @ matrix[:3, :3].T + matrix[:3, 3]


def apart(points, others, one_way=False):
    """The furthest that a point of either cloud is from the other cloud."""
    distances = np.linalg.norm(points[:, None] - others, axis=2)
    return max(0 if one_way else distances.min(axis=0).max(), distances.min(axis=1).max())


def rolling_rate(before, after, axle, seconds):
    """Of a wheel's vertices about its axle, in rad/s."""
    a, b = (points - points.mean(axis=0) for points in (before, after))
    a, b = (points - np.outer(points @ axle, axle) for points in (a, b))
    return np.arctan2((np.cross(a, b) @ axle).sum(), (a * b).sum()) / seconds


def baked_rate(wheel, frame):
    curve = compat.fcurves(wheel.spin).find("rotation_euler")
    return (curve.evaluate(int(frame) + 1) - curve.evaluate(int(frame))) * FPS


@pytest.mark.parametrize("structure", ["OBJECTS", "ARMATURE"])
def test_gltf_plays_like_the_bake_in_another_reader(car, tmp_path, structure):
    assert bpy.ops.skidpad.export(filepath=str(tmp_path / "a.glb"), structure=structure) == {"FINISHED"}
    file = Glb(tmp_path / "a.glb")
    assert len(file.json["animations"]) == 1
    for wheel in car.skidpad.wheels:
        frames = np.arange(1, END, 0.37)
        places = [file.place(wheel.hub.name, frame / FPS) for frame in frames]
        assert np.abs(places - path_of(wheel.hub, frames)).max() < 1e-3
        (tyre,) = wheel.spin.children
        assert apart(file.points(tyre.name, 7 / FPS), points_of(tyre, 7)) < 1e-3
        for frame in (1.1, 6.52, 12.8):
            axle = world_matrices([wheel.hub], [frame])[0, 0, :3, 0]
            shapes = [file.points(tyre.name, frame / FPS + later) for later in (0, 0.002)]
            assert baked_rate(wheel, frame) > 0.9 * SPEED / RADIUS
            assert rolling_rate(*shapes, axle, 0.002) == pytest.approx(baked_rate(wheel, frame), rel=0.02)


def import_into_a_new_file(path, sample_rate):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    if path.suffix == ".fbx":
        bpy.ops.import_scene.fbx(filepath=str(path), anim_offset=0)
    elif path.suffix == ".glb":
        bpy.ops.import_scene.gltf(filepath=str(path))
    elif path.suffix == ".abc":
        bpy.context.scene.render.fps = round(sample_rate)  # Alembic counts in seconds
        bpy.ops.wm.alembic_import(filepath=str(path))
    else:
        bpy.context.scene.render.fps = round(sample_rate)  # Blender reads a USD time code as a frame
        bpy.ops.wm.usd_import(filepath=str(path))


@pytest.mark.parametrize(
    ("name", "preset"),
    [
        *((name, "GENERAL") for name in ("a.glb", "a.fbx", "a.abc", "a.usdc", "a.usdz")),
        *((name, preset) for name in ("a.fbx", "a.abc", "a.usdc") for preset in ("UNITY", "UNREAL")),
    ],
)
def test_it_comes_back_into_blender(car, tmp_path, name, preset):
    if not (kind := formats.FORMATS[name[1:]]).is_available:
        with pytest.raises(api.SkidpadError, match=f"has no {kind.name} exporter"):
            api.export(tmp_path / name)
        pytest.skip(f"this Blender was built without {kind.name}")
    turn = NOSE_TO_X if preset == "UNREAL" else np.eye(3)
    camera = add_camera(car.skidpad.chassis)
    view = turn @ world_matrices([camera], [END])[0, 0, :3]
    wheels = {
        wheel.spin.children[0].name: (
            path_of(wheel.hub, FRAMES) @ turn.T,
            turn @ world_matrices([wheel.hub], [6.3])[0, 0, :3, 0],
            baked_rate(wheel, 6.3),
        )
        for wheel in car.skidpad.wheels
    }
    done = api.export(tmp_path / name, preset=preset)
    import_into_a_new_file(tmp_path / name, done.sample_rate)
    fps = bpy.context.scene.render.fps
    assert fps == (FPS if preset == "GENERAL" and kind.has_subframes else done.sample_rate)

    if kind is formats.ALEMBIC and preset == "UNREAL":  # the format has no unit, so these are centimetres
        metres = bpy.data.objects.new("Metres", None)
        for obj in [obj for obj in bpy.context.scene.objects if not obj.parent]:
            obj.parent = metres
        bpy.context.scene.collection.objects.link(metres)
        metres.scale = (0.01,) * 3

    def at(frame):
        return (frame - (preset != "GENERAL")) * fps / FPS

    # Between two samples, the USD importer of 4.2 can turn a bone the long way round.
    first = 6.2 if kind is formats.USD and bpy.app.version < (5, 3) else 6.3
    for tyre, (hubs, axle, rate) in wheels.items():
        tyre = bpy.data.objects[tyre if kind.has_subframes else tyre.replace(" ", "_")]  # noqa: PLW2901
        centres = [points_of(tyre, at(frame)).mean(axis=0) for frame in FRAMES]
        assert np.linalg.norm(centres - hubs, axis=1).max() < 1e-3
        shapes = [points_of(tyre, at(frame)) for frame in (first, first + FPS / done.sample_rate)]
        assert rolling_rate(*shapes, axle, 1 / done.sample_rate) == pytest.approx(rate, rel=0.02)
    seen = world_matrices([bpy.data.objects["Chase"]], [at(END)])[0, 0, :3]
    seen[:, :3] /= np.linalg.norm(seen[:, :3], axis=0)
    assert np.abs(seen - view).max() < 1e-3


def test_meshes_keep_their_names_in_the_file(car, tmp_path):
    api.export(tmp_path / "a.glb")
    names = {obj.name for obj in car.children_recursive if obj.type == "MESH"}
    import_into_a_new_file(tmp_path / "a.glb", FPS)
    assert set(bpy.data.meshes.keys()) == names


def test_the_unreal_preset_in_another_fbx_reader(car, tmp_path):
    done = api.export(tmp_path / "a.fbx", preset="UNREAL")
    file = ufbx.load_file(str(tmp_path / "a.fbx"))
    nodes, animation, header = {node.name: node for node in file.nodes}, file.anim, file.settings
    assert header.unit_meters == pytest.approx(0.01) and header.axes.up == ufbx.CoordinateAxis.POSITIVE_Z
    assert header.frames_per_second == done.sample_rate == 120
    assert (animation.time_begin, animation.time_end) == pytest.approx((0, (END - 1) / FPS))
    assert all(
        tuple(node.local_transform.scale) == pytest.approx((1, 1, 1), abs=1e-5) for node in nodes.values()
    )
    bones = {name: node for name, node in nodes.items() if node.attrib_type == ufbx.ElementType.BONE}
    assert [name for name, bone in bones.items() if bone.node_depth == nodes["Armature"].node_depth + 1] == [
        "root"
    ]
    assert nodes["Car Hub Front Left"].local_transform.translation.x == pytest.approx(130, abs=0.1)

    def pose(names, frame):
        matrix = Matrix()
        for name in names:
            local = ufbx.evaluate_transform(animation, nodes[name], (frame - 1) / FPS)
            x, y, z, w = local.rotation
            matrix @= Matrix.LocRotScale(local.translation, Quaternion((w, x, y, z)), local.scale)
        return matrix

    for wheel in car.skidpad.wheels:
        chain = ("Armature", "root", "Car Chassis", wheel.hub.name)
        places = np.array([pose(chain, frame).translation for frame in FRAMES])
        assert np.abs(places - 100 * path_of(wheel.hub, FRAMES) @ NOSE_TO_X.T).max() < 0.1
        for frame in np.arange(1.03, END, 0.25):
            turn = (
                pose([wheel.spin.name], frame).inverted() @ pose([wheel.spin.name], frame + 0.01)
            ).to_euler()
            assert turn.y * FPS / 0.01 == pytest.approx(baked_rate(wheel, frame), rel=0.02)


def test_the_command_line_exports(car, car_file, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    assert cli.main(["export", str(tmp_path / "shot.blend"), "--preset", "godot"]) == 0
    assert "root" in Glb(tmp_path / "shot.glb").names
    assert cli.main(["export", str(tmp_path / "shot.blend")]) == 1
    assert (
        cli.main(["bake", str(car_file), "--throttle", "1", "--end", "12", "-o", str(tmp_path / "a.glb")])
        == 0
    )
    assert Glb(tmp_path / "a.glb").tracks


def test_export_leaves_the_file_as_it_was(car, scene, tmp_path):
    body = bpy.data.objects["Car Body"]
    body.hide_viewport = True
    add_camera()
    scene.frame_set(5)
    car.skidpad.intent.steer = -1  # not keyed yet

    def state():
        return (
            {(block, block.name, block.users) for block in all_blocks()},
            all_keys(),
            bpy.context.scene,
            [*bpy.app.handlers.frame_change_post],
        )

    before = state()
    for name in ("a.glb", "a.fbx"):
        api.export(tmp_path / name, preset="UNREAL")
        assert state() == before
    for pauses in (1, 2, 1000):  # stopped early, later, and just before it writes
        work = api.export.steps(tmp_path / "stopped.fbx")
        next(step for count, step in enumerate(work, 1) if count == pauses or not step.can_stop)
        work.close()
        assert state() == before
    assert (scene.frame_current, car.skidpad.intent.steer, body.hide_viewport) == (5, -1, True)
    assert "Car Body" in Glb(tmp_path / "a.glb").names
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.fbx", "a.glb"]


@pytest.mark.parametrize("structure", ["OBJECTS", "ARMATURE"])
def test_constrained_mirrored_and_instanced_parts_keep_their_shapes(scene, tmp_path, structure):
    scene.unit_settings.scale_length = 0.01
    root = base_car()
    root.scale = np.multiply(root.scale, 1.3)
    chassis, hub = root.skidpad.chassis, root.skidpad.wheels[0].hub
    corner = Matrix.Translation((0.1, 0.4, 0.2))
    spring = mesh_object("Spring", bmesh.ops.create_cube, chassis, size=0.2, matrix=corner)
    spring.location = (0.5, -1.3, 1)
    stretch = spring.constraints.new("STRETCH_TO")
    stretch.target, stretch.rest_length = hub, 80
    cap = mesh_object("Cap", bmesh.ops.create_cube, spring, size=0.1, matrix=corner)
    cap.rotation_euler = (0.3, 0.4, 0.5)
    mirror = mesh_object("Mirror", bmesh.ops.create_cube, hub, size=0.2, matrix=corner)
    mirror.scale, mirror.rotation_euler = (-1, 2, 1), (0.5, 0, 0.3)
    flag = mesh_object("Flag", bmesh.ops.create_cube, root, size=0.2, matrix=corner)
    cutter = mesh_object("Cutter", bmesh.ops.create_cube, chassis, size=1)
    cutter.hide_render = True
    holder = bpy.data.objects.new("Cargo", None)
    holder.parent, holder.location, holder.instance_type = chassis, (0, 0, 2), "COLLECTION"
    holder.instance_collection = bpy.data.collections.new("Crate")
    holder.instance_collection.objects.link(bpy.data.objects.new("Crate", cutter.data))
    scene.collection.objects.link(holder)
    key_intent(root, "throttle", {1: 1})
    key_intent(root, "steer", {1: 1})
    scene.frame_end = 30
    api.bake()
    api.export(tmp_path / "a.glb", structure=structure)
    file = Glb(tmp_path / "a.glb")
    for obj in (spring, cap, mirror, flag):
        name = f"{obj.name} Mesh" if f"{obj.name} Mesh" in file.names else obj.name
        for frame in (1, 12, 30):
            assert apart(file.points(name, frame / FPS), points_of(obj, frame) / 100) < 1e-3
    assert np.abs(file.points("Cargo", 30 / FPS).mean(axis=0) - path_of(holder, [30]) / 100).max() < 1e-3
    assert not any(node["name"] == "Cutter" and "mesh" in node for node in file.nodes)


def test_root_motion_moves_the_root_bone_and_without_it_the_car_stays(car, tmp_path):
    camera = add_camera()
    gap = np.linalg.norm(path_of(camera, [END]) - path_of(car.skidpad.chassis, [END]))
    for travels in (True, False):
        api.export(tmp_path / "a.glb", preset="GODOT", root_motion=travels, overwrite=True)
        file, end = Glb(tmp_path / "a.glb"), (END - 1) / FPS
        place = path_of(car.skidpad.chassis, [END])[0] * travels
        for bone in ("root", "Car Chassis"):
            assert np.abs(file.place(bone, end) - place).max() < 1e-3
        assert np.linalg.norm(file.place("Chase", end) - place) == pytest.approx(gap, abs=1e-3)
        assert file.place("Car Hub Front Left", None) == pytest.approx((0.8, -1.3, RADIUS), abs=0.02)


def test_unreal_gets_a_file_for_each_vehicle(car, tmp_path):
    base_car("Van/2", (10, 0, 0))
    done = api.export(tmp_path / "a.glb", preset="UNREAL")
    assert [path.name for path in done.files] == ["a.glb", "a_Van_2.glb"]
    assert done.warnings == ["Van/2 has no bake, so it stands still"]
    assert [len(Glb(path).json["skins"]) for path in done.files] == [1, 1]
    (tmp_path / "b_Van_2.glb").write_text("mine")
    with pytest.raises(api.SkidpadError, match=r"b_Van_2\.glb exists"):
        api.export(tmp_path / "b.glb", preset="UNREAL")
    assert (tmp_path / "b_Van_2.glb").read_text() == "mine" and not (tmp_path / "b.glb").exists()


def test_several_skeletons_come_back_from_one_fbx(car, tmp_path):
    base_car("Car 2", (10, 0, 0)).skidpad.start_speed = 10
    api.bake()
    bpy.data.objects["Car Body"].name = "A Body"
    bodies = {name: points_of(bpy.data.objects[name], END) for name in ("A Body", "Car 2 Body")}
    api.export(tmp_path / "a.fbx", structure="ARMATURE")
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.import_scene.fbx(filepath=str(tmp_path / "a.fbx"), anim_offset=0)
    for name, points in bodies.items():
        assert apart(points_of(bpy.data.objects[name], END), points) < 1e-3


def test_skinned_belts_run_and_may_stand_still(scene, tmp_path):
    tank = api.add_vehicle("TANK")
    tank.skidpad.start_speed, scene.frame_end = 4, 4
    api.bake()
    belt = tank.skidpad.belts.left
    api.export(tmp_path / "a.glb", structure="ARMATURE")
    assert apart(Glb(tmp_path / "a.glb").points(belt.name, 4 / FPS)[::50], points_of(belt, 4), True) < 1e-3
    assert not api.export(tmp_path / "b.glb", belt_links=False).warnings
    assert not any("Link" in name for name in Glb(tmp_path / "b.glb").names)


def test_effects_stay_out_and_tyres_stay_round(car, tmp_path):
    api.export(tmp_path / "plain.glb")
    for add in (api.add_lights, api.add_skid_marks, api.add_dust, api.flatten_tyres, api.add_sound):
        add(car)
    assert api.export(tmp_path / "dressed.glb", skid_marks=False).warnings == [
        "The dust and smoke of Car stay in Blender"
    ]
    plain, dressed = Glb(tmp_path / "plain.glb"), Glb(tmp_path / "dressed.glb")
    assert sorted(dressed.names) == sorted(plain.names)
    assert apart(*(file.points("Car Tyre Front Left", 0.2) for file in (plain, dressed))) < 1e-5
    assert all(m.show_viewport for obj in bpy.data.objects for m in obj.modifiers)


def test_a_character_keeps_its_skin(car, scene, tmp_path):
    bpy.ops.object.armature_add(location=(1, 2, 0))
    rig = bpy.context.object
    rig.scale = (0.5,) * 3
    skin = mesh_object("Skin", bmesh.ops.create_cube, rig, size=1)
    skin.vertex_groups.new(name="Bone").add(range(6), 1, "REPLACE")
    skin.modifiers.new("Armature", "ARMATURE").object = rig
    for frame in (1, END):
        rig.pose.bones["Bone"].rotation_quaternion = (1, frame / END, 0, 0.2)
        rig.pose.bones["Bone"].keyframe_insert("rotation_quaternion", frame=frame)
    api.export(tmp_path / "a.glb", [skin])
    file = Glb(tmp_path / "a.glb")
    assert "Car Body" not in file.names
    assert apart(file.points("Skin", 9 / FPS), points_of(skin, 9)) < 1e-3


def test_too_few_samples_get_a_warning(car, tmp_path):
    assert "wrong way" in api.export(tmp_path / "a.glb", samples_per_frame=1).warnings[0]


def test_telemetry_table(car, tmp_path):
    car.name = '=1+1, "Ünï"'
    api.add_vehicle("TRUCK", (0, 0, 0))
    api.bake()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.skidpad.export(filepath="//a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    car = bpy.data.objects['=1+1, "Ünï"']
    assert len(rows) == 2 * END and rows[0]["vehicle"] == f"'{car.name}"
    row = rows[6]
    assert (row["frame"], float(row["time [s]"]), row["source"]) == ("7", 6 / FPS, "KEYS")
    assert float(row["speed [m/s]"]) == pytest.approx(api.drive_state(car, 7).speed)
    assert float(row["wheel_3_load [N]"]) == pytest.approx(api.wheel_telemetry(car, 3, 7).load)
    assert float(row["y [m]"]) == pytest.approx(path_of(car.skidpad.chassis, [7])[0, 1], abs=1e-3)
    assert row["wheel_4_load [N]"] == "" and float(rows[-1]["wheel_4_load [N]"]) > 0


def test_settings_go_to_json_and_back(car, tmp_path):
    car.skidpad.body.mass, car.skidpad.axles[0].spring_rate = 1777, 51000
    api.bake()
    before = path_of(car.skidpad.chassis, FRAMES)
    bpy.ops.skidpad.export(filepath=str(tmp_path / "a.json"))
    api.apply_preset(car, "BUGGY")
    api.apply_preset(car, tmp_path / "a.json")
    api.bake()
    assert np.abs(path_of(car.skidpad.chassis, FRAMES) - before).max() < 1e-4


def test_bad_requests_are_named(car, tmp_path):
    (tmp_path / "file").write_text("")
    (tmp_path / "old.glb").write_text("mine")
    for path, options, message in (
        (tmp_path / "absent" / "a.glb", {}, r"absent.a\.glb could not be written"),
        (tmp_path / "file" / "a.csv", {}, r"file.a\.csv could not be written"),
        (tmp_path / "old.glb", {}, r"old\.glb exists"),
        (tmp_path / "a.obj", {}, r"a\.obj must end with"),
        ("//a.glb", {}, "has not been saved"),
        (tmp_path / "a.glb", {"preset": "MAYA"}, "preset must be one of"),
        (tmp_path / "a.glb", {"samples": 2}, "no option samples"),
        (tmp_path / "a.glb", {"objects": []}, "nothing to export"),
    ):
        with pytest.raises(api.SkidpadError, match=message):
            api.export(path, **options)
    with pytest.raises(RuntimeError, match="absent"):
        bpy.ops.skidpad.export(filepath=str(tmp_path / "absent" / "a.fbx"))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["file", "old.glb"]


def test_baked_props_go_along_and_scenery_does_not(car, tmp_path):
    crate = mesh_object("Crate", bmesh.ops.create_cube, size=1)
    crate.location, crate.scale, crate.rotation_euler = (0, 0, 0.9), (1, 2, 0.5), (0.6, 0.2, 0)
    mesh_object("Floor", bmesh.ops.create_grid, size=500, x_segments=1, y_segments=1)
    api.make_props(crate)
    api.bake()
    for structure, name in (("OBJECTS", "Crate"), ("ARMATURE", "Crate Mesh")):
        api.export(tmp_path / "a.glb", structure=structure, overwrite=True)
        file = Glb(tmp_path / "a.glb")
        assert "Floor" not in file.names and apart(points_of(crate, 1), points_of(crate, END)) > 0.1
        assert apart(file.points(name, END / FPS), points_of(crate, END)) < 1e-3


def test_the_scenery_goes_along_when_asked_for(car, tmp_path):
    road = api.add_track("SKID_PAD").skidpad.track.road
    mesh_object("Helper", bmesh.ops.create_cube, size=1).hide_render = True
    api.add_skid_marks(car)
    api.export(tmp_path / "plain.glb")
    api.export(tmp_path / "set.glb", scenery=True)
    plain, file = Glb(tmp_path / "plain.glb"), Glb(tmp_path / "set.glb")
    assert set(file.names) - set(plain.names) == {road.name, road.parent.name}
    assert apart(file.points(road.name, END / FPS), points_of(road, END)) < 1e-3
    paving = [material for material in file.json["materials"] if material["name"].startswith("Track")]
    assert len(paving) > 1
    for material in paving:
        colour = material["pbrMetallicRoughness"].get("baseColorFactor")
        assert colour == pytest.approx(bpy.data.materials[material["name"]].diffuse_color[:])


def test_one_frame_of_a_library_override(car, tmp_path):
    collection = bpy.data.collections.new("Garage")
    for obj in bpy.data.objects:
        collection.objects.link(obj)
    bpy.data.libraries.write(str(tmp_path / "library.blend"), {collection})
    place = points_of(bpy.data.objects["Car Body"], 5)
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (_, loaded):
        loaded.collections = ["Garage"]
    scene = bpy.context.scene
    loaded.collections[0].override_hierarchy_create(scene, bpy.context.view_layer)
    scene.frame_start = scene.frame_end = 5
    names = {obj: obj.name for obj in bpy.data.objects}
    at_rest = np.array([vertex.co for vertex in bpy.data.objects["Car Body"].data.vertices])
    for structure, wanted in (("OBJECTS", place), ("ARMATURE", at_rest)):
        api.export(tmp_path / "a.glb", structure=structure, overwrite=True)
        api.export(tmp_path / "a.fbx", structure=structure, overwrite=True)
        assert apart(Glb(tmp_path / "a.glb").points("Car Body", 5 / FPS), wanted) < 1e-3
    assert names == {obj: obj.name for obj in bpy.data.objects}
