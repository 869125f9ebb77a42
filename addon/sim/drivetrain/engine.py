"""The engine's torque, the clutch's take-up and the gearbox's choice of gear."""

import math

from ..jit import kernel
from ..vectors import clamp
from ..vehicle.settings import ControllerSettings, Intent
from .records import EngineModel, EngineState, PartState
from .settings import Transmission

CLUTCH_STRENGTH = 2.0  # what the clutch carries when it is in, over the engine's peak torque
RESPONSE_TIME = 0.05  # s in which idle control and traction control bring the engine to a speed
SHIFT_THROTTLE = 0.1  # the gearbox shifts up only above this


@kernel
def torque_at(model: EngineModel, spin: float) -> tuple[float, float]:
    """Full-throttle torque, and how fast it falls with speed."""
    if spin <= model.spins[0]:
        return model.torques[0], 0.0
    for index in range(1, model.point_count):
        if spin <= model.spins[index]:
            fall = (model.torques[index - 1] - model.torques[index]) / (
                model.spins[index] - model.spins[index - 1]
            )
            return model.torques[index - 1] - fall * (spin - model.spins[index - 1]), max(fall, 0.0)
    return 0.0, 0.0


@kernel
def _automatic_gear(
    model: EngineModel, state: EngineState, hold: float, throttle: float, road_spin: float
) -> int:
    """`road_spin` is the engine speed that the road calls for at a ratio of one, so wheelspin has no say."""
    gear = state.gear
    if throttle < 0.0 or gear < 0:
        return 1 if throttle > 0.0 else -1
    if state.time_in_gear < hold:
        return gear
    spin = road_spin * model.ratios[gear - 1]
    if spin > model.shift_up and throttle > SHIFT_THROTTLE and gear < model.gear_count:
        return gear + 1
    # Only to a gear that it will not leave at once, so that it cannot hunt.
    if spin < model.shift_down and gear > 1 and road_spin * model.ratios[gear - 2] < 0.9 * model.shift_up:
        return gear - 1
    return gear


@kernel
def select_gear(
    controller: ControllerSettings,
    model: EngineModel,
    state: EngineState,
    intent: Intent,
    throttle: float,
    road_spin: float,
    step: float,
) -> None:
    low = controller.low_range_multiplier if intent.low_range else 1.0
    if model.gear_count == 0:
        state.gear, state.ratio = 1, 1.0
        return
    if controller.transmission == Transmission.MANUAL:
        gear = min(intent.gear, model.gear_count)
    else:
        gear = _automatic_gear(model, state, controller.gear_hold_time, throttle, road_spin * low)
    state.time_in_gear += step
    state.shift_left = max(state.shift_left - step, 0.0)
    if gear != state.gear:
        moving = gear > 0 and state.gear > 0
        state.gear, state.time_in_gear, state.clutch_locked = gear, 0.0, False
        state.shift_left = controller.shift_duration if moving else 0.0
    state.ratio = low * (model.ratios[gear - 1] if gear > 0 else gear * controller.reverse_gear)


@kernel
def prepare_engine(
    controller: ControllerSettings,
    model: EngineModel,
    state: EngineState,
    output: PartState,
    throttle: float,
    gain: float,
    declutched: bool,
    step: float,
) -> bool:
    """Sets the engine's free speed and the clutch's capacity. True when traction control held it back."""
    inertia, friction = controller.engine_inertia, controller.engine_braking
    if controller.stalling:
        if state.stalled and throttle == 0.0:
            state.spin = model.idle
        state.stalled = state.spin < model.stall or (state.stalled and throttle > 0.0)
    available, fall = torque_at(model, state.spin)
    available *= 0.0 if state.stalled else gain
    torque = throttle * available
    state.asked = (torque - friction) * step

    engagement = clamp((max(state.spin, output.spin) - model.bite) / model.take_up, 0.0, 1.0)
    if controller.stalling and state.clutch_locked and throttle > 0.0:
        engagement = 1.0
    full = CLUTCH_STRENGTH * model.peak_torque * gain
    state.capacity = engagement * full * step if model.has_clutch else math.inf
    if (declutched and model.has_clutch) or state.shift_left > 0.0 or state.gear == 0 or not output.connected:
        state.capacity = 0.0

    limited = controller.traction_control and output.room < state.asked and state.capacity > 0.0
    if limited:
        # A little faster than the gear, and fast enough for the clutch to carry what the tyres can take.
        carried = output.room / step
        wanted = (
            max(output.spin, model.bite + model.take_up * min(carried / full, 1.0)) + 0.15 * model.take_up
        )
        eased = clamp(carried + friction + inertia * (wanted - state.spin) / RESPONSE_TIME, 0.0, torque)
        torque += controller.traction_strength * (eased - torque)
    elif state.shift_left > 0.0:
        # Between gears the engine is brought to the speed of the new one.
        torque = 0.0
        wanted = clamp(output.spin, model.idle, model.spins[model.point_count - 1])
        state.spin += (wanted - state.spin) * min(step / state.shift_left, 1.0)
    idling = friction + inertia * (model.idle - state.spin) / max(RESPONSE_TIME, step)
    if not state.stalled:
        torque = max(torque, min(idling, friction + 0.3 * model.peak_torque))

    # A falling curve is taken at the end of the step, which keeps a light engine steady on its limiter.
    state.torque, state.response = torque, 1.0 / (inertia + step * throttle * gain * fall)
    free = state.spin + torque * step * state.response
    free -= clamp(free, -friction * step * state.response, friction * step * state.response)
    load = max(output.impulse, 0.0) * state.response
    state.free_spin = min(free, max(state.spin, model.spins[model.point_count - 1]) + load)
    return limited


@kernel
def solve_clutch(controller: ControllerSettings, state: EngineState, output: PartState) -> float:
    """The impulse that passes into the network. Sets the engine's speed."""
    locking = (state.free_spin - output.free_spin) / (state.response + output.response)
    most = state.capacity
    if controller.traction_control and state.asked > 0.0:
        most = min(most, output.room + (1.0 - controller.traction_strength) * max(locking - output.room, 0.0))
    impulse = clamp(locking, -state.capacity, most)
    state.clutch_locked = impulse == locking
    state.spin = state.free_spin - impulse * state.response
    return impulse
