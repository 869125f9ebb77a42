"""Colours, the body material, Chassis Mesh, and importing files."""

import bmesh
import bpy
import numpy as np
import pytest
from cars import base_car, mesh_object
from mathutils import Matrix

from skidpad import api
from skidpad.scene import chassis_mesh
from skidpad.scene.importers import all_blocks
from skidpad.scene.rigging.parts import read_parts
from skidpad.scene.vehicles import read_settings

RED, GREEN = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0)


def colours(obj):
    """Of the slots' materials, which must agree between renders and Solid view."""
    found = set()
    for material in filter(None, (slot.material for slot in obj.material_slots)):
        shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
        if shader.inputs["Base Color"].default_value[:3] == material.diffuse_color[:3]:
            found.add(material.diffuse_color[:3])
    return found


def tyre(root):
    return root.skidpad.wheels[0].spin.children[0]


def seen(objects):
    parts, _ = read_parts(
        [obj for obj in objects if not obj.hide_render], bpy.context.evaluated_depsgraph_get()
    )
    return np.concatenate([part.vertices for part in parts])


def loose_car(matrix):
    """One mesh: a body of 16 vertices, whose cabin is set back, and four wheels."""
    shape = bmesh.new()
    for centre, size in (((0, 0, 0.6), (1.3, 4, 0.6)), ((0, 0.5, 1.15), (1.2, 1.8, 0.5))):
        bmesh.ops.create_cube(shape, size=1, matrix=Matrix.LocRotScale(centre, None, size))
    for x, y in np.ndindex(2, 2):
        place = Matrix.Translation((1.6 * x - 0.8, 2.4 * y - 1.2, 0.33)) @ Matrix.Rotation(np.pi / 2, 4, "Y")
        bmesh.ops.create_cone(
            shape, cap_ends=True, segments=24, radius1=0.33, radius2=0.33, depth=0.2, matrix=place
        )
    obj = mesh_object("Donor", bmesh.ops.create_cube)
    shape.to_mesh(obj.data)
    obj.matrix_world = matrix
    return obj


@pytest.mark.parametrize("linked", [False, True])
def test_colours_apply_at_once_and_a_duplicate_gets_its_own(linked):
    first, other = api.add_vehicle("KART"), api.add_vehicle("KART")
    first.skidpad.style.tyre_colour = RED
    for obj in bpy.context.scene.objects:
        obj.select_set(obj == first or obj in first.children_recursive)
    bpy.context.view_layer.objects.active = first
    bpy.ops.object.duplicate(linked=linked)
    twin = bpy.context.object
    twin.skidpad.style.tyre_colour = GREEN
    assert RED in colours(tyre(first)) and GREEN not in colours(tyre(first))
    assert GREEN in colours(tyre(twin)) and RED not in colours(tyre(twin))
    assert not {RED, GREEN} & colours(tyre(other))
    count = len(bpy.data.materials)
    for step in range(5):
        twin.skidpad.style.tyre_colour = first.skidpad.style.rim_colour = (step / 4, 0, 1)
    assert len(bpy.data.materials) == count


def test_a_body_material_covers_the_paint_and_comes_off_again():
    root = api.add_vehicle("KART")
    body = bpy.data.objects["Kart Body"]
    before = [slot.material.diffuse_color[:] for slot in body.material_slots]
    root.skidpad.style.material = mine = bpy.data.materials.new("Mine")
    assert [slot.material for slot in body.material_slots].count(mine) == 1
    root.skidpad.style.material = None
    assert [slot.material.diffuse_color[:] for slot in body.material_slots] == before


