"""The engine curve, the gears and the network: set from code and buttons, and kept wherever settings go."""

import json
import random

import bpy
import numpy as np
import pytest
from cars import base_car
from unrigged import reopen

from skidpad import api, sim
from skidpad.batch.assignments import assign
from skidpad.scene import drivetrain
from skidpad.scene.vehicles import read_vehicle, roots_in, stored_vehicle

CURVE = [(1000, 180), (4500, 260), (6500, 220), (7000, 0)]


def controller(root):
    return stored_vehicle(root).controller


def torques(root):
    return [point.torque for point in controller(root).engine_curve]


def ratios(root):
    return [round(gear.ratio, 4) for gear in controller(root).gears]


def driven(root):
    return {
        part.name: root.skidpad.wheels[part.wheel].name for part in controller(root).network if part.kind == 2
    }


def edit(name, action, at=None):
    if at is not None:
        setattr(bpy.context.object.skidpad.controller, f"active_{name}", at)
    bpy.ops.skidpad.edit_list(path=f"skidpad.controller.{name}", action=action)


@pytest.fixture
def root():
    bpy.context.view_layer.objects.active = root = base_car()
    api.set_engine_curve(root, CURVE)
    api.set_gears(root, [4, 2, 1])
    bpy.ops.skidpad.fill_network()
    root.skidpad.arcade.grip, root.skidpad.axles[1].differential = 0.25, "LOCKED"
    return root


@pytest.mark.parametrize(
    ("setter", "value", "message"),
    [
        (api.set_engine_curve, [(4000, 100), (3000, 100)], r"engine_curve\[1\]"),
        (api.set_engine_curve, [(1000, "a"), (3000, 100)], "torque must be a number"),
        (api.set_engine_curve, [], "needs an engine_curve"),
        (api.set_gears, [1, 2], r"gears\[1\]"),
        (api.set_gears, 3, "must be a list"),
        (api.set_network, [{"name": "engine"}, {"name": "a", "input": "b"}], "which is no part"),
        (api.apply_drivetrain_preset, "V12", "V8"),
    ],
)
def test_a_broken_list_is_named_and_changes_nothing(root, setter, value, message):
    before = controller(root)
    with pytest.raises(api.SkidpadError, match=message):
        setter(root, value)
    assert controller(root) == before


def test_a_network_brings_its_own_engine_curve():
    root = base_car()
    parts = api.generated_network(root)
    with pytest.raises(api.SkidpadError, match=r"engine_curve\[1\]"):
        api.set_network(root, parts, engine_curve=CURVE[::-1])
    assert not controller(root).network
    api.set_network(root, parts, engine_curve=CURVE)
    assert len(controller(root).network) == len(parts) and api.power_curves(root).torque.max() == 260


def test_each_fault_goes_to_its_own_list_and_is_mended_alone(root):
    stored = root.skidpad.controller
    stored.engine_curve[1].rpm, stored.gears[1].ratio, stored.network[4].input = 10, 9, "nothing"
    assert drivetrain.faults(controller(root), 4).keys() == {"engine_curve", "gears", "network"}
    api.set_gears(root, [3, 1])
    bpy.ops.skidpad.clear_network()
    assert drivetrain.faults(controller(root), 4).keys() == {"engine_curve"}


def test_every_preset_leaves_a_sound_drivetrain(root):
    root.skidpad.controller.shift_up_rpm = 6900
    for name, values in sim.ENGINES.items():
        bpy.ops.skidpad.set_engine(preset=name)
        assert api.power_curves(root).torque.max() == pytest.approx(
            max(p.torque for p in values["engine_curve"])
        )
    for name, values in sim.TRANSMISSIONS.items():
        bpy.ops.skidpad.set_transmission(preset=name)
        assert ratios(root) == values["gears"]
    bpy.ops.skidpad.clear_network()
    bpy.ops.skidpad.set_engine(preset="NONE")
    assert not torques(root) and not bpy.ops.skidpad.fill_network.poll()


def test_the_list_buttons_keep_curve_and_gears_sound(root):
    edit("gears", "ADD", 0)
    edit("gears", "ADD", 3)
    edit("engine_curve", "ADD", 3)
    assert ratios(root) == [4, 3, 2, 1, 0.5] and not drivetrain.faults(controller(root), 4)
    edit("gears", "UP")
    edit("gears", "REMOVE", 0)
    assert ratios(root) == [3, 2, 0.5, 1]
    for _ in range(5):
        edit("gears", "REMOVE")
    assert ratios(root) == []
    edit("network", "ADD", 0)
    edit("network", "ADD")
    part = root.skidpad.controller.network[2]
    part.wheel_name = "Rear Left"
    assert (part.name, part.wheel) == ("part 2", 2)


def test_the_plotted_speeds_are_those_of_the_drive(root):
    root.skidpad.controller.transmission, root.skidpad.controller.network[3].ratio = "MANUAL", 6
    api.set_intent(root, throttle=0.3, gear=2)
    simulation, curves = api.simulation(), api.power_curves(root)
    simulation.run([10])
    state = simulation.vehicle().drive_state()
    assert np.interp(state.rpm, curves.rpm, curves.speeds[1]) == pytest.approx(state.speed, rel=0.02)
    assert np.interp(4500, curves.rpm, curves.power) == pytest.approx(260 * 4500 * np.pi / 30)


