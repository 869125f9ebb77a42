"""The engine's torque, the clutch's take-up and the gearbox's choice of gear."""

import math

from ..jit import kernel
from ..vectors import clamp
from ..vehicle.settings import ControllerSettings, Intent
from .records import EngineModel, EngineState, PartState

CLUTCH_STRENGTH = 2.0  # what the clutch carries when it is in, over the engine's peak torque
COASTING_STRENGTH = 0.05  # likewise off the throttle, on top of the engine's friction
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
    by_hand: bool,
    throttle: float,
    road_spin: float,
    step: float,
) -> None:
    low = controller.low_range_multiplier if intent.low_range else 1.0
    if model.gear_count == 0:
        state.gear, state.ratio, state.road_spin = 1, 1.0, road_spin
        return
    if by_hand:
        gear = min(intent.gear, model.gear_count)
    else:
        gear = _automatic_gear(model, state, controller.gear_hold_time, throttle, road_spin * low)
        if intent.aids_off and gear > 0:  # a drift needs revs to spare for wheelspin
            gear = max(gear, min(intent.gear, model.gear_count))
    state.time_in_gear += step
    state.shift_left = max(state.shift_left - step, 0.0)
    if gear != state.gear:
        state.shifts += 1
        moving = gear > 0 and state.gear > 0
        state.gear, state.time_in_gear, state.clutch_locked = gear, 0.0, False
        state.shift_left = controller.shift_duration if moving else 0.0
    state.ratio = low * (model.ratios[gear - 1] if gear > 0 else gear * controller.reverse_gear)
    state.road_spin = road_spin * state.ratio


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
    torque, bite = throttle * available, model.bite + throttle * model.launch
    if throttle > 0.0 and not state.stalled:
        # Pulling away, idle control still makes up the friction, so that a light throttle has no dead travel.
        torque += (1.0 - throttle) * friction * clamp(1.0 - (state.spin - bite) / model.take_up, 0.0, 1.0)
    state.asked = (torque - friction) * step

    faster = max(state.spin, output.spin) if throttle > 0.0 else output.spin
    engagement = clamp((faster - bite) / model.take_up, 0.0, 1.0)
    if controller.stalling and state.clutch_locked and throttle > 0.0:
        engagement = 1.0
    full = CLUTCH_STRENGTH * model.peak_torque * gain
    state.capacity = engagement * full * step if model.has_clutch else math.inf
    if (declutched and model.has_clutch) or state.shift_left > 0.0 or state.gear == 0 or not output.connected:
        state.capacity = 0.0
    # The flywheel must not snatch at the wheels as the clutch comes back in, after a shift or a stop.
    gentle = (friction + COASTING_STRENGTH * model.peak_torque) * step if model.has_clutch else math.inf
    state.back_capacity = min(state.capacity, gentle)
    if throttle == 0.0:
        state.capacity = state.back_capacity

    limited = controller.traction_control and output.room < state.asked and state.capacity > 0.0
    if limited:
        # A little faster than the gear, and fast enough for the clutch to carry what the tyres can take.
        carried = output.room / step
        wanted = max(output.spin, bite + model.take_up * min(carried / full, 1.0)) + 0.15 * model.take_up
        eased = clamp(carried + friction + inertia * (wanted - state.spin) / RESPONSE_TIME, 0.0, torque)
        torque += controller.traction_strength * (eased - torque)
    elif state.shift_left > 0.0:
        # Between gears the engine is brought to the speed of the new one.
        wanted = clamp(output.spin, model.idle, model.spins[model.point_count - 1])
        rise = (wanted - state.spin) / max(state.shift_left, step)
        torque = clamp(friction + inertia * rise, 0.0, available)
        state.spin += min(rise + friction / inertia, 0.0) * step
    elif declutched and model.has_clutch and throttle == 0.0:
        # It comes down with the road, or it would still be racing when the vehicle pulls away again.
        state.spin -= max(state.spin - max(state.road_spin, model.idle), 0.0) * min(step / RESPONSE_TIME, 1.0)
    least = model.idle
    if state.capacity > 0.0 and not state.clutch_locked and output.spin > state.spin:
        # A blip of the throttle brings the engine up to the gear.
        least = clamp(output.spin, least, model.shift_up)
    idling = friction + inertia * (least - state.spin) / max(RESPONSE_TIME, step)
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
    impulse = clamp(locking, -state.back_capacity, most)
    state.clutch_locked = impulse == locking
    state.spin = state.free_spin - impulse * state.response
    return impulse