@pytest.mark.parametrize("name", ["kenney-suv", "quaternius-sports-car", "kaykit-sedan"])
def test_imported_wheels_keep_their_materials_until_a_colour_is_set(import_model, name):
    import_model(name)
    bpy.ops.skidpad.rig()
    root = bpy.context.object
    wheel, style = tyre(root), root.skidpad.style

    def face_materials():
        return [wheel.material_slots[face.material_index].material for face in wheel.data.polygons]

    own = face_materials()
    style.tyre_colour, style.rim_colour = RED, GREEN
    into_spin = root.skidpad.wheels[0].spin.matrix_world.inverted() @ wheel.matrix_world
    reach = [(into_spin @ face.center).yz.length for face in wheel.data.polygons]
    assert face_materials()[np.argmax(reach)].diffuse_color[:3] == RED
    assert GREEN in {material.diffuse_color[:3] for material in face_materials()}
    style.use_tyre_colour = style.use_rim_colour = False
    assert face_materials() == own


def test_a_chassis_mesh_loses_its_wheels_and_leaves_the_source_and_the_physics(scene):
    root = base_car(location=(5, 5, 0))
    donor = loose_car(Matrix.LocRotScale((30, 0, 2), Matrix.Rotation(1.0, 3, "Z"), (100, 100, 100)))
    blocks, source, physics = all_blocks(), seen([donor]), repr(read_settings(root, scene))
    for _ in range(2):  # the second replaces the first
        holder = api.set_chassis_mesh(root, donor)
    body = seen(holder.children) - (5, 5, 0)
    assert len(body) == 16 and bpy.data.objects["Car Body"].hide_render
    assert np.ptp(body[:, 1]) == pytest.approx(4 * 2.6 / 2.4, rel=0.01)  # by the wheelbases
    assert np.array_equal(seen([donor]), source) and repr(read_settings(root, scene)) == physics
    bpy.ops.skidpad.restore_body()
    assert all_blocks() == blocks and not bpy.data.objects["Car Body"].hide_render


@pytest.mark.parametrize("unit", [1, 0.01])
@pytest.mark.parametrize("stretch", [False, True])
def test_fit_and_center_moves_only_the_visual(scene, unit, stretch):
    scene.unit_settings.scale_length = unit
    root = base_car()
    physics = repr(read_settings(root, scene))
    holder = api.set_chassis_mesh(root, mesh_object("Head", bmesh.ops.create_monkey), remove_wheels=False)
    holder.location, holder.rotation_euler, holder.scale = (3, 1, 2), (0, 0, np.pi / 2), (5, 1, 2)
    bpy.ops.skidpad.fit_chassis_mesh(stretch=stretch)
    body, box = seen(holder.children) * unit, root.skidpad.body
    assert (body.min(axis=0) + body.max(axis=0)) / 2 == pytest.approx(box.box_centre[:], abs=1e-4)
    filled = np.ptp(body, axis=0) / box.box_size
    assert filled.max() == pytest.approx(1, abs=1e-4) and (filled.min() > 0.999) == stretch
    assert stretch or np.ptp(holder.scale[:]) < 1e-5
    assert holder.rotation_euler.z == pytest.approx(np.pi / 2) and repr(read_settings(root, scene)) == physics


def test_a_hidden_collection_with_a_mirror_object_and_text_is_copied_as_it_looks(scene):
    root = base_car()
    half = mesh_object("Half", bmesh.ops.create_cube, size=1, matrix=Matrix.Translation((1, 0, 0)))
    half.modifiers.new("Mirror", "MIRROR").mirror_object = plane = bpy.data.objects.new("Plane", None)
    half.hide_viewport = True
    kit = bpy.data.collections.new("Kit")
    for obj in (half, plane, bpy.data.objects.new("Badge", bpy.data.curves.new("Badge", "FONT"))):
        kit.objects.link(obj)
    bpy.context.view_layer.objects.active = root
    bpy.ops.skidpad.set_chassis_mesh(source_type="COLLECTION", source="Kit", remove_wheels=False)
    holder = root.skidpad.style.chassis_mesh
    before = seen(holder.children)
    root.location.x += 10
    assert len(holder.children) == 2 and half.hide_viewport
    assert seen(holder.children) == pytest.approx(before + np.array((10, 0, 0)), abs=1e-4)


