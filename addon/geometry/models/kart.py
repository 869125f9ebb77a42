"""A racing kart."""

from . import fittings
from .coachwork import End, Shell
from .decals import Canvas
from .mesh import Finish, both_sides, joined
from .model import Axle, Model, SteeringWheel
from .shapes import block, lathe, tube
from .wheels import SLICK, WheelStyle


def build() -> Model:
    axles = (Axle(-0.53, 1.02, 0.13, 0.13), Axle(0.53, 1.16, 0.14, 0.2))
    steering = SteeringWheel((0, -0.13, 0.5), 0.15, 48)
    trim, steel, stripe = Finish.TRIM, Finish.STEEL, Finish.STRIPE
    nose = Shell(
        [(-1.0, 0.5, 0.06, 0.13, 0.14), (-0.86, 0.55, 0.05, 0.19, 0.22), (-0.74, 0.56, 0.05, 0.21, 0.24)],
        End(0.13, 0.0, 0.03, 0.26),
        End(0.0, 0.0, 0.02),
        shoulder=0.04,
    )
    pod = Shell(
        [(-0.3, 0.09, 0.06, 0.16, 0.17), (0.0, 0.12, 0.05, 0.21, 0.22), (0.32, 0.125, 0.05, 0.24, 0.25)],
        End(0.04, 0.0, 0.035, 0.2),
        End(0.01, 0.0, 0.03),
        shoulder=0.04,
    )
    fairing = Shell(
        [(-0.76, 0.08, 0.17, 0.23, 0.24), (-0.55, 0.12, 0.3, 0.37, 0.39), (-0.3, 0.14, 0.45, 0.51, 0.53)],
        End(0.02, 0.0, 0.015, 0.1),
        End(0.02, 0.0, 0.015, 0.1),
        shoulder=0.03,
    )
    frame = [
        [(0.16, -0.76, 0.07), (0.3, -0.53, 0.07), (0.2, -0.15, 0.07), (0.3, 0.25, 0.07), (0.3, 0.76, 0.09)],
        [(0, -0.53, 0.07), (0.34, -0.53, 0.07), (0.4, -0.53, 0.13), (0.43, -0.53, 0.13)],
        [(0.2, -0.15, 0.07), (0.48, -0.12, 0.1), (0.48, 0.2, 0.1), (0.3, 0.22, 0.07)],
        [(0.3, 0.48, 0.08), (0.18, 0.44, 0.36)],
    ]
    pod_stripe = Canvas(pod.mesh, "top").line([(0, -0.27), (0, 0.3)], 0.07, stripe, 0.003)
    left = [
        *(tube(bar, 0.015, Finish.CHROME, 0.06) for bar in frame),
        joined(pod.mesh, pod_stripe).moved(x=0.54),
        Canvas(nose.mesh, "front").panel((0.22, 0.4), (0.085, 0.12), Finish.HEADLAMP, border=trim),
        block((0.11, -0.6, 0.15), (0.06, 0.015, 0.12), steel),
        block((0.42, 0.845, 0.16), (0.16, 0.02, 0.04), Finish.TAIL_LAMP),
        block((0.28, 0.845, 0.16), (0.07, 0.02, 0.04), Finish.REVERSING_LAMP),
    ]
    motor = joined(
        block((0, 0, 0.17), (0.15, 0.24, 0.16), steel, 0.04),
        *(block((0, 0, 0.26 + 0.02 * fin), (0.15, 0.15, 0.008), steel) for fin in range(6)),
        block((0, 0, 0.31), (0.09, 0.09, 0.17), Finish.ACCENT),
        tube([(0, 0.07, 0.28), (0, 0.4, 0.28), (0.15, 0.42, 0.28)], 0.024, steel, 0.1),
    )
    silencer = [(-0.2, 0.024), (-0.08, 0.055), (0.24, 0.055), (0.27, 0.018), (0.33, 0.018), (0.33, 0)]
    body = joined(
        nose.mesh,
        fairing.mesh,
        both_sides(*left),
        Canvas(nose.mesh, "top").line([(0, -1.0), (0, -0.75)], 0.12, stripe, 0.003),
        Canvas(fairing.mesh, "top").panel((-0.08, 0.08), (-0.55, -0.34), stripe, 0.004, 0.04, trim),
        block((0, -0.3, 0.06), (0.42, 0.8, 0.012), steel),
        block((0, -0.28, 0.15), (0.17, 0.2, 0.17), stripe, 0.04),
        block((0, 0.78, 0.14), (1.34, 0.12, 0.13), trim, 0.045),
        tube([(-0.52, 0.53, 0.14), (0.52, 0.53, 0.14)], 0.02, steel),
        fittings.seat(0, 0.38, 0.12, 0.72),
        fittings.column(steering, 0.56),
        motor.moved(-0.3, 0.24),
        lathe(silencer, Finish.CHROME, 14).moved(0, 0.66, 0.28),
    )
    wheels = WheelStyle(SLICK, 0.52, 3, False, 0.5, 0.2)
    return Model(body, axles, wheels, steering, (0.9, 0.6, 0.005), (0.6, 0.6, 0.62))
