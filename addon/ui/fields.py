"""A collapsed panel for each section of a vehicle's declared fields."""

from typing import Any, NamedTuple

import bpy

from .. import sim
from ..scene.vehicles import root_of, settings_of
from ..sim.fields import specs
from .sidebar import VehiclePanel, draw_fields

FIRST_ORDER = 20  # after the panels that a newcomer needs


class Source(NamedTuple):
    declaration: type
    attribute: str  # of `root.skidpad`; empty for that group itself


SOURCES = (
    Source(sim.ControllerSettings, "controller"),
    Source(sim.AxleSettings, "axles"),
    Source(sim.ArcadeSettings, "arcade"),
    Source(sim.BodySettings, "body"),
    Source(sim.StartSettings, ""),
)


def _draw_axles(layout: bpy.types.UILayout, axles: Any, section: str) -> None:
    for index, axle in enumerate(axles):
        header, body = layout.panel(f"skidpad_{section}_axle_{index}", default_closed=False)
        header.label(text={len(axles) - 1: "Rear Axle", 0: "Front Axle"}.get(index, f"Axle {index}"))
        if body is not None:
            draw_fields(body.column(), axle, sim.AxleSettings, section)


def _panel(section: str, order: int) -> type:
    sources = [s for s in SOURCES if any(spec.section == section for spec in specs(s.declaration))]

    def draw(self: bpy.types.Panel, context: bpy.types.Context) -> None:
        root = root_of(context.object)
        assert root is not None and self.layout is not None
        for declaration, attribute in sources:
            group = getattr(settings_of(root), attribute) if attribute else settings_of(root)
            if declaration is sim.AxleSettings:
                _draw_axles(self.layout, group, section)
            else:
                draw_fields(self.layout.column(), group, declaration, section)

    members = {"bl_label": section, "bl_order": order, "draw": draw}
    return type(f"SKIDPAD_PT_{section.lower().replace(' ', '_')}", (VehiclePanel, bpy.types.Panel), members)


_SECTIONS = dict.fromkeys(spec.section for source in SOURCES for spec in specs(source.declaration))
CLASSES = tuple(_panel(section, order) for order, section in enumerate(_SECTIONS, FIRST_ORDER))
