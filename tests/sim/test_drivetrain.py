"""Engine, clutch, gearbox, differentials and networks of the user's own."""

import numpy as np
import pytest
from scenes import (
    MASS,
    RADIUS,
    G,
    bare_car,
    drive,
    heading,
    plane,
    quaternion,
    rate_of,
    sized_car,
    speed,
    tuned,
    wheels_at,
)

from skidpad import sim

CURVE = [(1000, 180), (4500, 260), (6500, 220), (7000, 0)]
RPM = 60 / (2 * np.pi)


def engined(**values):
    return bare_car(**{"engine_curve": CURVE, "drive": "REAR"} | values)


def column(result, name):
    return result.drive[name][:, 0]


def split_grip(left, right=1.0):
    return plane(left, 2000, at=(1000, 0, 0)), plane(right, 2000, at=(-1000, 0, 0))


@pytest.mark.parametrize(("gear", "ratio"), [(2, 2.2), (4, 1.1)])
@pytest.mark.parametrize("inertia", [1.2, 0])
def test_it_accelerates_with_the_curve_through_the_gears(gear, ratio, inertia):
    car = engined(transmission="MANUAL", start_speed=28 / ratio, inertia=inertia)
    result = drive(car, 2, plane(), throttle=1, gear=gear)
    overall, rpm = ratio * 3.9, column(result, "rpm")[-2]
    assert rpm == pytest.approx(result.wheels["rpm"][-2, 2] * overall, rel=2e-3)
    torque = np.interp(rpm, *zip(*CURVE, strict=True)) - 20
    mass = MASS + (2 * inertia + 2 * (inertia or 10 * RADIUS**2) + 0.2 * overall**2) / RADIUS**2
    assert rate_of(result, speed(result))[-2] == pytest.approx(torque * overall / RADIUS / mass, rel=0.015)


def test_off_the_throttle_the_engine_brakes_and_then_idles():
    result = drive(engined(start_speed=20, engine_braking=60, rolling_resistance=0.03), 60, plane())
    overall = [3.6, 2.2, 1.5, 1.1, 0.9][column(result, "gear")[30] - 1] * 3.9
    slowing = (60 * overall / RADIUS + 0.03 * MASS * G) / (MASS + (4.8 + 0.2 * overall**2) / RADIUS**2)
    assert -rate_of(result, speed(result))[30] == pytest.approx(slowing, rel=0.02)
    assert (speed(result)[-1], column(result, "gear")[-1]) == pytest.approx((0, 1), abs=1e-4)
    assert column(result, "rpm")[-1] == pytest.approx(1000, abs=1)
    assert column(result, "rpm").min() > 900


@pytest.mark.parametrize(("curve", "limit"), [(CURVE, 7000), (CURVE[:3], 6500 * 1.05)])
@pytest.mark.parametrize("inertia", [0.2, 1e-4])
def test_the_rev_limit(curve, limit, inertia):
    car = engined(engine_curve=curve, transmission="MANUAL", engine_inertia=inertia)
    rpm = column(drive(car, 3, plane(), throttle=1, gear=0), "rpm")
    assert limit - 60 < rpm[-1] <= rpm.max() <= limit
    assert np.ptp(rpm[-30:]) < 1


def test_a_curve_can_be_a_shape_times_a_peak():
    shape = [(rpm / 7000, torque / 260) for rpm, torque in CURVE]
    scaled = drive(engined(engine_curve=shape, peak_torque=260, max_rpm=7000), 8, plane(), throttle=0.6)
    assert speed(scaled) == pytest.approx(speed(drive(engined(), 8, plane(), throttle=0.6)))


def test_it_shifts_by_the_road_speed_and_holds_each_gear():
    car = engined(peak_torque=700, brake_torque=6000)
    result = drive(car, 30, plane(), rate=240, throttle=lambda t: t < 20, brake=lambda t: t >= 20)
    gears = column(result, "gear")
    shifts = np.flatnonzero(np.diff(gears))
    assert list(gears[shifts]) == [1, 2, 3, 4, 5, 4, 3, 2]
    called_for = (
        speed(result)[shifts] / RADIUS * RPM * 3.9 * np.array([3.6, 2.2, 1.5, 1.1, 0.9])[gears[shifts] - 1]
    )
    assert called_for == pytest.approx([6300] * 4 + [3150] * 4, rel=0.005)
    assert result.wheels["slip_ratio"][240, 2] > 0.5
    slow = drive(tuned(car, gear_hold_time=5), 20, plane(), throttle=1)
    assert np.diff(slow.times[np.flatnonzero(np.diff(column(slow, "gear")))]).min() >= 4.99


