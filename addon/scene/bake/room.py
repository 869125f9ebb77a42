"""Counts the keys that a bake could write, and refuses one that would not fit in memory."""

import math
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ...sim import SkidpadError
from ...sim.vehicle.link_assembly import linked_motions
from ..ground.result import Survey
from ..vehicles import settings_of
from . import telemetry
from .timing import Timing

MAX_KEYS = 40_000_000  # about 8 GB, with the recording and the copies for evaluation and undo
THINNED = 0.6  # the share of its keys that a curve counts for under Thin Keys
# Curves. A hub on a beam or a fork is keyed with its whole pose.
POSE, UPRIGHT_WHEEL, LINKED_WHEEL, CARRIER, CAMERA, AGENT, BONE = 7, 3, 8, 6, 8, 7, 10


def _of_vehicle(rig: Any) -> int:
    stored, wheels = settings_of(rig.root), len(rig.vehicle.wheels)
    linked = len(linked_motions(rig.vehicle, np.zeros((1, wheels)), np.zeros((1, wheels)))[0])
    curves = POSE + UPRIGHT_WHEEL * (wheels - linked) + LINKED_WHEEL * linked + bool(stored.steering_wheel)
    curves += CARRIER * sum(bool(axle.carrier) for axle in stored.axles)
    curves = round(THINNED * curves) if stored.bake.thin_keys else curves
    curves += CAMERA * len(stored.film.cameras)
    if stored.bake.key_telemetry:
        return curves + telemetry.channel_count(wheels) + 2 * len(rig.vehicle.controller.network)
    return curves + len(telemetry.names_to_key(rig.root))


def curve_count(rigs: Sequence[Any], survey: Survey) -> int:
    ragdolls: list[Any] = (
        [obj for obj in bpy.data.objects if obj.name_full in survey.ragdolls] if survey.ragdolls else []
    )
    others = POSE * len(survey.props) + len(survey.joints) + AGENT * len(survey.agents)
    return sum(map(_of_vehicle, rigs)) + others + BONE * sum(len(obj.data.bones) for obj in ragdolls)


def require_room(rigs: Sequence[Any], survey: Survey, timing: Timing) -> None:
    keys = curve_count(rigs, survey) * timing.sample_count
    if keys > MAX_KEYS:
        raise SkidpadError(
            f"This bake needs {math.ceil(keys / 1e5) / 10} million keys, "
            f"and the limit is {MAX_KEYS / 1e6:.0f} million; "
            "use fewer frames, subframes or moving things, or turn off Key Telemetry"
        )
