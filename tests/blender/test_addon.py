import importlib.machinery
import json
import subprocess
import sys
from pathlib import Path

import bpy

import skidpad
from skidpad import api, sim
from skidpad.sim import fields

LAUNCH = Path(__file__).resolve().parents[2] / "tools" / "inside" / "launch.py"


def test_skidpad_is_the_enabled_add_on():
    assert skidpad.__name__ in bpy.context.preferences.addons
    assert fields is sys.modules[f"{skidpad.__name__}.sim.fields"]


def test_it_can_unregister_and_register_again():
    skidpad.unregister()
    try:
        assert "skidpad" not in bpy.types.Object.bl_rna.properties
    finally:
        skidpad.register()
    assert "skidpad" in bpy.types.Object.bl_rna.properties


def test_enabling_and_editing_a_scene_without_vehicles_load_no_heavy_module(tmp_path):
    options = ["--background", "--python-use-system-env", "--python-exit-code", "1", "--python"]
    start = [bpy.app.binary_path, *options] if bpy.app.binary_path else [sys.executable]
    script, listing = Path(__file__).with_name("enabling_imports.py"), tmp_path / "modules.json"
    subprocess.run([*start, LAUNCH, "--", script, listing], check=True, timeout=120)
    loaded = set(json.loads(listing.read_text()))
    assert {"ops.bake", "ops.rigging", "ui.live_update"} <= loaded
    heavy = {"sim.step", "scene.rigging.assembling", "geometry.detection", "scene.bake.reading", "api.baking"}
    heavy |= {"sim.drivers.plan", "sim.vehicle.description", "sim.ground.world", "scene.tracks.road"}
    assert not heavy & loaded


def test_names_that_load_late_are_listed_and_found():
    assert {"bake", "rig", "SkidpadError"} <= set(api.__all__)
    for package in (api, sim):
        assert set(package.__all__) <= set(dir(package))
        assert all(hasattr(package, name) for name in package.__all__)
        assert not hasattr(package, "no_such_name")


def test_a_sample_model_imports(import_model):
    assert any(obj.type == "MESH" and obj.select_get() for obj in import_model("kenney-suv"))


def test_numba_was_built_for_this_python():
    from numba import _helperlib

    assert _helperlib.__file__.endswith(importlib.machinery.EXTENSION_SUFFIXES[0])