def test_a_shift_takes_its_time_with_no_drive():
    result = drive(engined(shift_duration=0.3), 8, plane(), rate=240, throttle=0.7)
    shifting = np.flatnonzero(column(result, "shifting") & (column(result, "gear") == 2))
    assert len(shifting) / 240 == pytest.approx(0.3, abs=0.01)
    assert abs(speed(result)[shifting[-1]] - speed(result)[shifting[10]]) < 0.02
    end = shifting[-1]
    assert column(result, "rpm")[end] == pytest.approx(result.wheels["rpm"][end, 2] * 2.2 * 3.9, rel=0.02)


@pytest.mark.parametrize("driven", ["REAR", "FRONT", "ALL"])
def test_more_torque_never_accelerates_worse_and_the_gearbox_does_not_hunt(driven):
    speeds = []
    for torque in range(200, 2001, 200):
        car = engined(peak_torque=torque, traction_control=True, drive=driven, drag_area=0.7)
        result = drive(car, 8, plane(), throttle=1)
        assert (np.diff(column(result, "gear")) >= 0).all()
        speeds.append(speed(result)[[120, 240, 480]])
    assert (np.diff(speeds, axis=0) > -1e-3 * np.max(speeds, axis=0)).all()


def test_throttle_back_at_a_stop_selects_reverse():
    result = drive(engined(start_speed=8), 16, plane(), throttle=lambda t: np.where(t < 8, -0.5, 0.5))
    assert (column(result, "gear")[470], column(result, "gear")[-1] > 0) == (-1, True)
    assert speed(result)[470] < -3 < 3 < speed(result)[-1]


@pytest.mark.parametrize("curve", [CURVE, []])
@pytest.mark.parametrize(("held", "way"), [(0.4, 1), (0.7, -1), (3, -1)])
def test_holding_the_brake_selects_reverse_when_asked_to(curve, held, way):
    car = engined(engine_curve=curve, auto_reverse=True)
    result = drive(car, 6, plane(), brake=lambda t: t < held, throttle=lambda t: 0.4 * (t > 3.5))
    assert way * speed(result)[-1] > 2


@pytest.mark.parametrize("curve", [CURVE, []])
def test_low_range_trades_speed_for_pull(curve):
    def run(low):
        car = engined(engine_curve=curve, transmission="MANUAL", drive="ALL", motor_torque=300, mass=3000)
        return speed(drive(car, 80, plane(), throttle=1, low_range=low))

    low, high = run(True), run(False)
    assert low[-1] == pytest.approx(high[-1] / 2, rel=0.03)
    assert low[30] > 1.5 * high[30]


def test_max_throttle_and_sensitivity():
    capped = drive(engined(max_throttle=0.4), 3, plane(), throttle=1)
    assert speed(capped) == pytest.approx(speed(drive(engined(), 3, plane(), throttle=0.4)))
    eased = drive(bare_car(throttle_sensitivity=0.5), 3, plane(), throttle=1)
    assert speed(eased) == pytest.approx(speed(drive(bare_car(), 3, plane(), throttle=lambda t: t + 1 / 240)))


@pytest.mark.parametrize("stalling", [False, True])
def test_it_stalls_only_when_allowed_and_restarts_off_the_throttle(stalling):
    car = engined(stalling=stalling, start_speed=10)
    result = drive(car, 6, plane(), throttle=lambda t: 0.3 * (t < 5), brake=lambda t: t > 1)
    assert column(result, "stalled")[290] == stalling
    assert (column(result, "rpm")[290] < 1) == stalling
    assert column(result, "rpm")[-1] == pytest.approx(1000, abs=5)


