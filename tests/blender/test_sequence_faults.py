"""One small case of each kind of fault that random sequences of actions have found."""

import bpy
import pytest
import scene_audit as audit
from random_actions import Action, operators, select
from test_random_sequences import link_with_overrides, take_checked

from skidpad import api
from skidpad.scene.effects import tyres
from skidpad.scene.formats import FORMAT_VERSION
from tools.inside import features


def operate(name, on, **options):
    """With all the checks of a random sequence. Returns the error, if it was refused."""
    select([bpy.data.objects[on]] if isinstance(on, str) else [on])
    operator = getattr(bpy.ops.skidpad, name)
    return take_checked(Action(name, lambda: operator("EXEC_DEFAULT", True, **options), True, True), True)


@pytest.mark.parametrize("name", ["set_transmission", "bake", "save_version"])
def test_undo_reaches_the_vehicle_from_edit_mode(name):
    features.build([features.directions])
    bpy.data.objects["Directed"].skidpad.start_speed = 3
    select([bpy.data.objects["Directed Body"]])
    bpy.ops.ed.undo_push()
    bpy.ops.object.mode_set(mode="EDIT")
    assert operate(name, "Directed Body") is None
    assert bpy.context.mode == "EDIT_MESH"


@pytest.mark.parametrize(
    ("feature", "name", "on"),
    [
        (features.directions, "remove_road", "Track"),
        (features.tank, "remove_belts", "Tank"),
        (features.tank, "unrig", "Tank"),
    ],
)
def test_removing_leaves_no_unused_data(feature, name, on):
    features.build([feature])
    assert operate(name, on) is None


def test_what_the_user_put_on_a_removed_object_stays():
    features.build([features.directions])
    road, sign = bpy.data.objects["Track Road"], features.box("Sign", (1, 2, 3))
    bpy.data.objects["Track"].location.x, sign.parent = 5, road
    road.data.materials.append(bpy.data.materials.new("Own"))
    bpy.context.view_layer.update()
    api.remove_road(bpy.data.objects["Track"])
    bpy.context.view_layer.update()
    assert sign.matrix_world.translation[:] == (6, 2, 3) and "Own" in bpy.data.materials


@pytest.mark.parametrize(
    ("name", "on"),
    [
        *(
            (name, "Directed")
            for name in ("size_for_kind", "refit_collision", "remove_direction", "set_driving_style")
        ),
        ("unhitch", "Box Trailer"),
    ],
)
def test_a_linked_vehicle_is_refused_as_its_changes_could_not_be_saved(name, on, tmp_path):
    features.build([features.directions, features.towing])
    asset = link_with_overrides(tmp_path / "library.blend", overridden=False)
    assert "linked" in operate(name, asset.all_objects[on])


def test_an_override_takes_changes_that_its_library_rows_stand_in_the_way_of(tmp_path):
    features.build([features.keys_and_effects, features.traffic, features.takes_and_versions])
    link_with_overrides(tmp_path / "library.blend")
    local = {obj.name: obj for obj in bpy.context.scene.objects if not obj.library}
    body, style = local["Kart Body"], local["Kart"].skidpad.style
    style.use_paint_colour = False
    assert all(slot.link == "DATA" for slot in body.material_slots)
    assert "library" in operate("discard_take", local["Driven"])
    assert "library" in operate("fill_road", "Street")
    assert operate("make_track", "Street") is None


def test_what_is_added_to_an_override_is_saved(tmp_path):
    features.build([features.directions])
    link_with_overrides(tmp_path / "library.blend")
    root = bpy.data.objects["Directed", None]
    api.add_lights(root)
    api.paint_surface(root, "Mud", "DIRT")
    root.skidpad.joint.motor.max_force = 7
    lamps = len(root.skidpad.effects.lights.lamps)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    own = bpy.data.objects["Directed", None].skidpad
    assert len(own.effects.lights.lamps) == lamps > 4
    assert own.ground.paint[0].attribute == "Mud" and own.joint.motor.max_force == 7


def test_a_colour_that_is_switched_off_leaves_no_material():
    root = api.add_vehicle("KART")
    root.skidpad.style.paint_colour = (1, 0, 0)
    root.skidpad.style.use_paint_colour = False
    assert not audit.orphans()


def test_a_mark_that_a_vehicle_with_no_power_would_take_years_to_reach_is_refused():
    features.build([features.directions])
    root = bpy.data.objects["Directed"]
    api.set_engine_curve(root, [])
    root.skidpad.start_speed = root.skidpad.controller.motor_torque = 0
    api.add_mark(root, (0, -25, 0), 15)
    assert "Directed would reach its last mark" in operate("bake", root)


@pytest.mark.parametrize("kind", ["node_groups", "materials", "actions"])
def test_a_bake_works_after_its_data_was_deleted(kind):
    features.build([features.keys_and_effects, features.tank])
    bpy.data.batch_remove(list(getattr(bpy.data, kind)))
    assert operate("bake", "Kart") is None
    flattening = [
        obj.modifiers[tyres.MODIFIER] for obj in bpy.data.objects if tyres.MODIFIER in obj.modifiers
    ]
    assert flattening and all(modifier.node_group for modifier in flattening)


def test_a_hub_beyond_reach_is_refused():
    features.build([features.directions])
    assert "hub" in operate("add_generated_wheel", "Directed", hub=(1, -3e38, 0))


def test_nothing_changes_what_a_newer_skidpad_saved():
    features.build([features.directions, features.props, features.ragdoll, features.agent])
    newer = set()
    for obj in bpy.data.objects:
        own = obj.skidpad
        for group in (own, own.prop, own.joint, own.agent, own.ragdoll, own.track):
            if group.format_version:
                group.format_version = FORMAT_VERSION + 1
                newer.add(obj)
    assert len(newer) == 8
    before, refusals, finished = audit.contents(), {}, []
    for obj in sorted(newer, key=lambda obj: obj.name):
        for operator in operators():
            name = operator.idname_py().removeprefix("skidpad.")
            select([obj])
            if operator.poll():
                try:
                    operator()
                    finished.append((name, obj.name))
                except RuntimeError as error:
                    refusals[name, obj.name] = str(error)
    assert not audit.differences(before, audit.contents()), finished
    assert "Directed was saved by a newer Skidpad; update the add-on" in refusals["bake", "Directed"]
    assert not [error for error in refusals.values() if "Traceback" in error]
