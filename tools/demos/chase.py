"""A getaway car weaves through slow traffic with another on its tail."""

import bpy

from skidpad import api

from ._roadside import film, garage

VIEWS = {
    70: (12.0, 13.0, 2.5),
    200: (176.0, 30.0, 6.0),
    330: (150.0, 34.0, 22.0),
    460: (4.0, 14.0, 3.5),
    590: (178.0, 28.0, 5.0),
    700: (40.0, 26.0, 14.0),
}


def build() -> bpy.types.Object:
    bpy.context.scene.frame_end = 720
    cars = garage(("STANDARD", "PICKUP", "TRUCK"))
    road = api.add_track("CIRCUIT", seed=3, width=13, markings="ROAD", kerbs=False)
    getaway, chaser = api.add_vehicle("DRIFT_CAR"), api.add_vehicle("ROAD_CAR")
    api.put_on_start([getaway, chaser], road)
    stored = getaway.skidpad
    stored.ai.pace, stored.ai.max_speed, stored.ai.corner_speed = 0.6, 26, 15
    stored.manners.manner, stored.manners.time_gap = "RACE", 0.4
    api.chase_vehicle(chaser, getaway, time_gap=0.4)
    api.fill_road(road, cars, count=16, lanes=3, two_way=False, speed=8, overtake=False)
    film(road, getaway, VIEWS)
    return getaway