def test_the_handbrake_takes_the_clutch_out():
    result = drive(engined(start_speed=15), 1, plane(), throttle=1, handbrake=True)
    assert column(result, "rpm")[-1] > 6500
    assert not result.wheels["rpm"][-1, 2:].any()


@pytest.mark.parametrize(
    ("kind", "bias", "times_ice"), [("OPEN", 3, 2), ("LIMITED", 3, 4), ("LIMITED", 2, 3)]
)
def test_on_split_grip_the_differential_sets_the_pull(kind, bias, times_ice):
    car = engined(
        differential=kind,
        lock_bias=bias,
        transmission="MANUAL",
        slide_grip=1,
        inertia=0.01,
        gyration=(1.1, 0.5, 50),
    )
    result = drive(car, 2, *split_grip(0.05), throttle=0.5)
    on_ice = 0.05 * result.wheels["load"][-2, 2]
    assert MASS * rate_of(result, speed(result))[-2] == pytest.approx(times_ice * on_ice, rel=0.03)


@pytest.mark.parametrize("curve", [CURVE, []])
def test_locked_wheels_turn_together(curve):
    car = engined(engine_curve=curve, differential="LOCKED", drive="ALL", gyration=(1.1, 0.5, 50))
    result = drive(car, 4, *split_grip(0.05), throttle=0.4, steer=0.1)
    assert np.ptp(result.spin[-1]) < 2e-3 * result.spin[-1, 0]
    assert speed(result)[-1] > 5


def test_a_locked_axle_widens_the_turn():
    def turn(kind):
        result = drive(engined(differential=kind, start_speed=5), 3, plane(), throttle=0.15, steer=0.6)
        return rate_of(result, heading(result))[-2] / speed(result)[-2]

    assert turn("LOCKED") < 0.9 * turn("OPEN")


def test_each_differential_can_differ():
    car = engined(drive="ALL", centre_differential="LOCKED")
    car.axles[1].differential = "LOCKED"
    spins = drive(car, 3, *split_grip(0.05), throttle=0.5).spin[-1]
    assert spins[2] == pytest.approx(spins[3], rel=2e-3)
    assert spins[:2].mean() == pytest.approx(spins[2], rel=2e-3)
    assert spins[0] > 1.01 * spins[1]


@pytest.mark.parametrize("curve", [CURVE, []])
def test_an_axle_whose_drive_toggles(curve):
    car = engined(engine_curve=curve, drive="ALL")
    car.axles[0].drive_toggles = True
    result = drive(car, 4, plane(0.2), throttle=1, two_wheel_drive=lambda t: t < 2)
    assert result.wheels["slip_ratio"][110, 0] < 0.01 < 0.5 < result.wheels["slip_ratio"][110, 2]
    assert result.wheels["slip_ratio"][-1, 0] > 0.1


def test_the_generated_network_shares_torque_equally_among_six_wheels():
    simulation = sim.Simulation([sized_car(wheels=wheels_at(-2, 0.8, 2), engine_curve=CURVE)])
    simulation.step(480, sim.Intent(throttle=0.4))
    state = simulation.vehicle().network_state()
    assert [state[f"wheel {n}"].torque for n in range(6)] == pytest.approx(
        [state["clutch"].torque * 3.6 * simulation.vehicles[0].controller.final_drive / 6] * 6, rel=0.02
    )
    assert state["engine"].rpm == pytest.approx(simulation.vehicle().drive_state().rpm)


def transfer_case():
    return [
        sim.ShaftPart("engine"),
        sim.ShaftPart("clutch", "engine"),
        sim.ShaftPart("gearbox", "clutch"),
        sim.ShaftPart("case", "gearbox", "DIFFERENTIAL", ratio=1.5, split=0.3),
        sim.ShaftPart("front", "case", "DIFFERENTIAL", ratio=3),
        sim.ShaftPart("rear", "case", "DIFFERENTIAL", ratio=3, differential="LOCKED"),
        *(sim.ShaftPart(f"w{n}", "front" if n < 2 else "rear", "WHEEL", wheel=n) for n in range(4)),
    ]


