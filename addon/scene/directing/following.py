"""Gives a vehicle a target, and starts it where and as the target starts."""

from dataclasses import replace
from typing import Any

import numpy as np

from ... import sim
from ...sim import SkidpadError
from ...sim.directing.targets import carried_on, target_lines
from ..ai import starting
from ..ai.routes import ai_of
from ..bake.timing import read_timing
from ..ground.survey import survey
from ..properties import declared
from ..vehicles import read_vehicle, settings_of
from . import rows
from .reading import read_target


class FollowStart(starting.Start):
    def __init__(self, context: Any, root: Any, target: Any) -> None:
        self._root, director = root, rows.director_of(root)
        self._own = director.target, settings_of(root).start_speed
        self._wanted = target
        super().__init__(context, {root: ai_of(root).path})

    def put_on_start(self, root: Any, context: Any, *_: Any) -> None:
        rows.director_of(root).target = self._wanted
        target = carried_on(read_target(root, context.scene, read_timing(context.scene)), root.name)
        vehicle = replace(read_vehicle(root, context.scene), ai=declared.read(ai_of(root), sim.AiSettings))
        line, way = target_lines(vehicle, target)[0]
        ahead = (line.points[1] - line.points[0])[:2]
        ahead /= np.linalg.norm(ahead)
        # The first frame's speed, less what an ease-in has added by its middle.
        first, second = np.diff(target.points[:3, :2], axis=0) @ ahead / np.diff(target.times[:3])
        speed = max(1.5 * first - 0.5 * second, 0.0)
        if speed > sim.fields.specs(sim.StartSettings)[0].high:
            raise SkidpadError(f"{target.name} starts at {speed:.0f} m/s, which is too fast to follow")
        settings_of(root).start_speed = way * speed * (speed > 0.1)
        starting.stand_at(root, context, target.points[0], way * ahead, survey(context))

    def take_back(self, context: Any) -> None:
        rows.director_of(self._root).target, settings_of(self._root).start_speed = self._own
        super().take_back(context)
