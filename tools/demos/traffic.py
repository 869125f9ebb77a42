"""Seventy vehicles of seven kinds share four lanes, pass each other and keep their distance."""

import bpy

from skidpad import api

from ._roadside import film, garage

KINDS = (
    "ROAD_CAR",
    "STANDARD",
    "PICKUP",
    "OVERLANDER",
    "SPORT_BIKE",
    "TRUCK",
    "SEMI_TRACTOR",
    "SEMI_TRAILER",
)
VIEWS = {
    24: (172.0, 30.0, 12.0),
    150: (150.0, 45.0, 26.0),
    280: (8.0, 26.0, 9.0),
    410: (100.0, 70.0, 70.0),
    540: (165.0, 24.0, 10.0),
    690: (20.0, 38.0, 15.0),
}


def build() -> bpy.types.Object:
    bpy.context.scene.frame_end = 720
    cars = garage(KINDS)
    road = api.add_track("CIRCUIT", seed=2, width=15, markings="ROAD", kerbs=False)
    roots = api.fill_road(road, cars, count=70, lanes=2, spread=0.3, seed=1)
    cars = [root for root in roots if root.skidpad.kind == "ROAD_CAR"]
    hero = max(cars, key=lambda root: root.skidpad.ai.max_speed)
    hero.skidpad.bake.key_telemetry = True  # for the captions
    film(road, hero, VIEWS)
    return hero
