"""Timings that need a Blender of their own."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import bpy

from tools.blenders import Blender
from tools.project import INSIDE

_MARK = "Figures: "
_BLENDER = Blender(
    name="this",
    command=(bpy.app.binary_path or sys.executable,),
    version=bpy.app.version,
    python=f"{sys.version_info.major}.{sys.version_info.minor}",
    is_module=not bpy.app.binary_path,
)


def peak_megabytes():
    """Of this process, on Linux."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6


def run_blender(script, *arguments, user_folder=None):
    """Runs a script in a new Blender, and returns its output. Another `user_folder` has no Skidpad."""
    words = [str(argument) for argument in arguments]
    if user_folder:
        command = _BLENDER.script_command(script, words)
    else:
        command = _BLENDER.script_command(INSIDE / "launch.py", [str(script), *words])
    environment = os.environ | ({"BLENDER_USER_RESOURCES": str(user_folder)} if user_folder else {})
    return subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout


def first_bake_in_new_blender(blend):
    """The `seconds` and the peak `megabytes` (None off Linux) that a file's bake adds in a new Blender."""
    output = run_blender(Path(__file__).with_name("first_bake.py"), blend, _MARK)
    return json.loads(output.partition(_MARK)[2].splitlines()[0])
