"""What a vehicle's root stores of its sound."""

from typing import Any

import bpy

from ...audio.settings import SoundSettings
from .declared import declares, nested
from .options import HIDDEN


def _source(name: str, description: str) -> Any:
    return nested(
        bpy.types.Object, name=name, description=description, poll=lambda _, obj: obj.type == "SPEAKER"
    )


def _clip(name: str, description: str) -> Any:
    return nested(bpy.types.Sound, name=name, description=f"{description}. With none, it is synthesised")


@declares(SoundSettings)
class SkidpadSound(bpy.types.PropertyGroup):
    engine_source: _source("Engine Source", "The speaker that the engine is heard from")
    shift_source: _source("Shift Source", "The speaker for shifts. With none, they come from the engine's")
    tyre_source: _source("Tyre Source", "The speaker for the tyres. With none, they come from the engine's")
    idle_clip: _clip("Idle Clip", "A loop of the engine at low revs")
    running_clip: _clip("Running Clip", "A loop of the engine at high revs, blended in by rpm")
    shift_clip: _clip("Shift Clip", "Played once at each change of gear")
    tyre_clip: _clip("Tyre Clip", "A loop of tyres at work")
    made_from: bpy.props.StringProperty(**HIDDEN)  # a digest of the settings that the sound was made with
    problem: bpy.props.StringProperty(**HIDDEN)  # why it could not be made


CLASSES = (SkidpadSound,)
