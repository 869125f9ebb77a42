"""Simulated input for the scenes that play in a real window."""

import time

import bpy


def window():
    return bpy.context.window_manager.windows[0]


def viewport():
    area = next(area for area in window().screen.areas if area.type == "VIEW_3D")
    region = next(region for region in area.regions if region.type == "WINDOW")
    return {"window": window(), "area": area, "region": region}


def send(kind, value="PRESS", across=0):
    region = viewport()["region"]
    x, y = region.x + region.width // 3 + across, region.y + region.height // 3
    window().event_simulate(kind, value, x=x, y=y)


def press(kind, across=0):
    send(kind, "PRESS", across)
    send(kind, "RELEASE", across)


def operate(operator, *arguments, **properties):
    with bpy.context.temp_override(**viewport()):
        return operator(*arguments, **properties)


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        yield


def select_only(obj):
    for other in bpy.context.view_layer.objects:
        other.select_set(other == obj)
    bpy.context.view_layer.objects.active = obj
