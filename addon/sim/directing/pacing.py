"""The director's pedals: they keep a vehicle to its timetable, or to the speeds noted along its line."""

import math

from ..bodies.records import Body
from ..drivers.records import DriverModel, DriverState, Mark
from ..drivers.speeds import pull_at
from ..jit import kernel
from ..records import Table
from ..vectors import clamp, dot, load, load_matrix
from ..vehicle.records import VehicleState
from .records import BEAT, Beat, DirectorModel, DirectorState, Note

SPEED_TIME = 0.2  # s in which an error in speed falls to a third
CATCH_UP = 1.6  # m/s for each metre that it is behind
CATCH_UP_BRAKING = 2.0  # m/s² with which it means to shed that extra speed again
LOSS_TIME = 0.3  # s over which it learns what the pedals really give
MOST_LOSS = 4.0  # m/s²
STANDING = 0.03  # m/s; asked for less, it holds the brake
TRICKLE = 1e-3  # of throttle keeps the parking hold from grabbing a creeping vehicle


@kernel
def _on_time(beats: Table[Beat], time: float, distance: float) -> tuple[float, float]:
    """The speed and acceleration that keep to a timetable."""
    index = min(int(time / BEAT), len(beats) - 1)
    beat, since = beats[index], min(time - index * BEAT, BEAT)
    behind = beat.distance + since * (beat.speed + since * beat.acceleration / 2) - distance
    extra = min(CATCH_UP * abs(behind), math.sqrt(2.0 * CATCH_UP_BRAKING * abs(behind)))
    return beat.speed + since * beat.acceleration + math.copysign(extra, behind), beat.acceleration


@kernel
def keep_pace(
    director: DirectorModel,
    own: DirectorState,
    note: Note,
    beats: Table[Beat],
    driver: DriverModel,
    at_wheel: DriverState,
    mark: Mark,
    state: VehicleState,
    body: Body,
    time: float,
    step: float,
) -> None:
    """The driver has set the pedals for the limit. This eases them, and only goes beyond for a jump."""
    intent, backward = state.intent, load_matrix(body.axes)[1]
    speed = -mark.way * dot(load(body.velocity), backward)
    exact = note.exact and note.slide == 0.0 and abs(at_wheel.error) < driver.length / 2
    if len(beats) and (director.stays or time < len(beats) * BEAT) and not exact:
        target, slope = _on_time(beats, time, own.distance)
        wanted = slope + (target - speed) / SPEED_TIME
    else:
        change = (note.cruise_after - note.cruise) / (mark.length + 1e-9)
        target = math.sqrt(max(note.cruise + change * clamp(at_wheel.along, 0.0, mark.length), 0.0))
        slope = change / 2 * min(speed / (target + 1e-9), 1.0)
        wanted = clamp(slope + (target - speed) / SPEED_TIME, min(slope, 0.0) - director.easing, note.pull)

    if speed > 2.0 * STANDING and state.grounded_wheels:
        shortfall = own.expected - (speed - own.last_speed) / step
        own.loss = clamp(own.loss + (shortfall - own.loss) * step / LOSS_TIME, -MOST_LOSS, MOST_LOSS)
    elif intent.throttle != 0.0 and target > STANDING:
        own.loss = min(own.loss + target * step / LOSS_TIME, MOST_LOSS)  # a clutch needs more to bite
    drag = driver.rolling + driver.drag * speed * speed - mark.way * backward[2] * driver.gravity
    full, needed = pull_at(driver, mark.way, speed) + 1e-6, wanted + drag + own.loss
    throttle, brake = clamp(needed / full, TRICKLE, 1.0), clamp(-needed / driver.brakes, 0.0, 1.0)
    if speed * speed < driver.gravity * driver.length:
        throttle = min(throttle, director.launch)
    if target < STANDING and speed < 10.0 * STANDING:
        throttle, brake = 0.0, max(brake, 0.5)
    if not exact:
        throttle, brake = min(throttle, abs(intent.throttle)), max(brake, intent.brake)
        target = min(target, at_wheel.target_speed)
    elif state.grounded_wheels == 0:
        throttle, brake, intent.steer = 0.0, 0.0, 0.0
    intent.throttle, intent.brake = mark.way * throttle, brake
    own.expected, own.last_speed = throttle * full - brake * driver.brakes - drag, speed
    if speed > 0.3 * target - STANDING:
        at_wheel.urge = 0.0  # it is slow by choice, and not stuck
    at_wheel.target_speed = max(target, 0.0)
