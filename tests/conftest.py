"""What all tests share: the package under test, the sample files, and repeatable Hypothesis runs."""

import importlib.util
import json
import math
import os
import sys
from pathlib import Path

import hypothesis
import pytest
from hypothesis.internal.conjecture import providers

ADDON = Path(__file__).resolve().parent.parent / "addon"

# Inside Blender, tools/inside/launch.py has already made `skidpad` the enabled add-on.
if "bpy" not in sys.modules:
    collect_ignore = ["blender"] if "SKIDPAD_COMMAND" in os.environ else ["blender", "pip"]
    spec = importlib.util.spec_from_file_location("skidpad", ADDON / "__init__.py")
    sys.modules["skidpad"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["skidpad"])

hypothesis.settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("repeatable")
# Hypothesis also draws the literals of whatever source is loaded, so any edit would change every example.
providers._get_local_constants = providers.Constants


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


@pytest.fixture
def car_file(tmp_path):
    """An OBJ file of a box on four cylinders, of radius 0.35 m on a wheelbase of 2.6 m."""
    circle = [(0.35 * math.cos(i * math.tau / 24), 0.35 * math.sin(i * math.tau / 24)) for i in range(24)]
    prisms = {"Body": (-0.65, 0.65, [(-2, 0.3), (2, 0.3), (2, 1.3), (-2, 1.3)])}
    for x in (-0.8, 0.8):
        for y in (-1.3, 1.3):
            prisms[f"Wheel{len(prisms)}"] = (x - 0.11, x + 0.11, [(y + u, 0.35 + v) for u, v in circle])
    lines = []
    for name, (left, right, outline) in prisms.items():
        n = len(outline)
        lines += [f"o {name}", *(f"v {x} {z} {-y}" for x in (left, right) for y, z in outline)]  # Y is up
        sides = [(i, (i + 1) % n, n + (i + 1) % n, n + i) for i in range(n)]
        for face in (*sides, range(n)[::-1], range(n, 2 * n)):
            lines.append("f " + " ".join(str(corner - 2 * n) for corner in face))
    path = tmp_path / "car.obj"
    path.write_text("\n".join(lines) + "\n")
    return path
