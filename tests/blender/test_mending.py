"""Nodes, modifiers and materials of effects and belts come back after the user has deleted them."""

import bpy
import pytest
from effect_scenes import evaluated, locking_car, road, shown_points, shown_puffs

from skidpad import api
from skidpad.scene import nodes


def delete(what):
    ours = [b for b in (*bpy.data.node_groups, *bpy.data.materials) if nodes.KEY in b or "Track" in b.name]
    if what == "groups":
        bpy.data.batch_remove([block for block in ours if isinstance(block, bpy.types.NodeTree)])
    elif what == "materials":
        bpy.data.batch_remove([block for block in ours if isinstance(block, bpy.types.Material)])
    for obj in bpy.data.objects:
        if what == "modifiers":
            obj.modifiers.clear()
        elif (
            what == "slots"
            and obj.type == "MESH"
            and obj.data.materials[:1]
            and obj.data.materials[0] in ours
        ):
            obj.data.materials.clear()
    bpy.context.scene.frame_set(3)  # Blender switches off the drivers that have lost their inputs


def looks(frame):
    """The shape and the materials of every mesh."""
    meshes = [obj for obj in bpy.data.objects if obj.type == "MESH"]
    return {
        obj.name: (
            shown_points(obj, frame).round(4).tolist(),
            [slot.material and slot.material.name for slot in evaluated(obj, frame).material_slots],
        )
        for obj in meshes
    }


def add_effects(root):
    api.add_lights(root)
    api.flatten_tyres(root)
    api.add_skid_marks(root)
    return api.add_dust(root)


@pytest.mark.parametrize("what", ["groups", "materials", "modifiers", "slots"])
def test_effects_come_back_with_a_bake_and_with_their_buttons(what):
    road()
    root = locking_car(last_frame=40)
    dust = add_effects(root)
    api.bake()
    before, puffs = looks(30), shown_puffs(dust, 30)[0].tolist()
    assert puffs
    for mend in (api.bake, lambda: add_effects(root)):
        delete(what)
        assert looks(30) != before
        mend()
        assert looks(30) == before and shown_puffs(dust, 30)[0].tolist() == puffs
        sets = [node for node in dust.modifiers[0].node_group.nodes if node.type == "SET_MATERIAL"]
        assert sets[0].inputs["Material"].default_value == dust.active_material


@pytest.mark.parametrize("what", ["groups", "materials", "modifiers"])
def test_belts_come_back_with_a_bake_and_with_their_button(scene, what):
    root, scene.frame_end = api.add_vehicle("TANK"), 12
    root.skidpad.start_speed, belt = 5, root.skidpad.belts.left
    api.bake()
    before = shown_points(belt, 9)
    for mend in (api.bake, lambda: api.add_belts(root, link_length=root.skidpad.belts.link_length)):
        delete(what)
        assert not (belt.active_material and belt.modifiers and belt.modifiers[0].node_group)
        mend()
        assert belt.active_material and (shown_points(belt, 9) == before).all()


def test_what_the_user_put_in_their_place_stays():
    root = locking_car(last_frame=24)
    marks, dust = api.add_skid_marks(root), api.add_dust(root)
    group, material = bpy.data.node_groups.new("Mine", "GeometryNodeTree"), bpy.data.materials.new("Mine")
    dust.modifiers[0].node_group, marks.modifiers[0].name, marks.data.materials[0] = (
        group,
        "Renamed",
        material,
    )
    api.bake()
    assert [modifier.node_group for modifier in dust.modifiers] == [group]
    assert len(marks.modifiers) == 1 and marks.active_material == material
