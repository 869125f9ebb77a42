"""Detection on the labelled sample models, as imported and in disguise."""

import bpy
import numpy as np
import pytest
from geometry.disguises import AS_IT_IS, disguised

from skidpad.geometry.detected import Layout
from skidpad.geometry.detection import detect
from skidpad.scene.rigging.parts import read_parts
from skidpad.sim import SkidpadError

LAYOUTS = {"tank": Layout.TRACKED, "motorcycle": Layout.TWO_WHEELER, "bicycle": Layout.TWO_WHEELER}
UNITS = {
    "cesium-milk-truck": "",
    "gazebo-ambulance": "inches",
    "gazebo-prius": "centimetres",
    "irfan-semi-truck": "",
    "kaykit-sedan": "",
    "kenney-kart": "",
    "kenney-monster-truck": "",
    "kenney-motorcycle": "",
    "kenney-suv": "",
    "kikizana-red-dragon": "arbitrary units",
    "quaternius-bicycle": "arbitrary units",
    "quaternius-sports-car": "",
    "quaternius-suv-blend": "",
    "quaternius-tank": "arbitrary units",
    "scaranto-race-car": "",
    "sketchbook-car": "",
    "zhabotinsky-sedan": "inches",
    "zsky-jeep": "",
    "zsky-light-tank": "",
}
WITH_STEERING_WHEEL = {"gazebo-prius", "zhabotinsky-sedan", "zsky-jeep"}


def variants(objects):
    parts = read_parts(objects, bpy.context.evaluated_depsgraph_get())[0]
    yield parts, AS_IT_IS
    for seed in range(2):
        yield disguised(parts, np.random.default_rng(seed), join=seed > 0)


def check(found, label, placement):
    assert len(found.wheels) == label["road_wheels"]
    assert found.layout == LAYOUTS.get(label["kind"], Layout.WHEELED)
    is_named = label["name"] == "sketchbook-car" and placement is AS_IT_IS  # its steering wheel is square
    assert bool(found.steering_wheel) == (label["name"] in WITH_STEERING_WHEEL or is_named)
    assert not found.scenery
    if "up" in label:
        assert found.up @ placement.direction(label["up"]) > 0.999
        assert found.forward @ placement.direction(label["forward"]) > 0.999, found.forward_cues
    if "tyres" in label:
        centres = placement.point([tyre["centre"] for tyre in label["tyres"]])
        radii = np.array([tyre["radius"] for tyre in label["tyres"]]) * placement.scale
        nearest = np.argmin([np.linalg.norm(centres - wheel.hub, axis=1) for wheel in found.wheels], axis=0)
        for index, wheel in enumerate(found.wheels):
            tyres = nearest == index  # two for a dual pair
            assert np.linalg.norm(wheel.hub - centres[tyres].mean(axis=0)) < 0.05 * radii[tyres].mean()
            assert wheel.radius == pytest.approx(radii[tyres].mean(), rel=0.06)


@pytest.mark.parametrize("name", UNITS)
def test_labelled_vehicle(name, import_model, labels):
    for parts, placement in variants(import_model(name)):
        found = detect(parts)
        check(found, labels[name], placement)
        assert placement is not AS_IT_IS or found.unit_name == UNITS[name]


def test_every_labelled_vehicle_is_tried(labels):
    assert {name for name, label in labels.items() if label.get("road_wheels")} == UNITS.keys()


def test_the_parts_kit_is_refused(import_model):
    for parts, _ in variants(import_model("godot-truck-town")):
        with pytest.raises(SkidpadError, match="parts kit"):
            detect(parts)


def test_a_character_has_no_wheels(import_model):
    for parts, _ in variants(import_model("kaykit-knight")):
        assert detect(parts).wheels == []
