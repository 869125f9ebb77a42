"""Seeded random sequences of operators, edits, undo, deleting, duplicating and reloading.

SKIDPAD_SEEDS=100-199 runs those seeds. Each action is printed before it is taken, so `-s` shows a crash's.
"""

import io
import os
from contextlib import contextmanager, redirect_stderr

import bpy
import pytest
import scene_audit as audit
import unseen_panels
from random_actions import RELOAD, Actor, add_users_things

from skidpad import api
from tools.inside import features

FIRST, _, LAST = os.environ.get("SKIDPAD_SEEDS", "0-7").partition("-")
ACTIONS = 30


@contextmanager
def no_traceback():
    """Blender prints the exception of a handler or an update function, and goes on."""
    with redirect_stderr(io.StringIO()) as printed:
        yield
    assert "Traceback" not in printed.getvalue(), printed.getvalue()


def link_with_overrides(path, overridden=True):
    """Saves the scene as a library, and links it into a new file. Returns the linked collection."""
    scene, asset = bpy.context.scene, bpy.data.collections.new("Asset")
    for obj in list(scene.collection.objects):
        asset.objects.link(obj)
        scene.collection.objects.unlink(obj)
    for child in list(scene.collection.children):
        asset.children.link(child)
        scene.collection.children.unlink(child)
    scene.collection.children.link(asset)
    bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=False)
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    with bpy.data.libraries.load(str(path), link=True) as (_, loaded):
        loaded.collections = ["Asset"]
    bpy.context.scene.frame_end = features.LAST_FRAME
    (asset,) = loaded.collections
    if overridden:
        asset.override_hierarchy_create(bpy.context.scene, bpy.context.view_layer, do_fully_editable=True)
    else:
        bpy.context.scene.collection.children.link(asset)
    return asset


def start(actor, seed):
    chosen = actor.random.sample(features.FEATURES, 2)
    origin = ("local", "local", "local", "overridden", "local", "local", "overridden", "linked")[seed % 8]
    print(f"Seed {seed}: {origin} {', '.join(feature.__name__ for feature in chosen)}")
    features.build(chosen)
    if origin != "local":
        link_with_overrides(actor.folder / "library.blend", origin == "overridden")
    add_users_things()
    (actor.folder / "file.csv").write_text("x,y\n-30,0\n-30,-30\n-25,-60\n")


def refusal_of(action):
    """Takes the action. Returns the error that it reported, "" if it was cancelled without one, or None."""
    try:
        return "" if action.run() == {"CANCELLED"} else None
    except api.SkidpadError as error:
        return str(error)
    except RuntimeError as error:
        if "Traceback" in str(error) or not str(error).startswith("Error: "):
            raise
        return str(error)
    finally:
        bpy.context.view_layer.update()


def assert_same(before, after, why):
    changed = audit.differences(before, after)
    assert not changed, "\n".join([why, *changed[:8]])


def take_checked(action, try_undo):
    context = bpy.context
    context.view_layer.update()
    if not action.text.startswith("ed."):
        bpy.ops.ed.undo_push()  # as a click on an object does
    selected = [obj.name for obj in context.selected_objects]
    print(
        f"{action.text} in {context.mode} on {getattr(context.object, 'name', None)!r} {selected[:5]}",
        flush=True,
    )
    before, orphans, work = audit.contents(), audit.orphans(), audit.users_work()
    refusal = refusal_of(action)
    if not action.has_undo:
        bpy.ops.ed.undo_push()
    after = audit.contents()
    unseen_panels.draw_all()
    if action.text == RELOAD:
        assert_same(audit.without_unused(before, after), after, "the file did not keep the scene")
    if not action.is_skidpads:
        return refusal
    linked = [name for name in before.keys() & after.keys() if ".blend]" in name]
    assert_same(*({name: state[name] for name in linked} for state in (before, after)), "linked data changed")
    assert not (lost := work - audit.users_work()), f"the user's work is lost: {sorted(lost)}"
    left = [name for uid, name in audit.orphans().items() if uid not in orphans]
    assert not left, f"orphans are left: {sorted(left)}"
    if refusal is not None:
        print(f"    refused: {refusal.strip()}")
        assert_same(before, after, "a refusal changed the scene")
    elif action.has_undo and try_undo and after != before:
        print("    undo and redo", flush=True)
        bpy.ops.ed.undo()
        context.view_layer.update()
        assert_same(before, audit.contents(), "undo did not bring back the scene")
        bpy.ops.ed.redo()
        context.view_layer.update()
        assert_same(after, audit.contents(), "redo did not bring back the result")
    return refusal


@pytest.fixture(autouse=True)
def presets_apart(tmp_path, monkeypatch):
    (tmp_path / "scripts").mkdir()
    monkeypatch.setenv("BLENDER_USER_SCRIPTS", str(tmp_path / "scripts"))


@pytest.mark.parametrize("seed", range(int(FIRST), int(LAST or FIRST) + 1))
def test_nothing_breaks_and_nothing_is_lost(seed, tmp_path):
    actor = Actor(seed, tmp_path)
    with no_traceback():
        start(actor, seed)
        bpy.ops.ed.undo_push()
    for _ in range(ACTIONS):
        with no_traceback():
            if action := actor.choose():
                take_checked(action, try_undo=actor.random.random() < 0.5)
