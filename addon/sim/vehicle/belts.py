"""A belt between two wheels: it runs straight, so ground that rises into it lifts them both.

It shares the lift as a rod between two equal springs would. A wheel that is lifted off its own ground bears
on that point instead. Coordinates are the body's, from the hub at rest of the wheel that owns the stretch.
"""

import math

from ..bodies.motion import to_world
from ..bodies.records import Body
from ..fields import Vec3
from ..ground.patches import Span
from ..ground.query import GroundArrays, Region, Triangle
from ..jit import inlined, kernel
from ..records import Table
from ..vectors import (
    ZERO,
    add,
    add_scaled,
    clamp,
    combine,
    cross,
    dot,
    length,
    load,
    load_matrix,
    scale,
    sub,
    times,
)
from .footprint import Rest, is_sideways, within_width
from .records import WheelModel, WheelState
from .wheels import bear_on

END = 1e-3  # share of a stretch at each end that is left to the wheel


@inlined
def _belt_line(
    models: Table[WheelModel], wheels: Table[WheelState], one: int, other: int
) -> tuple[Vec3, Vec3, Vec3]:
    """Where it leaves each wheel, and its upward normal.

    It is the tangent of their shoulders, a little above the tread, so level ground is left to the wheels.
    """
    near, far = models[one], models[other]
    start = 0.0, 0.0, wheels[one].compression
    end = 0.0, far.hub[1] - near.hub[1], far.hub[2] - near.hub[2] + wheels[other].compression
    apart = length(sub(end, start))
    along = scale(sub(end, start), 1.0 / apart)
    sine = clamp((far.shoulder_radius - near.shoulder_radius) / apart, -0.9, 0.9)
    square = scale((0.0, -along[2], along[1]), math.copysign(math.sqrt(1.0 - sine * sine), along[1]))
    up = add_scaled(square, along, sine)
    return add_scaled(start, up, -near.shoulder_radius), add_scaled(end, up, -far.shoulder_radius), up


@kernel
def above_belt(
    models: Table[WheelModel], wheels: Table[WheelState], one: int, other: int, body: Body
) -> Region:
    """The box that holds all ground which the stretch could bear on in this step."""
    (start, end, up), model, axes = (
        _belt_line(models, wheels, one, other),
        models[one],
        load_matrix(body.axes),
    )
    half_height = model.shoulder_radius / 2
    middle = add_scaled(scale(add(start, end), 0.5), up, half_height)
    half_height += 0.75 * (model.tyre.radius - model.shoulder_radius)
    return Region(
        to_world(body, add(load(model.hub), middle)),
        (axes[0], cross(combine(axes, up), axes[0]), combine(axes, up)),
        (model.tyre.width / 2, length(sub(end, start)) / 2, half_height),
    )


@kernel
def shared_lift(
    height: float, share: float, lowest: tuple[float, float], highest: tuple[float, float]
) -> tuple[float, float]:
    """Two compressions, in their ranges if they can be, whose line is at `height` a `share` of the way."""
    rest, free = 1.0 - share, min(lowest[0], lowest[1])
    far = clamp(free + (height - free) * share / (rest * rest + share * share), lowest[1], highest[1])
    near = clamp((height - share * far) / rest, lowest[0], highest[0])
    far = clamp((height - rest * near) / share, lowest[1], highest[1])
    short = max(height - rest * near - share * far, 0.0)
    return near + short, far + short


@kernel
def lay_belt(
    models: Table[WheelModel],
    wheels: Table[WheelState],
    one: int,
    other: int,
    body: Body,
    ground: GroundArrays,
    pool: Table[Triangle],
    span: Span,
    step: float,
) -> None:
    """Lifts the two wheels of a stretch until it clears the triangles of the first one's patch."""
    (start, end, up), model, axes = (
        _belt_line(models, wheels, one, other),
        models[one],
        load_matrix(body.axes),
    )
    hub, run, now = to_world(body, load(model.hub)), sub(end, start), wheels[one].compression
    rise = wheels[other].compression - now
    lowest = wheels[one].ground_compression, wheels[other].ground_compression
    highest = max(model.hard_stop, lowest[0]), max(models[other].hard_stop, lowest[1])
    sinking = min(lowest[0] - now, lowest[1] - now - rise) * up[2]
    world_up = combine(axes, up)
    level = dot(world_up, hub) + dot(up, start) + sinking
    front, back = span.front + min(run[1], 0.0), span.back + max(run[1], 0.0)
    bottom = min(start[2], end[2]) + sinking / up[2]
    for index in range(span.first, span.first + span.count):
        triangle = pool[index]
        if (triangle.front > back) | (triangle.back < front):
            continue
        heights = times((load(triangle.a), load(triangle.b), load(triangle.c)), world_up)
        if (heights[0] <= level) & (heights[1] <= level) & (heights[2] <= level):
            continue
        a, b, c = sub(load(triangle.a), hub), sub(load(triangle.b), hub), sub(load(triangle.c), hub)
        corners = times(axes, a), times(axes, b), times(axes, c)
        normal, top = times(axes, load(triangle.normal)), max(corners[0][2], corners[1][2], corners[2][2])
        if top <= bottom or is_sideways(scale(normal, math.copysign(1.0, normal[2]))):
            continue
        for turn in range(6):  # both ends of the part of each edge that is under the belt
            corner = corners[turn // 2]
            edge = sub(corners[(turn // 2 + 1) % 3], corner)
            ends = within_width(corner, edge, model.tyre.width / 2)
            _, y, z = add_scaled(corner, edge, ends[turn % 2])
            share = (y - start[1]) / run[1]
            depth = z - start[2] - share * run[2]
            if not (ends[0] <= ends[1] and END < share < 1.0 - END and depth < model.shoulder_radius):
                continue
            height = now + share * rise + depth
            if height <= lowest[0] + share * (lowest[1] - lowest[0]):
                continue
            lifts = shared_lift(height, share, lowest, highest)
            for side in range(2):
                number = other if side else one
                if lifts[side] > wheels[number].ground_compression + 1e-9:
                    arm = combine(axes, add(load(model.hub), (0.0, y, z)))
                    rest = Rest(lifts[side], ZERO, up)
                    bear_on(models[number], wheels[number], body, ground, triangle, rest, arm, axes, step)
