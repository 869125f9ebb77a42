"""The limits that keep a bake within memory count all that it makes."""

import bpy
import pytest
import scene_audit as audit

from skidpad import api
from skidpad.scene import keyframes
from skidpad.scene.bake import reading, room
from skidpad.scene.sound import making
from tools.inside import features


def solid_axles(x):
    api.add_vehicle("ROCK_CRAWLER", location=(x, 0, 0)).skidpad.bake.key_telemetry = False


@pytest.mark.parametrize(
    "feature",
    [
        solid_axles,
        features.bike,
        features.cameras_and_sound,
        features.props,
        features.ragdoll,
        features.agent,
    ],
)
def test_the_count_of_keys_covers_what_is_keyed(feature, scene, monkeypatch):
    features.build([feature])
    shot = reading.read_shot(bpy.context)
    keyed = sum(len(keyframes.baked_channels(obj)) for obj in scene.objects)
    assert keyed <= room.curve_count(shot.rigs, shot.survey) <= 1.5 * keyed
    monkeypatch.setattr(room, "MAX_KEYS", keyed * shot.timing.sample_count - 1)
    before = audit.contents()
    with pytest.raises(api.SkidpadError, match="million keys"):
        api.bake()
    assert audit.contents() == before


def test_sound_is_limited_over_all_speakers(monkeypatch):
    features.build([features.cameras_and_sound])
    monkeypatch.setattr(making, "MOST_SECONDS", 1)  # more than either speaker has
    assert "hours in all" in api.bake().warnings[0]
