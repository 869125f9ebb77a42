"""Keeps the sketches of a scene's vehicles between redraws, and makes again only those that changed."""

from typing import TYPE_CHECKING, Any

import numpy as np

from .. import keyframes
from ..ai.routes import ai_of, followers
from ..bake.latest import latest_bake
from ..bake.timing import time_stretch
from ..directing.rows import directed_by
from ..vehicles import root_of, roots_in, settings_of
from . import strokes
from .strokes import RIBBON, Label, Pen, Strokes
from .switches import Switches

if TYPE_CHECKING:
    from .sketch import Sketch


class Board:
    def __init__(self) -> None:
        self.edited = True  # set by whoever hears of edits; until then a redraw reads next to nothing
        self.revision = 0  # rises whenever the members below change
        self.segments: dict[Pen, tuple[np.ndarray, ...]] = {}
        self.labels: list[Label] = []
        self.label_places = np.zeros((0, 4))
        self.tick_count = 0  # the last of the labels
        self.top_speed, self.legend_title = 0.0, ""
        self._setting: tuple[Any, ...] = ()
        self._sketches: dict[int, tuple[Any, Sketch]] = {}
        self._shown: list[Sketch] = []

    def refresh(self, context: Any) -> None:
        scene, active = context.scene, context.view_layer.objects.active
        stored = scene.skidpad.preview
        shown = Switches._make([getattr(stored, name) for name in Switches._fields])
        setting = shown, stored.only_active, scene.session_uid, active and active.session_uid
        if setting == self._setting and not self.edited:
            return
        self._setting, self.edited = setting, False
        roots = [root for root in roots_in(scene) if _is_visible(root)]
        # The lines of a road's traffic would hide the road, and be slow to draw.
        roots = [root for root in roots if not settings_of(root).traffic.filled or root == root_of(active)]
        focus = [root for root in roots if root == root_of(active)] or followers(active, roots)
        focus = focus or (directed_by(active, roots) if active else [])
        roots = focus if stored.only_active else focus + [root for root in roots if root not in focus]
        before, self._sketches = self._sketches, {}
        for root in roots:
            from .sketch import Sketch  # late: every viewport refreshes a board, with or without vehicles

            state, known = (shown, _state_of(root, scene)), before.get(root.session_uid)
            fresh = known if known and known[0] == state else (state, Sketch(root, scene, shown))
            self._sketches[root.session_uid] = fresh
        sketches = [sketch for _, sketch in self._sketches.values()]
        if sketches != self._shown:
            self._shown = sketches
            self._join()

    def instant(self, scene: Any) -> tuple[list[Any], list[Any]]:
        """The ends and colours of the segments that belong to the current frame."""
        ends: list[Any] = []
        colours: list[Any] = []
        frame = scene.frame_float * time_stretch(scene)
        for sketch in self._shown:
            sketch.add_instant(frame, ends, colours)
        return ends, colours

    def _join(self) -> None:
        whole, plans = Strokes(), [sketch.speeds for sketch in self._shown if sketch.speeds]
        self.top_speed = max((float(speeds.max()) for _, speeds in plans), default=0.0)
        kinds = sorted({sketch.speed_kind for sketch in self._shown if sketch.speeds}, reverse=True)
        self.legend_title = f"{' or '.join(kinds)} speed".capitalize()
        for points, speeds in reversed(plans):  # the vehicle in focus ends up on top
            whole.line(RIBBON, points, strokes.speed_colours(speeds / max(self.top_speed, 1e-6)))
        for sketch in reversed(self._shown):
            for pen, pieces in sketch.strokes.segments.items():
                whole.segments[pen] += pieces
        self.segments = {
            # The GPU takes an array's memory as it lies, whatever its strides.
            pen: tuple(np.ascontiguousarray(np.concatenate(column)) for column in zip(*pieces, strict=True))
            for pen, pieces in sorted(whole.segments.items())
        }
        # The times of several vehicles along one road could not be told apart.
        ticks = self._shown[0].ticks if self._shown else []
        self.labels = [label for sketch in self._shown for label in sketch.strokes.labels] + ticks
        self.label_places = np.array([(*label.position, 1) for label in self.labels]).reshape(-1, 4)
        self.tick_count = len(ticks)
        self.revision += 1


def _is_visible(root: Any) -> bool:
    chassis = settings_of(root).chassis
    return chassis is not None and (root.visible_get() or chassis.visible_get())


def _state_of(root: Any, scene: Any) -> tuple[Any, ...]:
    from .directions import pins_of
    from .sketch import waypoint_places

    stored, ai, found = settings_of(root), ai_of(root), latest_bake(root)
    return (
        keyframes.stamp_of(stored.chassis),
        hash(settings_of(stored.chassis).bake.checksums),
        found and id(found[0]),
        root.matrix_world.copy(),
        (scene.unit_settings.scale_length, scene.render.fps, scene.render.fps_base),
        (stored.controller.control_source, ai.end_mode, ai.smooth_path, ai.spacing, ai.reach_distance),
        waypoint_places(root, scene),
        pins_of(root),
    )
