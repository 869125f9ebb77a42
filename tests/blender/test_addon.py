import importlib.machinery
import sys

import bpy

import skidpad
from skidpad.sim import fields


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


def test_a_sample_model_imports(import_model):
    assert any(obj.type == "MESH" and obj.select_get() for obj in import_model("kenney-suv"))


def test_numba_was_built_for_this_python():
    from numba import _helperlib

    assert _helperlib.__file__.endswith(importlib.machinery.EXTENSION_SUFFIXES[0])
