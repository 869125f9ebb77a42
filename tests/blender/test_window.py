"""The modal bake and Live Update, in a second Blender that has a window."""

import json
import os
import subprocess
import sys
from pathlib import Path

import bpy
import pytest
import window_scenes

from skidpad import sim

LAUNCH = Path(__file__).resolve().parents[2] / "tools" / "inside" / "launch.py"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    if not bpy.app.binary_path:
        pytest.skip("the bpy module has no window")
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        pytest.skip("needs a display: start the tests with xvfb-run")
    sim.compiler.wait()
    path = tmp_path_factory.mktemp("window") / "results.json"
    options = ["--python-use-system-env", "-noaudio", "--enable-event-simulate", "-p", "0", "0", "640", "480"]
    command = [bpy.app.binary_path, *options, "--python", LAUNCH, "--", window_scenes.__file__, path]
    finished = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)
    output = finished.stdout + finished.stderr
    assert finished.returncode == 0 and "Traceback" not in output, output
    return json.loads(path.read_text())


@pytest.mark.parametrize("name", [scene.__name__ for scene in window_scenes.SCENES])
def test_in_a_window(results, name):
    assert results[name] == "passed", results[name]
