"""The ground is never stale, and never rebuilt without cause."""

import bmesh
import bpy
import numpy as np
import pytest
from cars import base_car, key_intent
from grounds import (
    box,
    collection_of,
    found,
    from_faces,
    grid,
    instance_on_vertices,
    patch_of,
    points_of,
    shaded,
    top_of,
)
from mathutils import Matrix

from skidpad import api, sim
from skidpad.scene import arrays

WAYS = ["shown", "render only", "eye", "disabled", "ground excluded", "ground disabled"]


@pytest.fixture(params=WAYS)
def road(request, scene):
    """A road that has been read once, in each state that is read or watched in its own way."""
    obj, way = grid(), request.param
    if way == "render only":
        obj.modifiers.new("Finer", "TRIANGULATE").show_viewport = False
    if way.startswith("ground"):
        scene.skidpad.ground.collection = collection_of(obj)
        bpy.context.view_layer.layer_collection.children[0].exclude = way.endswith("excluded")
    if way == "eye":
        obj.hide_set(True)
    obj.hide_viewport = way.endswith("disabled")
    assert top_of("Road") == 0
    return obj


def set_vertex(obj, z):
    obj.data.vertices[0].co.z = z


def set_in_bulk(obj, z):
    points = arrays.read(obj.data.vertices, "co", np.float32, 3)
    points[:, 2] = z
    obj.data.attributes["position"].data.foreach_set("vector", points.ravel())
    if bpy.app.version < (4, 3):  # where Blender itself shows the old shape until it is told
        obj.data.update()


def set_with_bmesh(obj, z):
    shape = bmesh.new()
    shape.from_mesh(obj.data)
    next(iter(shape.verts)).co.z = z
    shape.to_mesh(obj.data)


def transform_and_update(obj, z):
    obj.data.transform(Matrix.Translation((0, 0, z - obj.data.vertices[0].co.z)))
    obj.data.update()


def swap_mesh(obj, z):
    obj.data = obj.data.copy()
    set_vertex(obj, z)


def displace(obj, z):
    modifier = obj.modifiers.get("Lift") or obj.modifiers.new("Lift", "DISPLACE")
    modifier.direction, modifier.mid_level, modifier.strength = "Z", 0, z


def shape_key(obj, z):
    if not obj.data.shape_keys:
        obj.shape_key_add()
        obj.shape_key_add().data[0].co.z = 10
    obj.data.shape_keys.key_blocks[1].value = z / 10


def move(obj, z):
    obj.location.z = z


def move_parent(obj, z):
    if not obj.parent:
        obj.parent = from_faces("Parent", [])
    obj.parent.location.z = z


def move_target(obj, z):
    """Edits an object that only a modifier for renders uses."""
    if "Drape" not in obj.modifiers:
        drape = obj.modifiers.new("Drape", "SHRINKWRAP")
        drape.target, drape.show_viewport = grid("Target", 100), False
        collection_of(drape.target, linked=False)
    obj.modifiers["Drape"].target.location.z = z


EDITS = [
    set_vertex,
    set_in_bulk,
    set_with_bmesh,
    transform_and_update,
    swap_mesh,
    displace,
    shape_key,
    move,
    move_parent,
    move_target,
]


@pytest.mark.parametrize("seed", range(2))
def test_every_edit_from_python_is_seen(road, seed):
    """Runs each kind of edit three times, in a seeded order."""
    random = np.random.default_rng(seed)
    flat = road.data.copy()
    for edit in random.permutation(EDITS):
        for z in (1, 2, 3):
            edit(road, z)
            if random.random() < 0.5:
                bpy.context.view_layer.update()
            assert top_of("Road") == pytest.approx(z), edit.__name__
        road.data, road.parent, road.location = flat.copy(), None, (0, 0, 0)
        for name in {"Lift", "Drape"} & set(road.modifiers.keys()):
            road.modifiers.remove(road.modifiers[name])
        assert top_of("Road") == 0, edit.__name__


def test_moves_surfaces_and_names_keep_the_shape(road):
    shape = patch_of("Road").shape
    road.location.x = 5
    assert points_of("Road")[:, 0].max() == 15
    road.skidpad.ground.surface = "ICE"
    assert patch_of("Road").surfaces == [sim.SURFACES["ICE"]]
    api.set_surface(shaded(road), "DIRT")
    assert patch_of("Road").surfaces == [sim.SURFACES["DIRT"]]
    road.data.materials[0] = None
    assert patch_of("Road").surfaces == [sim.SURFACES["ICE"]]
    road.name = 'A "lane"'
    road.data.update()
    assert patch_of('A "lane"').shape is shape
    bpy.data.objects.remove(road)
    assert not found().patches


def test_frame_changes_are_seen(road, scene):
    displace(road, 0)
    for frame in (1, 5):
        road.modifiers["Lift"].strength = road.location.z = frame
        road.modifiers["Lift"].keyframe_insert("strength", frame=frame)
        road.keyframe_insert("location", frame=frame)
    scene.frame_set(1)
    assert top_of("Road") == 2
    scene.frame_set(5)
    assert top_of("Road") == 10
    scene.frame_current = 1
    assert top_of("Road") == 2


def test_driving_a_vehicle_changes_nothing(road):
    car = base_car()
    patches = found().patches
    key_intent(car, "throttle", {1: 0, 10: 1})
    car.location.x = 3
    assert found().patches is patches


