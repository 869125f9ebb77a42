"""The tyre: its combined-slip curve, and its rows in the solver.

Slips are measured in peak slips. Up to the peak, each direction's force is s (2 - s) of its grip, and
forward force takes side grip away round the friction circle. Past the peak the force blends into a
slide: slide grip, straight against the sliding velocity.

The solver takes the curve's secant as a compliance, slip speed over force, so a tyre can only take energy
away. Compliance is proportional to road speed. At a standstill it is zero, which is static friction.
"""

import math

from ..jit import inlined, kernel
from ..vectors import clamp
from .records import WheelModel, WheelState

CREEP_SPEED = 0.5  # m/s; slip is measured against at least this road speed
LAG_SPEED = 8.0  # m/s; any slower, the relaxation length shrinks with speed, or a parked car would wobble


@kernel
def side_share(forward_share: float, saturation: float) -> float:
    """The share of side grip that is left when this share of forward grip is in use."""
    used = min(forward_share, saturation)
    return math.sqrt(1.0 - used * used)


@kernel
def secants(model: WheelModel, slip_ratio: float, side_slip: float) -> tuple[float, float, float]:
    """Force over slip, forward and sideways, in grips per peak slip; and how far it is into a slide."""
    axle = model.axle
    forward, side = abs(slip_ratio) / axle.peak_slip, abs(side_slip) / model.peak_side_slip
    forward_gain = 2.0 - forward if forward < 1.0 else 1.0 / forward
    side_gain = 2.0 - side if side < 1.0 else 1.0 / side
    side_gain *= side_share(forward_gain * forward, min(axle.friction_circle_saturation, 1.0))
    sliding = clamp((max(forward, side) - 1.0) * model.slide_rate, 0.0, 1.0)
    if sliding > 0.0:
        slide = axle.slide_grip / math.sqrt(slip_ratio * slip_ratio + side_slip * side_slip)
        forward_gain += sliding * (slide * axle.peak_slip - forward_gain)
        side_gain += sliding * (slide * model.peak_side_slip - side_gain)
    return forward_gain, side_gain, sliding


@kernel
def force_ratios(model: WheelModel, slip_ratio: float, side_slip: float) -> tuple[float, float]:
    """The steady forward and side force over the load, on a surface of grip 1, signed like the slips."""
    forward_gain, side_gain, _ = secants(model, slip_ratio, side_slip)
    return (
        model.axle.forward_friction * forward_gain * slip_ratio / model.axle.peak_slip,
        model.axle.side_friction * side_gain * side_slip / model.peak_side_slip,
    )


@inlined
def prepare_tyre(
    model: WheelModel, wheel: WheelState, forward_speed: float, left_speed: float, step: float
) -> None:
    axle, road_speed = model.axle, abs(forward_speed)
    wheel.road_speed, reference = forward_speed, max(road_speed, CREEP_SPEED)
    slip_speed = wheel.spin * model.tyre.radius - forward_speed if model.tyre.inertia > 0.0 else 0.0
    wheel.slip_ratio, wheel.side_slip = slip_speed / reference, -left_speed / reference
    forward_gain, side_gain, sliding = secants(model, wheel.slip_ratio, wheel.side_slip)
    forward_grip, side_grip = axle.forward_friction * wheel.grip, axle.side_friction * wheel.grip
    speed = reference if sliding > 0.0 else road_speed
    wheel.forward_compliance = speed * axle.peak_slip / (forward_grip * forward_gain + 1e-9)
    wheel.side_compliance = speed * model.peak_side_slip / (side_grip * side_gain + 1e-9)
    wheel.side_lag = axle.relaxation_length / (max(road_speed, LAG_SPEED) * step)
    remaining = 1.0 + sliding * (axle.slide_grip - 1.0)
    wheel.forward_limit, wheel.side_limit = forward_grip * remaining, side_grip * remaining
    # Static friction is a true circle, so a parked car holds equally well at every heading.
    wheel.saturation = min(axle.friction_circle_saturation, 1.0) if road_speed > CREEP_SPEED else 1.0


@kernel
def solve_side(wheel: WheelState, free_speed: float) -> float:
    """The side impulse. Its ratio to the load follows the curve's with a first-order lag."""
    pull = wheel.side_compliance * wheel.side_lag * wheel.side_force_ratio - free_speed
    resistance = wheel.side_response * wheel.load + wheel.side_compliance * (1.0 + wheel.side_lag)
    wanted, whole = wheel.load * pull / (resistance + 1e-300), wheel.side_limit * wheel.load
    used = abs(wheel.forward_impulse) / (wheel.forward_limit * wheel.load + 1e-300)
    if abs(wanted) < whole * (1.0 - used * used):  # surely within its grip, so it need not wait for a root
        return wanted
    limit = whole * side_share(used, wheel.saturation)
    return clamp(wanted, -limit, limit)
