"""The `skidpad` command of a pip install, which `tools/pip_install.py` makes outside the checkout."""

import os
import re
import subprocess


def skidpad(folder, *arguments, **environment):
    command = [os.environ["SKIDPAD_COMMAND"], *arguments]
    return subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, text=True, check=False
    )


def test_it_rigs_then_bakes(car_file):
    rigged = skidpad(car_file.parent, "rig", "car.obj")
    assert rigged.returncode == 0, rigged.stderr
    baked = skidpad(
        car_file.parent, "bake", "car_rigged.blend", "--throttle", "1", "--end", "72", "-o", "a.blend"
    )
    assert baked.returncode == 0, baked.stderr
    assert float(re.search(r"drove ([\d.]+) m", baked.stdout)[1]) > 5
    assert car_file.with_name("a.blend").is_file()


def test_an_error_in_blender_is_the_command_s_error(car_file):
    result = skidpad(car_file.parent, "rig", "car.obj", "--set", "body.mass=-1")
    assert result.returncode == 1
    assert "body.mass is -1" in result.stderr
    assert "Traceback" not in result.stderr


def test_help_and_mistakes_need_no_blender(car_file):
    def without_blender(*arguments):
        return skidpad(car_file.parent, *arguments, BLENDER="no-such-blender")

    assert "--throttle" in without_blender("bake", "--help").stdout
    assert without_blender("bake", "car.obj", "--set", "mass").returncode == 2
    assert "van.obj is not a file" in without_blender("bake", "van.obj").stderr
    assert "BLENDER is no-such-blender" in without_blender("bake", "car.obj").stderr
