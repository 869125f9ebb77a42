"""Every name in docs/from-game-engines.md exists."""

import re
from pathlib import Path

import bpy

from skidpad import api, sim
from skidpad.scene.agents.scripting import AgentHandle
from skidpad.scene.bake.scripting import SceneSimulation, SceneVehicle
from skidpad.scene.effects.light_state import STATES
from skidpad.sim import events

PAGE = Path(__file__).parents[2] / "docs" / "from-game-engines.md"
MISSING = object()


def member(owner, name):
    """Of a module, a class, or a description of Blender's data."""
    if isinstance(owner, bpy.types.Property):
        owner = getattr(owner, "fixed_type", None)
    if isinstance(owner, bpy.types.Struct | bpy.types.PropertyGroup | bpy.types.ID):
        return owner.properties.get(name, MISSING)
    return getattr(owner, name, MISSING)


def follow(owner, names):
    for name in names:
        owner = member(owner, name)
    return owner


def starts():
    """What each first name stands for, as the page says."""
    obj, camera = (kind.bl_rna.properties["skidpad"] for kind in (bpy.types.Object, bpy.types.Camera))
    own = {entry.identifier: entry for entry in obj.fixed_type.properties}
    return own | {
        "api": api,
        "sim": sim,
        "simulation": SceneSimulation,
        "handle": SceneVehicle,
        "hinge": sim.JointHandle,
        "walker": AgentHandle,
        "state": sim.DriveState,
        "wheel": sim.WheelTelemetry,
        "axle": sim.AxleTelemetry,
        "chase": member(camera, "chase"),
        "motor": follow(obj, ["joint", "motor"]),
        "root.skidpad": obj,
        "agent.skidpad": obj,
        "armature.skidpad": obj,
        "joint.skidpad": obj,
        "camera.data.skidpad": camera,
        "scene.skidpad": bpy.types.Scene.bl_rna.properties["skidpad"],
    }


def unknown_names(text):
    known, unknown = starts(), []
    words = {
        *sim.Kind.__members__,
        *STATES,
        *re.findall(r'"([A-Z_]+)"', Path(events.__file__).read_text("utf-8")),
    }
    for line in text.splitlines():
        owners, choices = [], set()
        for token in re.findall(r"`([^`]+)`", line):
            path = re.sub(r"\[i\]|\(.*", "", token)
            start = max((key for key in known if f"{path}.".startswith(f"{key}.")), key=len, default=None)
            found = [member(owner, path) for owner in owners]
            if start:
                names = path.removeprefix(start).split(".")[1:]
                owners.append(follow(known[start], names[:-1]))
                found.append(follow(known[start], names))
            found = [each for each in found if each is not MISSING]
            choices.update(name for each in found for name in getattr(each, "enum_items", {}).keys())  # noqa: SIM118
            if not (found or path in words | choices):
                unknown.append(token)
    return unknown


def test_every_name_exists():
    assert unknown_names(PAGE.read_text(encoding="utf-8")) == []


def test_a_wrong_name_is_found():
    line = "`controller.drive`: `REAR`, `BOTH`; `boost`, `nitro`, `axles[i].mass`, `api.fly(root)`"
    assert unknown_names(line) == ["BOTH", "nitro", "axles[i].mass", "api.fly(root)"]
