"""Intent from a root's animation, sampled at every physics step so that the frame rate does not matter.

Plain F-curves are evaluated directly. Only drivers and NLA strips need Blender to step through time.
"""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ... import sim
from ...sim import SkidpadError, fields
from .. import compat, keyframes
from ..vehicles import settings_of
from .sampling import CurveSampler
from .stepping import sources_of, stepped
from .timing import Timing

PATH = "skidpad.intent."
_PROBES = 13  # frames at which driven intent is compared, besides all the keys that it depends on


def _playing(curves: Any) -> Iterator[Any]:
    """Those of the curves that set an intent field."""
    for curve in curves:
        muted = curve.mute or (curve.group and curve.group.mute)
        if curve.data_path.startswith(PATH) and not muted and (curve.driver or not curve.is_empty):
            yield curve


def _strips_drive(strips: Any) -> bool:
    return any(
        not strip.mute and (any(_playing(compat.assigned_fcurves(strip))) or _strips_drive(strip.strips))
        for strip in strips
    )


def needs_stepping(root: bpy.types.Object) -> bool:
    """Whether anything but the active action has a say in the intent."""
    animation = root.animation_data
    if animation is None:
        return False
    if any(_playing(animation.drivers)):
        return True
    if not (animation.use_nla and animation.nla_tracks):
        return False
    blend = (animation.action_influence, animation.action_blend_type, animation.action_extrapolation)
    return (
        blend != (1, "REPLACE", "HOLD")
        or animation.use_tweak_mode
        or any(t.is_solo or (not t.mute and _strips_drive(t.strips)) for t in animation.nla_tracks)
    )


def is_animated(root: bpy.types.Object) -> bool:
    return any(_playing(compat.fcurves(root))) or needs_stepping(root)


def is_scripted(root: bpy.types.Object) -> bool:
    return settings_of(root).controller.control_source == "SCRIPT"


def holders(root: bpy.types.Object) -> dict[str, Any]:
    """For each intent field, the group whose value counts. A script's is kept where no key overwrites it."""
    stored, animation, curves = settings_of(root), root.animation_data, []
    if animation and is_scripted(root):
        strips = [strip for track in animation.nla_tracks for strip in track.strips]
        curves = [*animation.drivers, *(c for u in (animation, *strips) for c in compat.assigned_fcurves(u))]
    keyed = {curve.data_path.removeprefix(PATH) for curve in _playing(curves)}
    return {
        s.name: stored.script_intent if s.name in keyed else stored.intent for s in fields.specs(sim.Intent)
    }


def _animation_of(owner: Any) -> list[Any]:
    """The keys, strips and expressions of a data-block, as plain values."""
    animation = getattr(owner, "animation_data", None)
    if animation is None or (isinstance(owner, bpy.types.Object) and keyframes.is_baked(owner)):
        return []
    strips = [strip for track in animation.nla_tracks if not track.mute for strip in track.strips]
    curves = [curve for user in (animation, *strips) for curve in compat.assigned_fcurves(user)]
    return [
        [keyframes.read_keys(curve, shaped=True) for curve in (*curves, *animation.drivers)],
        [
            (strip.frame_start, strip.frame_end, strip.blend_in, strip.blend_out, strip.mute)
            for strip in strips
        ],
        [curve.driver.expression for curve in animation.drivers],
    ]


def _stepped(scene: bpy.types.Scene, roots: Sequence[bpy.types.Object], frames: NDArray[np.float64]) -> Any:
    """The roots' intent, as an array (roots, frames, fields)."""
    values_of = attrgetter(*(spec.name for spec in fields.specs(sim.Intent)))
    return stepped(scene, roots, frames, lambda root: values_of(settings_of(root).intent))


class KeyedIntent:
    """The intent of several vehicles, as the function that `sim.Simulation.run` takes."""

    def __init__(self, scene: bpy.types.Scene, roots: Sequence[bpy.types.Object], timing: Timing) -> None:
        self._scene, self._roots, self._timing = scene, roots, timing
        self._specs = fields.specs(sim.Intent)
        self._held = np.zeros(len(roots), sim.INTENT)
        self._samplers: list[tuple[int, fields.Spec, CurveSampler]] = []
        self.stepped: list[int] = []  # the vehicles that take the slow path
        by_path = {PATH + spec.name: spec for spec in self._specs}
        for index, root in enumerate(roots):
            for spec, holder in zip(self._specs, holders(root).values(), strict=True):
                self._store(self._held[None], index, spec, [getattr(holder, spec.name)])
            if is_scripted(root):
                continue
            if needs_stepping(root):
                _require_working_drivers(root)
                self.stepped.append(index)
                continue
            for curve in _playing(compat.fcurves(root)):
                if curve.data_path in by_path:
                    self._samplers.append((index, by_path[curve.data_path], CurveSampler(curve)))

    def __call__(self, step_times: NDArray[np.float64]) -> NDArray[Any]:
        frames = self._timing.drive_frames_at(step_times)
        # Repeating bytes is several times faster than repeating records.
        intent = np.tile(self._held.view(np.uint8), (len(frames), 1)).view(sim.INTENT)
        for index, spec, sample in self._samplers:
            self._store(intent, index, spec, sample(frames))
        if self.stepped:
            values = _stepped(self._scene, [self._roots[index] for index in self.stepped], frames)
            for column, index in enumerate(self.stepped):
                for spec, series in zip(self._specs, values[column].T, strict=True):
                    self._store(intent, index, spec, series)
        return intent

    def held(self, index: int) -> dict[str, Any]:
        """One vehicle's intent without its animation."""
        return {spec.name: self._held[spec.name][index].item() for spec in self._specs}

    def signature(self, index: int) -> Any:
        """Plain values that change with one vehicle's intent, and cost far less than reading it all."""
        timing, root = self._timing, self._roots[index]
        frames = np.arange(
            timing.start - timing.pre_roll, timing.drive_frame(timing.end + 1) + 0.5, dtype=np.float64
        )
        if index in self.stepped:
            probes = np.linspace(frames[0], frames[-1], _PROBES)
            return _stepped(self._scene, [root], probes), [_animation_of(o) for o in sources_of([root])]
        values = {spec.name: self._held[spec.name][index] for spec in self._specs}
        for _, spec, sample in (entry for entry in self._samplers if entry[0] == index):
            values[spec.name] = sample(frames), sample.key_frames[sample.key_frames <= frames[-1]]
        return values

    def _store(self, intent: NDArray[Any], index: int, spec: fields.Spec, values: Any) -> None:
        """Converts a curve's values as Blender does when it sets the property."""
        if not np.isfinite(values).all():
            raise SkidpadError(f"{self._roots[index].name}: {spec.name} has a value that is not a number")
        if isinstance(spec.default, bool):
            intent[spec.name][:, index] = np.greater(values, 1 - np.finfo(np.float32).eps)
        else:
            intent[spec.name][:, index] = np.clip(values, spec.low, spec.high)


def _require_working_drivers(root: bpy.types.Object) -> None:
    for curve in _playing(root.animation_data.drivers):
        if not curve.driver.is_valid:
            field = curve.data_path.removeprefix(PATH)
            raise SkidpadError(f"{root.name}: the driver of {field} does not work; fix it or delete it")
