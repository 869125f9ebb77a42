"""Spring, damper, bump stop and anti-roll bar, as one implicit row along the contact's normal.

The wheel has no mass of its own along its travel. Its force rises with compression: nothing below full
droop, then the spring's line up to the maximum force, then without bound at the hard stop. The row finds
where that meets the body's response, so any stiffness is stable, and no travel at all is a rigid axle.
"""

from ..jit import kernel
from ..vectors import clamp
from .records import WheelModel, WheelState

BUMP_STOP_START = 2 / 3  # of the travel up
BLOW_OFF = 0.2  # share of the damper's rate that is left above its knee


@kernel
def prepare_suspension(model: WheelModel, wheel: WheelState, expected: float, step: float) -> None:
    """Linearises the force about the compression expected at the end of the step."""
    axle = model.axle
    offset, slope, damper = model.spring_preload + wheel.link_force, axle.spring_rate, axle.damper_rate
    engages = BUMP_STOP_START * axle.travel_up
    if expected > engages:
        offset -= axle.bump_stop_rate * engages
        slope += axle.bump_stop_rate
    if expected - wheel.compression > axle.damper_knee * step:
        offset += (1.0 - BLOW_OFF) * damper * axle.damper_knee
        damper *= BLOW_OFF
    wheel.spring_offset = offset - damper * wheel.compression / step
    wheel.spring_slope = slope + damper / step + model.coupling + 1e-9
    wheel.next_compression = clamp(expected, -axle.travel_down, model.hard_stop)


@kernel
def hanging(model: WheelModel, wheel: WheelState, other: float) -> float:
    """The compression at which the wheel, left alone for a step, pushes on nothing.

    `other` is the compression at the far end of its anti-roll bar.
    """
    offset = wheel.spring_offset - model.coupling * other
    return clamp(-offset / wheel.spring_slope, -model.axle.travel_down, model.hard_stop)


@kernel
def solve_suspension(
    model: WheelModel, wheel: WheelState, other: float, free_speed: float, step: float
) -> float:
    """The impulse along the normal. `free_speed` is how fast the contact would part without it."""
    axle = model.axle
    leverage = step / wheel.lean  # compression for a unit speed
    carried = step / wheel.bearing  # impulse for a unit force
    free, give = wheel.ground_compression - free_speed * leverage, wheel.normal_response * leverage
    offset = wheel.spring_offset - model.coupling * other
    softened = 1.0 / (1.0 + carried * wheel.spring_slope * give)  # apart, so that it need not wait for `free`
    sprung = (offset + wheel.spring_slope * free) * softened
    impulse = carried * min(sprung, axle.max_suspension_force)
    firmness = 1.0 / give
    at_droop = (free + axle.travel_down) * firmness
    at_stop = (free - max(model.hard_stop, wheel.ground_compression)) * firmness
    impulse = max(min(impulse, at_droop), at_stop, 0.0)
    wheel.next_compression = clamp(free - give * impulse, hanging(model, wheel, other), model.hard_stop)
    return impulse
