"""Writes `docs/fields.md` from the declarations that `sim` exports. With `--check`, only compares."""

import dataclasses
import math
import sys
from typing import Any

from addon import sim
from addon.sim import fields

from .project import ROOT

PAGE = ROOT / "docs" / "fields.md"
_INTRODUCTION = """# Fields

<!-- Written by `python tools/dev.py docs` from the declarations in addon/sim. Edit those, not this page. -->

Every setting of the simulator, and everything that it reports. Units are SI at any scene unit scale. Angles
are shown here in degrees, as in the panels; Python takes and gives radians. `root` is a vehicle's root.
"""
_PLACES = {
    "Intent": "root.skidpad.intent",
    "StartSettings": "root.skidpad",
    "BodySettings": "root.skidpad.body",
    "WheelSettings": "root.skidpad.wheels[i]",
    "AxleSettings": "root.skidpad.axles[i]",
    "ControllerSettings": "root.skidpad.controller",
    "ArcadeSettings": "root.skidpad.arcade",
    "CurvePoint": "root.skidpad.controller.engine_curve[i]",
    "Gear": "root.skidpad.controller.gears[i]",
    "ShaftPart": "root.skidpad.controller.network[i]",
    "AiSettings": "root.skidpad.ai",
    "Direction": "root.skidpad.director.directions[i]",
    "MannerSettings": "root.skidpad.manners",
    "FillSettings": "path.skidpad.traffic",
    "Cue": "root.skidpad.ai.cues[i]",
    "PropSettings": "object.skidpad.prop",
    "JointSettings": "joint.skidpad.joint",
    "MotorSettings": "joint.skidpad.joint.motor",
    "AgentSettings": "agent.skidpad.agent",
    "OrderSettings": "agent.skidpad.agent.orders[i]",
    "NavigationSettings": "scene.skidpad.navigation",
    "SolverSettings": "scene.skidpad.bake.solver",
    "DriveState": "api.drive_state(root)",
    "WheelTelemetry": "api.wheel_telemetry(root, i)",
    "AxleTelemetry": "api.axle_telemetry(root, i)",
}


def _is_telemetry(declaration: type) -> bool:
    return declaration.__module__.endswith(".telemetry")


def declarations() -> list[type]:
    """The exported dataclasses that declare fields of their own: settings first, then telemetry."""
    exported = [getattr(sim, name) for name in sim.__all__]
    found = [
        item
        for item in exported
        if isinstance(item, type) and dataclasses.is_dataclass(item) and fields.specs(item)
    ]
    # One that only adds undeclared members to another would repeat its table.
    found = [
        item
        for item in found
        if not any(b in found and fields.specs(b) == fields.specs(item) for b in item.__bases__)
    ]
    return sorted(found, key=_is_telemetry)


def _shown(value: Any, spec: fields.Spec) -> str:
    if isinstance(value, fields.Choice):
        return f"`{value.name}`"
    if isinstance(value, str):
        return f'`"{value}"`'
    if isinstance(value, bool):
        return str(value)
    if isinstance(value, tuple):
        return ", ".join(_shown(part, spec) for part in value)
    number = math.degrees(value) if spec.unit.symbol.startswith("rad") else value
    return f"{number:g}".replace("e+0", "e").replace("e+", "e")


def _range(spec: fields.Spec) -> str:
    limits = (spec.low, spec.high)
    return " to ".join(_shown(limit, spec) for limit in limits) if any(map(math.isfinite, limits)) else ""


def _meaning(spec: fields.Spec) -> str:
    choices = type(spec.default) if isinstance(spec.default, fields.Choice) else ()
    return ". ".join(
        [spec.description, *(f"`{item.name}`: {item.description}".removesuffix(": ") for item in choices)]
    )


def _list_row(declaration: type, spec: fields.RowsSpec) -> list[str]:
    rows = getattr(declaration(), spec.name)
    default = "; ".join(
        ", ".join(_shown(getattr(r, s.name), s) for s in fields.specs(spec.row)) for r in rows
    )
    link = f"[{spec.row.__name__}](#{spec.row.__name__.lower()})"
    return [f"`{spec.name}`", default or "Empty", f"Up to {spec.most} of {link}", "", spec.description]


def _section(declaration: type) -> str:
    name, specs = declaration.__name__, fields.specs(declaration)
    columns = {"Field": [f"`{spec.name}`" for spec in specs]}
    if not _is_telemetry(declaration):
        columns["Default"] = [_shown(spec.default, spec) for spec in specs]
        columns["Range"] = [_range(spec) for spec in specs]
    columns["Unit"] = [spec.unit.symbol.replace("rad", "°") for spec in specs]
    columns["Meaning"] = [_meaning(spec) for spec in specs]
    rows = [list(columns), ["---"] * len(columns), *zip(*columns.values(), strict=True)]
    rows += [_list_row(declaration, spec) for spec in fields.row_specs(declaration)]
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    place = f", in Blender `{_PLACES[name]}`" if name in _PLACES else ""
    first = (declaration.__doc__ or name).splitlines()[0]
    # With no docstring, a declaration is given its name as one, and a plain dataclass its signature.
    summary = "" if first.partition("(")[0] == name else f" {first}"
    return f"## {name}\n\n`sim.{name}`{place}.{summary}\n\n{table}"


def main() -> None:
    text = "\n".join([_INTRODUCTION, *map(_section, declarations())])
    if "--check" not in sys.argv:
        PAGE.write_text(text, encoding="utf-8", newline="\n")
    elif PAGE.read_text(encoding="utf-8") != text:
        sys.exit("docs/fields.md is out of date: run `python tools/dev.py docs`")


if __name__ == "__main__":
    main()
