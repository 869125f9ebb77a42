"""Followers hear of each bake, and get the same drive when it has to be found again from the keys."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest
from cars import all_keys, base_car, key_intent

from skidpad import api
from skidpad.scene.bake import drives, followers, latest, parts


@pytest.fixture
def heard(monkeypatch):
    calls = []
    follower = SimpleNamespace(
        follows=lambda root: root.name == "Car",
        update=calls.append,
        clear=lambda root: calls.append("clear"),
        remove=lambda root: calls.append("remove"),
    )
    monkeypatch.setitem(sys.modules, followers.__name__.replace("bake.followers", "listener"), follower)
    monkeypatch.setattr(followers, "FOLLOWERS", ["listener"])
    followers._module.cache_clear()
    return calls


@pytest.fixture
def car(scene):
    scene.frame_end = 72
    root = base_car()
    key_intent(root, "throttle", {1: 1})
    key_intent(root, "steer", {20: 0, 40: 1})
    return root


def test_a_follower_hears_of_its_own_vehicle_only(car, heard):
    base_car("Other", (20, 0, 0))
    api.bake()
    api.clear_bake()
    parts.release_vehicle(car)
    assert heard[0].root == car
    assert heard[1:] == ["clear", "clear", "remove"]


def test_a_drive_is_found_again_from_a_stale_bake(scene, car, heard):
    api.bake()
    keys = all_keys()
    latest.forget()
    car.skidpad.body.mass *= 2
    scene.frame_end = 30
    drives.refresh(car)
    fresh, again = (drive.recording for drive in heard)
    assert again is not fresh
    assert np.allclose(again.position, fresh.position, atol=1e-4)
    assert np.allclose(again.wheels["slip"], fresh.wheels["slip"], atol=1e-4)
    assert (again.drive["gear"] == fresh.drive["gear"]).all()
    assert all_keys() == keys


def test_a_follower_that_fails_leaves_the_bake_standing(car, heard):
    def fail(drive):
        raise api.SkidpadError("The clip is missing")

    followers._module("listener").update = fail
    assert api.bake().warnings == ["The clip is missing"]
    assert parts.is_baked(car)