def test_a_network_of_ones_own_is_driven_and_can_be_read():
    simulation = sim.Simulation([engined(network=transfer_case())])
    simulation.step(2400, sim.Intent(throttle=0.8))
    car = simulation.vehicle()
    state, ratio = car.network_state(), [3.6, 2.2, 1.5, 1.1, 0.9][car.drive_state().gear - 1]
    assert car.drive_state().gear > 1
    assert state["front"].torque == pytest.approx(0.3 * 1.5 * ratio * state["clutch"].torque, rel=0.01)
    assert state["w2"].torque + state["w3"].torque == pytest.approx(7 * state["front"].torque, rel=0.01)
    assert state["engine"].rpm == pytest.approx(4.5 * ratio * state["w2"].rpm, rel=0.02)


def test_a_network_with_no_clutch_or_gearbox_drives():
    network = [
        sim.ShaftPart("engine", ratio=8),
        sim.ShaftPart("rear", "engine", "DIFFERENTIAL"),
        *transfer_case()[-2:],
    ]
    result = drive(engined(network=network), 4, plane(), throttle=1)
    assert speed(result)[-1] > 10
    assert column(result, "rpm")[-1] == pytest.approx(8 * result.wheels["rpm"][-1, 2], rel=0.01)


def test_stiff_gearing_climbs_smoothly():
    tilt = quaternion((1, 0, 0), -30)
    car = engined(
        drive="ALL",
        differential="LOCKED",
        final_drive=60,
        engine_inertia=1,
        orientation=tilt,
        transmission="MANUAL",
    )
    result = drive(car, 8, plane(q=tilt), rate=240, throttle=1, low_range=True)
    assert speed(result)[-1] > 0.5
    assert np.ptp(speed(result)[-480:]) < 1e-3


def broken(index, **values):
    network = transfer_case()
    vars(network[index]).update(values)
    return {"network": network}


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"engine_curve": [(1000, 100)]}, "at least two points"),
        ({"engine_curve": [(1000, 100), (900, 100)]}, r"engine_curve\[1\] is at 900 rpm"),
        ({"engine_curve": [(1000, 0), (2000, 0)]}, "no torque"),
        ({"engine_curve": [(1000, 100), (2000, -5)]}, r"engine_curve\[1\]: torque is -5"),
        ({"engine_curve": [(1000, 100), 7]}, r"engine_curve\[1\] must give rpm, torque"),
        ({"engine_curve": [(0, 0.5), (1, 1)]}, "set max_rpm"),
        ({"gears": []}, "gears is empty"),
        ({"gears": [3, 0]}, r"gears\[1\]: ratio is 0"),
        ({"gears": [2, 3]}, r"gears\[1\] is 3, not below"),
        ({"shift_up_rpm": 2000}, "shift_up_rpm"),
        ({"idle_rpm": 9000}, "idle_rpm"),
        ({"network": transfer_case(), "engine_curve": []}, "needs an engine_curve"),
        (broken(0, name="motor"), "no part is named engine"),
        (broken(4, input="cse"), "input of 'front' is 'cse'"),
        (broken(6, name="w1"), "two parts are named 'w1'"),
        (broken(6, input="rear"), "'front' drives 1 parts"),
        (broken(6, wheel=9), "drives wheel 9"),
        (broken(6, wheel=1), "two parts drive wheel 1"),
        (
            {"network": [*transfer_case(), sim.ShaftPart("a", "b"), sim.ShaftPart("b", "a")]},
            "'a' is not connected",
        ),
    ],
)
def test_a_broken_drivetrain_is_named(values, words):
    with pytest.raises(sim.SkidpadError, match=f"Vehicle: .*{words}"):
        sim.Simulation([engined(**values)])


@pytest.mark.parametrize("engine", sim.ENGINES)
def test_every_preset_drives_through_its_gears(engine):
    car = sized_car()
    gearbox = list(sim.TRANSMISSIONS)[len(engine) % 3]
    car.controller = sim.with_preset(sim.with_preset(car.controller, engine), gearbox)
    result = drive(car, 25, plane(), throttle=1)
    assert speed(result)[-1] > 35
    assert column(result, "gear")[-1] >= 4
