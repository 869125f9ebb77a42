"""Which fields do nothing with a vehicle's other fields as they stand. Panels draw them grey."""

from collections.abc import Iterator
from typing import Any

from .. import sim
from ..scene.properties import declared
from ..scene.vehicles import settings_of, tower_of
from ..sim import fields

# Pairs of a condition and what it makes idle: fields, or whole sections by their titles.
Rules = Iterator[tuple[Any, set[str]]]

_DRIVETRAIN = {"Engine", "Gearbox", "Differentials", "Shaft Network"}
_STEERING_FEEL = {"follow_rate", "self_centring", "high_speed_reduction", "reference_speed"}


def idle_fields(group: Any, declaration: type) -> set[str]:
    if declaration not in _RULES:
        return set()
    rules = _RULES[declaration](group, settings_of(group.id_data).controller)
    idle = {name for holds, names in rules if holds for name in names}
    specs = (*fields.specs(declaration), *fields.row_specs(declaration))
    return {spec.name for spec in specs if spec.name in idle or spec.section in idle}


def _is_arcade(controller: Any) -> bool:
    return controller.handling == "ARCADE"


def _has(controller: Any, rows: str) -> bool:
    return bool(declared.entries(controller, rows))


def _is_limited(kind: str, controller: Any) -> bool:
    return (controller.differential if kind == "DEFAULT" else kind) == "LIMITED"


def _controller(own: Any, _: Any) -> Rules:
    arcade, engine = _is_arcade(own), _has(own, "engine_curve")
    yield arcade, {*_DRIVETRAIN, "Brakes", "drive", "top_speed"}
    yield arcade, {"anti_lock", "traction_control", "traction_strength", "counter_steer", "stability"}
    yield arcade, {"max_steer_angle", "steer_at_top_speed", "full_lock_speed", "narrow_lock_speed"}
    yield arcade, {"steer_sensitivity", "invert_steer", "steer_ease", "steer_return", "auto_return"}
    yield arcade or engine, {"motor_torque", "reverse_torque", "reverse_top_speed"}
    yield engine and own.narrow_lock_speed, {"top_speed"}
    yield not engine, {"peak_torque", "max_rpm", "idle_rpm", "engine_inertia", "engine_braking", "stalling"}
    yield not engine, {"transmission", "gears", "reverse_gear", "final_drive", "shift_duration", "network"}
    yield not (engine and own.stalling), {"stall_rpm"}
    yield not engine or own.transmission == "MANUAL", {"shift_up_rpm", "shift_down_rpm", "gear_hold_time"}
    yield _has(own, "network"), {"Differentials", "final_drive", "drive"}
    yield not _is_limited(own.centre_differential, own), {"centre_lock_bias"}
    yield not own.auto_reverse, {"reverse_hold_time"}
    yield not own.parking_hold, {"parking_speed", "parking_force"}
    yield not own.traction_control, {"traction_strength"}
    yield arcade or not own.stability, {"handbrake_turns"}
    yield own.form != "TRAILER", {"coupling", "hitch", "max_yaw", "max_pitch", "max_roll", "trailer_brakes"}
    yield own.hitch != "BALL", {"max_roll"}
    yield own.form == "TRAILER", {*_DRIVETRAIN, "drive", "motor_torque", "reverse_torque", "boost"}
    yield own.form == "TRACKED", {"Differentials", "final_drive", "drive", "ackermann", "traction_control"}
    yield own.form != "WHEELED", {"counter_steer", "handbrake_turns"}
    yield not engine or _has(own, "network"), {"track_differential_ratio"}
    yield not own.air_control, {"air_pitch", "air_spin"}


def _axle(own: Any, controller: Any) -> Rules:
    yield _is_arcade(controller), {"Tyres", "Differentials"}
    yield _is_arcade(controller) or controller.form in ("TRACKED", "TRAILER"), {"driven"}
    yield _has(controller, "network"), {"differential", "lock_bias", "driven"}
    yield not _is_limited(own.differential, controller), {"lock_bias"}
    yield not own.steered, {"steer_share"}
    yield not own.steered or controller.form != "WHEELED", _STEERING_FEEL
    yield not own.high_speed_reduction, {"reference_speed"}
    yield not own.solid, {"spring_spacing"}
    yield controller.form == "TRACKED", {"Steering", "Differentials"}
    yield controller.form == "TWO_WHEELER", {"solid", "spring_spacing", "anti_roll"}


def _arcade(_: Any, controller: Any) -> Rules:
    yield (
        not _is_arcade(controller),
        {spec.name for spec in fields.specs(sim.ArcadeSettings)} - {"drift_threshold"},
    )


def _body(_: Any, controller: Any) -> Rules:
    yield _is_arcade(controller), {"Aerodynamics"}


def _intent(own: Any, controller: Any) -> Rules:
    yield (
        controller.control_source in ("AI", "TAKE") or tower_of(own.id_data),
        {spec.name for spec in fields.specs(sim.Intent)},
    )
    yield _is_arcade(controller), _DRIVETRAIN
    yield not (_has(controller, "engine_curve") and controller.transmission == "MANUAL"), {"gear"}
    yield not any(axle.drive_toggles for axle in settings_of(own.id_data).axles), {"two_wheel_drive"}


def _shaft_part(own: Any, _: Any) -> Rules:
    yield own.kind != "DIFFERENTIAL", {"differential", "lock_bias", "split"}
    yield own.differential != "LIMITED", {"lock_bias"}
    yield own.kind != "WHEEL", {"wheel"}


def _ai(own: Any, _: Any) -> Rules:
    yield own.path, {"smooth_path", "spacing"}
    yield not own.smooth_path, {"spacing"}
    yield not own.avoid_obstacles, {"detect_distance", "stop_distance"}


def _cue(own: Any, _: Any) -> Rules:
    yield True, {"speed" if own.kind == "STOP" else "wait"}


_RULES = {
    sim.AiSettings: _ai,
    sim.Cue: _cue,
    sim.ControllerSettings: _controller,
    sim.AxleSettings: _axle,
    sim.ArcadeSettings: _arcade,
    sim.BodySettings: _body,
    sim.Intent: _intent,
    sim.ShaftPart: _shaft_part,
}
