"""What all tests share: the package under test, the sample files, and repeatable Hypothesis runs."""

import importlib.util
import json
import os
import sys
from pathlib import Path

import hypothesis
import pytest

ADDON = Path(__file__).resolve().parent.parent / "addon"

# Inside Blender, tools/inside/launch.py has already made `skidpad` the enabled add-on.
if "bpy" not in sys.modules:
    collect_ignore = ["blender"]
    spec = importlib.util.spec_from_file_location("skidpad", ADDON / "__init__.py")
    sys.modules["skidpad"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["skidpad"])

hypothesis.settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("repeatable")


@pytest.fixture(scope="session")
def samples():
    """The folder of third-party files, with `models/` and `tracks/` in it."""
    folder = os.environ.get("SKIDPAD_SAMPLES")
    if not folder:
        pytest.skip("needs the third-party sample files: set SKIDPAD_SAMPLES to their folder")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def labels(samples):
    """`models/labels.json`: what each sample model is, by name."""
    entries = json.loads((samples / "models" / "labels.json").read_text(encoding="utf-8"))
    return {entry["name"]: entry for entry in entries}
