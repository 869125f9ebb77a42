"""Damaged presets, takes, versions and command-line settings work, or are refused by name with no change."""

import base64
import json
import random

import bpy
import pytest
import scene_audit as audit
from garbling import TIMES, WORDS, garbled_text, garbled_value
from random_actions import editable_fields

from skidpad import api
from skidpad.batch.assignments import assign
from skidpad.scene.takes import stored
from tools.inside import features


def is_refused(work, *names):
    before = audit.contents()
    try:
        work()
    except api.SkidpadError as error:
        message = str(error)
    else:
        return False
    assert any(name in message for name in names), message
    assert not audit.differences(before, audit.contents()), message
    return True


@pytest.fixture
def root():
    features.build([features.takes_and_versions])
    return bpy.data.objects["Driven"]


def test_presets(root, tmp_path):
    path, chance, refused = tmp_path / "odd.json", random.Random(0), []
    api.apply_drivetrain_preset(root, "V8")
    api.set_network(root, api.generated_network(root))
    api.save_preset(root, filepath=path)
    text = path.read_text(encoding="utf-8")
    for number in range(60 * TIMES):
        odd = (
            json.dumps(garbled_value(json.loads(text), chance)) if number % 3 else garbled_text(text, chance)
        )
        path.write_text(odd, encoding="utf-8")
        refused.append(is_refused(lambda: api.apply_preset(root, path), "odd.json", root.name))
        if not refused[-1]:
            api.simulation()
    assert any(refused) and not all(refused)


def garbled_archive(text, chance):
    if chance.random() < 0.3:
        return garbled_text(text, chance)
    data = bytearray(base64.b64decode(text))
    data[-chance.randrange(1, chance.choice((200, 2000, len(data))))] = chance.randrange(256)
    return base64.b64encode(data).decode()


def test_takes(root):
    entry, chance, refused = root.skidpad.takes[1], random.Random(0), []
    text = entry.packed
    for _ in range(40 * TIMES):
        entry.packed = garbled_archive(text, chance)
        stored.forget()
        refused.append(is_refused(api.bake, entry.name))
    stored.forget()
    assert any(refused)


def test_versions(root):
    chance, refused = random.Random(0), []
    text, name = root.skidpad.bake.versions[0].packed, root.skidpad.bake.versions[0].name
    for _ in range(30 * TIMES):
        root.skidpad.bake.versions[0].packed = garbled_archive(text, chance)
        refused.append(is_refused(lambda: api.switch_version(root, 0), name))
    assert any(refused)


def test_command_line_settings(root, scene):
    chance, refused = random.Random(0), []
    known = [(owner, *found) for owner in (root, scene) for found in editable_fields(owner.skidpad)]
    paths = [(owner, group.path_from_id(prop.identifier)) for owner, group, prop in known]
    lists = (
        "controller.gears",
        "controller.engine_curve",
        "controller.network",
        "wheels",
        "takes",
        "ai.cues",
    )
    paths += [(root, f"skidpad.{name}") for name in lists] * 20
    rows = ("1000:180,4500:260", "3,2,1", '[{"name": "A", "kind": "ENGINE"}]', "[[1000, 180], [2000, 200]]")
    for _ in range(150 * TIMES):
        owner, path = chance.choice(paths)
        path = path.removeprefix("skidpad.")
        path = garbled_text(path, chance) if chance.random() < 0.2 else path
        text = chance.choice(
            (*WORDS, "30deg", "1,2,3", "Ground", "\udcff", *[garbled_text(chance.choice(rows), chance)] * 9)
        )
        refused.append(is_refused(lambda: assign(owner, path, text), path[:40]))  # noqa: B023
    assert any(refused) and not all(refused)