@pytest.mark.parametrize(
    "name",
    ["kenney-suv", "quaternius-sports-car", "quaternius-suv-blend", "cesium-milk-truck", "gazebo-ambulance"],
)
def test_a_file_becomes_the_body_with_its_own_materials(samples, labels, scene, name):
    root = base_car()
    before = set(bpy.data.objects)
    holder = api.set_chassis_mesh(root, samples / "models" / labels[name]["file"])
    assert set(bpy.data.objects) - before == {holder, *holder.children} and len(bpy.data.scenes) == 1
    assert all(mesh.users for mesh in bpy.data.meshes) and bpy.context.object == root
    assert all(obj.material_slots[0].material for obj in holder.children)
    body = seen(holder.children)
    assert np.ptp(body[:, 1]) > 1.5 * np.ptp(body[:, 0])
    for wheel in root.skidpad.wheels:
        below_hub = (np.abs(body - wheel.hub.location)[:, :2] < 0.12).all(axis=1) & (body[:, 2] < 0.2)
        assert not below_hub.any()


def test_unstyling_gives_the_model_back_and_keeps_what_the_user_attached():
    root = base_car()
    root.skidpad.style.tyre_colour = RED
    holder = api.set_chassis_mesh(root, loose_car(Matrix()))
    aerial = mesh_object("Aerial", bmesh.ops.create_cube, holder.children[0], size=0.1)
    place = seen([aerial])
    chassis_mesh.unstyle(root)
    assert seen([aerial]) == pytest.approx(place, abs=1e-5)
    assert not colours(tyre(root)) and not bpy.data.objects["Car Body"].hide_viewport


@pytest.mark.parametrize("name", ["missing.glb", "notes.txt", "bad.glb", "bad.fbx", "bad.obj", "bad.blend"])
def test_a_bad_file_is_named_and_changes_nothing(tmp_path, name):
    root = base_car()
    if name != "missing.glb":
        (tmp_path / name).write_text("no model here")
    before = all_blocks()
    with pytest.raises(api.SkidpadError, match=name):
        api.set_chassis_mesh(root, tmp_path / name)
    assert all_blocks() == before and not bpy.data.objects["Car Body"].hide_render


def test_a_body_copied_from_another_vehicle_keeps_its_paint():
    root, donor = api.add_vehicle("KART"), api.add_vehicle("KART")
    donor.skidpad.style.paint_colour = GREEN
    holder = api.set_chassis_mesh(root, donor)
    donor.skidpad.style.paint_colour = RED
    shown = set().union(*map(colours, holder.children))
    assert GREEN in shown and RED not in shown


def test_colours_and_presets_work_on_a_library_override_and_are_saved(tmp_path):
    api.add_vehicle("KART")
    kit = bpy.data.collections.new("Kit")
    for obj in bpy.data.objects:
        kit.objects.link(obj)
    bpy.data.libraries.write(str(tmp_path / "kart.blend"), {kit})
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "kart.blend"), link=True) as (_, linked):
        linked.collections = ["Kit"]
    linked.collections[0].override_hierarchy_create(
        bpy.context.scene, bpy.context.view_layer, do_fully_editable=True
    )
    root = bpy.context.scene.objects["Kart"]
    root.skidpad.style.tyre_colour, root.skidpad.style.rim_colour = RED, GREEN
    api.apply_preset(root, "BUGGY")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    root = bpy.context.scene.objects["Kart"]
    assert {RED, GREEN} <= colours(tyre(root)) and root.skidpad.controller.drive == "ALL"


def test_a_built_in_vehicle_keeps_its_paint_when_unrigged():
    root = api.add_vehicle("KART")
    root.skidpad.style.paint_colour = GREEN
    api.unrig(root)
    assert GREEN in colours(bpy.data.objects["Kart Body"])