def test_edit_and_sculpt_modes_are_seen_and_kept():
    road, twin = grid(), grid("Twin")
    twin.data = road.data
    bpy.context.view_layer.objects.active = road
    bpy.ops.object.mode_set(mode="EDIT")
    for z in (1, 2):
        next(iter(bmesh.from_edit_mesh(road.data).verts)).co.z = z
        bmesh.update_edit_mesh(road.data)
        assert top_of("Road") == top_of("Twin") == z and road.mode == "EDIT"
    displace(road, 1)
    road.modifiers["Lift"].show_in_editmode = False
    assert top_of("Road") == 3
    for z, mode in enumerate(("SCULPT", "SCULPT", "VERTEX_PAINT", "WEIGHT_PAINT"), 4):
        bpy.ops.object.mode_set(mode=mode)
        set_in_bulk(road, z)
        assert top_of("Road") == z + 1 and road.mode == mode


def test_undo_and_redo_are_seen(road):
    bpy.ops.ed.undo_push()
    set_vertex(road, 1)
    api.set_surface(road, "ICE")
    bpy.ops.ed.undo_push()
    assert top_of("Road") == 1
    bpy.ops.ed.undo()
    assert top_of("Road") == 0 and patch_of("Road").surfaces == [sim.Surface()]
    bpy.ops.ed.redo()
    assert top_of("Road") == 1


def test_loading_a_file_is_seen_and_keeps_equal_shapes(tmp_path):
    road, ramp = grid(), box("Ramp")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    set_vertex(road, 1)
    shape = patch_of(ramp.name).shape
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    assert top_of("Road") == 0 and patch_of("Ramp").shape is shape


def test_visibility_materials_units_and_scenes_are_seen(scene):
    road = grid(location=(0, 0, 100))
    material = shaded(road, "ShaderNodeBsdfDiffuse")
    api.set_surface(material, "ICE")
    assert patch_of("Road").surfaces[0].grip == 0.1
    bpy.data.materials.remove(material)
    assert patch_of("Road").surfaces[0].grip == 1
    for owner, name, value in (
        (road, "hide_render", True),
        (road, "visible_camera", False),
        (road, "display_type", "WIRE"),
        (collection_of(road), "hide_render", True),
    ):
        before = getattr(owner, name)
        assert found().colliding
        setattr(owner, name, value)
        assert not found().colliding, name
        setattr(owner, name, before)
    scene.unit_settings.scale_length = 0.01
    assert top_of("Road") == pytest.approx(1)
    other = bpy.data.scenes.new("Other")
    with bpy.context.temp_override(scene=other, view_layer=other.view_layers[0]):
        assert not found().colliding
    handlers = bpy.app.handlers.depsgraph_update_post
    kept, handlers[:] = handlers[:], []
    try:
        road.location.z = 200
        bpy.context.view_layer.update()
        assert top_of("Road") == pytest.approx(2)
    finally:
        handlers += [handler for handler in kept if handler not in handlers]


def test_a_part_taken_off_a_vehicle_becomes_ground():
    base_car()
    assert not found().colliding
    bpy.data.objects["Car Body"].parent = None
    assert set(found().colliding) == {"Car Body"}


@pytest.mark.parametrize("as_instance", [True, False])
def test_editing_or_deleting_a_prototype_is_seen(road, as_instance):
    block = box("Block", (2, 2, 2))
    instance_on_vertices(road, block, as_instance)
    assert top_of("Road") == 1
    set_vertex(block, 4)
    assert top_of("Road") == 4
    road.location.z = 1
    assert top_of("Road") == 5
    road.location.z = 0
    bpy.data.objects.remove(block)
    assert top_of("Road") == 0


@pytest.mark.parametrize(
    ("seed", "joined", "cut"), [(0, 0, 0), (1, 0, 0.3), (2, 0.005, 0.3), (3, 0.3, 0), (4, 0, 1)]
)
def test_triangles_are_those_that_blender_draws(seed, joined, cut):
    random, road = np.random.default_rng(seed), grid(size=60, cuts=60)
    shape = bmesh.new()
    shape.from_mesh(road.data)
    for vertex in shape.verts:
        vertex.co = np.add(vertex.co, random.normal(0, 0.4, 3))  # enough to make some quads concave
    bmesh.ops.dissolve_edges(shape, edges=[edge for edge in shape.edges if random.random() < joined])
    bmesh.ops.triangulate(shape, faces=[face for face in shape.faces if random.random() < cut])
    for face in shape.faces:
        face.material_index = int(random.integers(3))
    shape.to_mesh(road.data)
    for _ in range(3):
        shaded(road)
    read, drawn = patch_of("Road").shape, road.data.loop_triangles
    assert np.array_equal(read.triangles, arrays.read(drawn, "vertices", np.int32, 3))
    assert np.array_equal(read.slots, arrays.read(drawn, "material_index", np.int32))


def test_quads_are_split_anew_where_vertices_move():
    random, road = np.random.default_rng(0), grid(size=60, cuts=60)
    first = patch_of("Road").shape.triangles
    for vertex in road.data.vertices[:][::5]:
        vertex.co = np.add(vertex.co, random.normal(0, 0.6, 3))
    read = patch_of("Road").shape.triangles
    assert np.array_equal(read, arrays.read(road.data.loop_triangles, "vertices", np.int32, 3))
    assert not np.array_equal(read, first)