def test_a_preset_file_carries_them(root, tmp_path):
    path = api.save_preset(root, filepath=tmp_path / "tuned")
    twin, truck = base_car("Twin"), api.add_vehicle("TRUCK")
    for other in (twin, truck):
        api.apply_preset(other, path)
        assert ratios(other) == [4, 2, 1] and other.skidpad.arcade.grip == 0.25
        assert driven(other) == driven(root)
        heavier = other.skidpad.body.mass / root.skidpad.body.mass
        assert torques(other) == pytest.approx(np.multiply(torques(root), heavier), rel=1e-4)
    api.apply_preset(twin, api.save_preset(truck, filepath=tmp_path / "back"))
    assert driven(twin) == driven(root)
    content = json.loads(path.read_text())
    content["controller"]["gears"][1] = {"ratio": -1}
    path.write_text(json.dumps(content))
    with pytest.raises(api.SkidpadError, match=r"gears\[1\]"):
        api.apply_preset(twin, path)


def test_sizing_for_a_kind_keeps_them(root):
    root.skidpad.controller.handling, root.skidpad.controller.peak_torque = "ARCADE", 300
    before = controller(root)
    api.size_for_kind(root, "TRUCK")
    after = controller(root)
    for name in ("engine_curve", "peak_torque", "gears", "network", "handling"):
        assert getattr(after, name) == getattr(before, name)
    assert after.top_speed < before.top_speed
    assert (root.skidpad.arcade.grip, root.skidpad.axles[1].differential) == (0.25, "LOCKED")


def test_the_network_follows_its_wheels_through_edits(root):
    hubs = {name: root.skidpad.wheels[wheel].hub for name, wheel in driven(root).items()}
    api.add_generated_wheel(root, (0.8, -2.4, 0.35), 0.35, 0.22)
    api.remove_wheel(root, 1)
    bpy.data.objects.remove(hubs["wheel 2"])
    api.remove_wheel(root, 2)
    assert {name: root.skidpad.wheels[wheel].hub for name, wheel in driven(root).items()} == {
        name: hubs[name] for name in ("wheel 1", "wheel 3")
    }
    assert read_vehicle(root, bpy.context.scene).arcade.grip == 0.25
    assert ratios(root) == [4, 2, 1] and len(torques(root)) == 4


@pytest.mark.parametrize("seed", range(5))
def test_a_rewired_network_is_sound_and_drives_the_wheels_that_remain(root, seed):
    chance = random.Random(seed)
    moves = {old: new for new, old in enumerate(chance.sample(range(4), chance.randint(1, 3)))}
    settings = controller(root)
    settings.network = drivetrain.rewired(settings.network, moves)
    assert not drivetrain.faults(settings, len(moves))
    assert {p.name: p.wheel for p in settings.network if p.kind == 2} == {
        f"wheel {k}": v for k, v in moves.items()
    }


def test_an_uneven_scale_keeps_power_to_weight(root, scene):
    mass, root.scale, scene.frame_end = root.skidpad.body.mass, (1.2, 1.5, 1), 3
    api.bake()
    assert root.skidpad.body.mass == pytest.approx(1.8 * mass)
    assert torques(root) == pytest.approx([1.8 * torque for _, torque in CURVE])
    assert len(driven(root)) == 4 and root.skidpad.arcade.grip == 0.25


def test_the_command_line_sets_whole_lists(root):
    assign(root, "controller.gears", "5,3")
    assign(root, "controller.gears[1].ratio", "2.5")
    assign(root, "controller.engine_curve", "900:100,6000:150")
    assign(root, "arcade.grip", "0.5")
    parts = [{"name": "engine"}, {"name": "hub", "input": "engine", "kind": "WHEEL", "wheel": 2}]
    assign(root, "controller.network", json.dumps(parts))
    assert (ratios(root), torques(root), driven(root)) == ([5, 2.5], [100, 150], {"hub": "Rear Left"})
    assert root.skidpad.arcade.grip == 0.5
    for text in ("a,b", "[1,", "1:2", "-1"):
        with pytest.raises(api.SkidpadError, match=r"controller\.gears"):
            assign(root, "controller.gears", text)


def test_a_library_override_can_shorten_lengthen_and_rename(root, tmp_path):
    garage = bpy.data.collections.new("Garage")
    for obj in bpy.context.scene.objects:
        garage.objects.link(obj)
    bpy.data.libraries.write(str(tmp_path / "library.blend"), {garage})
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (_, loaded):
        loaded.collections = ["Garage"]
    loaded.collections[0].override_hierarchy_create(bpy.context.scene, bpy.context.view_layer)
    own = [{"name": "engine"}, {"name": "hub", "input": "engine", "kind": "WHEEL", "wheel": 2, "ratio": 9}]
    for curve, gears, given in (
        (CURVE[:2], [6, 5, 4, 3, 2, 1], own),
        ([*CURVE, (8000, 1), (9000, 2)], [7, 3, 2, 1], None),
        ([], [3], []),
    ):
        (root,) = roots_in(bpy.context.scene)
        api.set_network(root, [])
        api.set_engine_curve(root, curve)
        api.set_gears(root, gears)
        if (parts := given) is None:
            parts = api.generated_network(root)[::-1]
            parts[0].input = "shaft"
            parts += [sim.ShaftPart("shaft", "differential 2")]
        api.set_network(root, parts)
        api.set_intent(root, throttle=0.5)
        root.skidpad.arcade.drag = len(gears)
        before = controller(root)
        assert ratios(root) == gears and len(before.network) == len(parts)
        reopen(tmp_path / "shot.blend")
        (root,) = roots_in(bpy.context.scene)
        assert controller(root) == before and root.skidpad.arcade.drag == len(gears)
