"""Runs every example in the README and the manual, as docs/development.md describes."""

import glob
import re
import shlex
import sys
import wave
from pathlib import Path

import bpy
import numpy as np
import pytest
from characters import figure
from grounds import grid

import skidpad
from skidpad import api, cli, sim

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PACKAGE = "bl_ext.user_default.skidpad"
ASSUMED = f"import math\n\nimport bpy\nfrom {PACKAGE} import api, sim\n"


def examples_of(page):
    """The language, first line and text of each fenced block."""
    text = page.read_text("utf-8")
    blocks = re.finditer(r"^ *```(\w*)\n(.*?)^ *```", text, re.S | re.M)
    return [(block[1], text.count("\n", 0, block.start(2)), block[2]) for block in blocks]


def write_model(path, car_file):
    bpy.ops.wm.obj_import(filepath=str(car_file))
    (bpy.ops.export_scene.fbx if path.suffix == ".fbx" else bpy.ops.export_scene.gltf)(filepath=str(path))


def write_character(path, _):
    figure().data.bones["Bone.002"].name = "Head"
    bpy.ops.export_scene.gltf(filepath=str(path))


def write_shot(path, _):
    api.add_starter_keys(api.add_vehicle("KART"))
    bpy.context.scene.frame_end = 24
    bpy.ops.wm.save_as_mainfile(filepath=str(path))


def write_ground(path, _):
    grid(size=400)
    bpy.ops.wm.obj_export(filepath=str(path))


def write_track(path, _):
    turn = np.linspace(0, 2 * np.pi, 60, endpoint=False)
    np.savetxt(path, 60 * np.column_stack([np.cos(turn), np.sin(turn)]), delimiter=",", header="x_m,y_m")


def write_sound(path, _):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 44100, 0, "NONE", ""))
        file.writeframes((8000 * np.sin(np.arange(4410) / 20)).astype("<i2").tobytes())


# What stands in for the reader's own files, by the words that name them.
FILES = {
    "car.glb": write_model,
    "car.fbx": write_model,
    "van.glb": write_model,
    "walker.glb": write_character,
    "shot.blend": write_shot,
    "shots/*.blend": write_shot,
    "hills.obj": write_ground,
    "circuit.csv": write_track,
    "clunk.wav": write_sound,
}


def run_command(line):
    program, *arguments = words = shlex.split(line, comments=True)
    if program == "skidpad":
        assert cli.main([name for word in arguments for name in sorted(glob.glob(word)) or [word]]) == 0, line  # noqa: PTH207
    elif program == "mkdir":
        Path(*arguments).mkdir()
    else:
        # These run the tests or start a Blender, so they are only parsed.
        from tools import dev

        options, others = dev.parser().parse_known_args(words[words.index("tools/dev.py") + 1 :])
        assert options.action is dev.test or not others, line
        assert all((ROOT / word).exists() for word in others if "/" in word), line


@pytest.mark.parametrize("page", [*filter(examples_of, PAGES)], ids=lambda page: page.stem)
def test_the_examples_run(page, car_file, tmp_path, monkeypatch):
    examples = examples_of(page)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BLENDER_USER_SCRIPTS", str(tmp_path))  # where presets are saved
    monkeypatch.syspath_prepend(ROOT)
    monkeypatch.setitem(sys.modules, PACKAGE, skidpad)
    for name, write in FILES.items():
        if any(name in text for *_, text in examples):
            path = tmp_path / name.replace("*", "first")
            path.parent.mkdir(exist_ok=True)
            write(path, car_file)
            bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "empty.blend"))
    names = {}
    exec(ASSUMED, names)  # noqa: S102
    for language, line, text in examples:
        assert language in ("python", "sh"), f"{page.name}, line {line}: nothing runs this block"
        if language == "python":
            exec(compile("\n" * line + text, page, "exec"), names)  # noqa: S102
        else:
            for command in text.splitlines():
                run_command(command)


def test_the_assumed_imports_are_the_stated_ones():
    assert examples_of(ROOT / "docs" / "python.md")[0][2] == ASSUMED


@pytest.mark.parametrize("module", [api, sim], ids=["api", "sim"])
def test_every_name_that_the_manual_gives_exists(module):
    prefix = module.__name__.rpartition(".")[2]
    given = {name for page in PAGES for name in re.findall(rf"`{prefix}\.(\w+)", page.read_text("utf-8"))}
    assert len(given) > 5 and not {name for name in given if not hasattr(module, name)}


def test_the_manual_names_every_function_of_the_api():
    words = {word for page in PAGES for word in re.findall(r"\w+", page.read_text("utf-8"))}
    assert sorted(name for name in api.__all__ if name.islower() and name not in words) == []
