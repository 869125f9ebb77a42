"""Presets: built in, saved, shared, and carried between vehicles."""

import json
import random

import bpy
import pytest
from cars import base_car

from skidpad import api, sim
from skidpad.scene.presets import files, fitting
from skidpad.scene.vehicles import read_settings
from skidpad.sim import fields


def flat(root):
    vehicle = read_settings(root, bpy.context.scene)
    groups = fitting.groups_of(vehicle) | dict(enumerate([*vehicle.axles, *vehicle.wheels]))
    return {(key, s.name): getattr(g, s.name) for key, g in groups.items() for s in fields.specs(type(g))}


def assert_same(one, other):
    assert one.keys() == other.keys()
    for key, value in one.items():
        assert other[key] == pytest.approx(value, rel=1e-4, abs=1e-6), key


def scramble(root, seed):
    chance, stored = random.Random(seed), root.skidpad
    groups = [(stored, sim.StartSettings), (stored.body, sim.BodySettings)]
    groups += [
        (stored.controller, sim.ControllerSettings),
        *((axle, sim.AxleSettings) for axle in stored.axles),
    ]
    for group, declaration in groups:
        for spec in fields.specs(declaration):
            value = getattr(group, spec.name)
            if isinstance(spec.default, bool):
                setattr(group, spec.name, not value)
            elif isinstance(spec.default, float):
                setattr(group, spec.name, value * chance.uniform(0.6, 0.95) + 0.01)
    stored.body.centre_of_mass.y += 0.2
    stored.controller.drive = "FRONT"


@pytest.mark.parametrize("seed", range(3))
def test_every_field_survives_a_file(tmp_path, seed):
    tuned, plain = base_car(), base_car("Plain")
    scramble(tuned, seed)
    api.apply_preset(plain, api.save_preset(tuned, filepath=tmp_path / "tuned"))
    assert_same(flat(tuned), flat(plain))


@pytest.mark.parametrize(("source", "target"), [("KART", "TRUCK"), ("TRUCK", "ROAD_CAR")])
def test_a_preset_suits_another_size_and_wheel_count(tmp_path, source, target):
    tuned, other = api.add_vehicle(source), api.add_vehicle(target)
    tuned.skidpad.axles[0].spring_rate *= 1.5
    other.skidpad.wheels[0].hub.location.y -= 0.05
    layout = [(wheel.hub.location[:], wheel.radius, wheel.width) for wheel in other.skidpad.wheels]
    api.apply_preset(other, source)
    other.skidpad.axles[0].spring_rate *= 1.5
    expected = flat(other)
    api.apply_preset(other, "MONSTER_TRUCK")
    api.apply_preset(other, api.save_preset(tuned, filepath=tmp_path / "tuned.json"))
    speeds = {
        (group, name): value
        for (group, name), value in flat(tuned).items()
        if isinstance(group, str) and name.endswith("speed")
    }
    assert_same(expected | speeds, flat(other))
    assert [(wheel.hub.location[:], wheel.radius, wheel.width) for wheel in other.skidpad.wheels] == layout
    assert other.skidpad.kind == source


def test_a_built_in_preset_gives_that_kind_and_keeps_the_start():
    root = api.add_vehicle("DRIFT_CAR")
    root.skidpad.start_speed = 12
    own = flat(root)
    bpy.ops.skidpad.apply_preset(preset="TRUCK")
    assert root.skidpad.controller.top_speed < 30
    bpy.ops.skidpad.apply_preset(preset="DRIFT_CAR")
    assert_same(own, flat(root))


@pytest.mark.parametrize("name", ["Rally: stage 2/3?", "../up", "100%25 é", "con", "v1.5"])
def test_a_name_stays_text_and_is_never_overwritten(name):
    bpy.context.view_layer.objects.active = root = base_car()
    bpy.ops.skidpad.add_preset(name=name)
    try:
        assert name in api.presets() and files.installed()[name].parent.name == files.SUBDIR
        root.skidpad.body.mass = 5
        with pytest.raises(api.SkidpadError, match="exists already"):
            api.save_preset(root, name)
        api.apply_preset(root, name)
        assert root.skidpad.body.mass > 500
    finally:
        bpy.ops.skidpad.add_preset(name=name, remove_name=True)
    assert name not in api.presets()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 99}, "newer"),
        ({"format_version": None}, "not a Skidpad preset"),
        ({"kind": []}, "kind"),
        ({"body": {"mass": float("nan")}}, "mass"),
        ({"body": {"mass": 10**400}}, "mass"),
        ({"body": {"masss": 1}}, "masss"),
        ({"controller": 3}, "controller"),
        ({"wheels": []}, "0 wheels"),
        ({"wheels": [{"hub": "abc"}]}, "hub"),
        ({"axles": []}, "axle"),
        ({"engine": {}}, "engine"),
    ],
)
def test_a_bad_preset_is_explained_and_changes_nothing(tmp_path, change, message):
    root = base_car()
    path, before = api.save_preset(root, filepath=tmp_path / "bad.json"), flat(root)
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(api.SkidpadError, match=message):
        api.apply_preset(root, path)
    assert flat(root) == before
