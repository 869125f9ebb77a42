"""Surfaces by scene, object, material and paint, and their colours in the overlay."""

import bpy
import numpy as np
import pytest
from grounds import box, collection_of, grid, instance_of, patch_of, shaded

from skidpad import api, sim
from skidpad.ui.ground_overlay import colour_of, coloured

TARMAC, DIRT, GRASS, ICE = (sim.SURFACES[name] for name in ("TARMAC", "DIRT", "GRASS", "ICE"))


def test_a_material_beats_its_object_which_beats_its_instancer_and_the_scene(scene):
    block = box()
    shaded(block)
    api.set_surface(shaded(block), sim.Surface(grip=1.5))
    block.data.polygons[0].material_index = 1
    copy = instance_of(collection_of(block, linked=False))
    for target, name in ((scene, "GRASS"), (copy, "DIRT"), (block, "ICE")):
        api.set_surface(target, name)
        assert patch_of("Copy").surfaces == [sim.SURFACES[name], sim.Surface(grip=1.5)]
    api.set_surface(block, None)
    assert patch_of("Copy").surfaces[0] == DIRT


@pytest.mark.parametrize("domain", ["POINT", "CORNER"])
@pytest.mark.parametrize("kind", ["FLOAT", "FLOAT_COLOR", "BYTE_COLOR"])
def test_paint_from_an_attribute(kind, domain):
    road = grid()
    mesh = road.data
    attribute = mesh.attributes.new("Mud", kind, domain)
    right = np.array([vertex.co.x > 0 for vertex in mesh.vertices])
    rows = range(len(right)) if domain == "POINT" else [loop.vertex_index for loop in mesh.loops]
    for item, row in zip(attribute.data, rows, strict=True):
        if kind == "FLOAT":
            item.value = 3.0 * right[row]
        else:
            item.color = (0, right[row], 0, 1)
    api.paint_surface(road, "Mud", "DIRT")
    ((weights, surface),) = patch_of("Road").paint
    assert np.array_equal(weights, right) and surface == DIRT
    api.paint_surface(road, "Mud", "ICE", channel="GREEN", invert=True)
    assert np.array_equal(patch_of("Road").paint[1][0], ~right)
    road.skidpad.ground.paint.remove(0)
    assert [surface for _, surface in patch_of("Road").paint] == [ICE]


@pytest.mark.parametrize("cuts", [4, 150])
def test_a_vertex_group_follows_modifiers_and_repainting(cuts):
    road = grid(cuts=cuts)
    road.vertex_groups.new(name="Other").add([0, 1], 1, "REPLACE")
    group = road.vertex_groups.new(name="Wet")
    group.add([0], 0.5, "REPLACE")
    road.modifiers.new("Twice", "ARRAY")
    api.paint_surface(road, "Wet", "ICE")
    blocks = set(bpy.data.user_map())
    shape = patch_of("Road").shape
    assert patch_of("Road").paint[0][0].sum() == 1
    group.add([3], 1, "REPLACE")
    assert patch_of("Road").paint[0][0].sum() == 3 and patch_of("Road").shape is shape
    assert set(bpy.data.user_map()) == blocks


def test_bad_surfaces_are_refused_by_name():
    road = grid()
    for surface, message in (("SAND", "Road: surface must be"), (sim.Surface(grip=-1), "Road: grip")):
        with pytest.raises(api.SkidpadError, match=message):
            api.set_surface(road, surface)
        with pytest.raises(api.SkidpadError, match=message):
            api.paint_surface(road, "Mud", surface)
    assert not road.skidpad.ground.paint
    api.paint_surface(road, "Mud", "DIRT")
    with pytest.raises(api.SkidpadError, match='Road: a paint layer uses "Mud"'):
        api.ground_report()


def test_the_layer_buttons():
    road = bpy.context.view_layer.objects.active = grid()
    bpy.ops.skidpad.add_paint_layer()
    assert len(road.skidpad.ground.paint) == 1 and not patch_of("Road").paint
    bpy.ops.skidpad.remove_paint_layer(index=0)
    assert not road.skidpad.ground.paint


def test_overlay_colours_stop_at_a_materials_edge_and_blend_with_paint():
    road = grid()
    shaded(road)
    api.set_surface(shaded(road), "GRASS")
    road.data.polygons[0].material_index = 1
    road.data.attributes.new("Frost", "FLOAT", "POINT").data[24].value = 1
    api.paint_surface(road, "Frost", "ICE")
    patch = patch_of("Road")
    vertices, colours, triangles = coloured(patch)
    assert np.array_equal(vertices[triangles], patch.shape.vertices[patch.shape.triangles])
    expected = np.tile(colour_of(TARMAC), (32, 3, 1))
    expected[:2], expected[patch.shape.triangles == 24] = colour_of(GRASS), colour_of(ICE)
    assert colours[triangles] == pytest.approx(expected, abs=1e-6)


def test_a_paint_layer_is_removed_by_its_number():
    bpy.ops.mesh.primitive_plane_add()
    obj = bpy.context.object
    for name in ("Mud", "Ice"):
        api.paint_surface(obj, name, "DIRT")
    api.remove_paint_layer(obj, 0)
    with pytest.raises(api.SkidpadError, match="paint layers 0 to 0, not 1"):
        api.remove_paint_layer(obj, 1)
    assert [layer.attribute for layer in obj.skidpad.ground.paint] == ["Ice"]
