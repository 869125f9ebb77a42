"""The pickup's body on a tube frame, above tyres as tall as a person."""

from . import fittings, pickup
from .coachwork import Arch
from .decals import Canvas
from .mesh import Finish, both_sides, joined
from .model import Axle, Model, Suspension
from .shapes import block, tube
from .wheels import CHEVRON, WheelStyle

LIFT = 1.22  # m, of the body above the pickup's


def build() -> Model:
    axles = (Axle(-1.55, 2.85, 0.84, 1.0), Axle(1.55, 2.85, 0.84, 1.0))
    shell, top = pickup.coachwork([Arch(axle.y, 0.27, 0.75, 0.5, 1.06, 3.0) for axle in axles])
    side = Canvas(shell.mesh, "side")
    flames = [
        side.patch(
            [(-0.82, z - 0.07), (-0.2, z - 0.07), (tip, z + 0.04), (-0.3, z + 0.06), (-0.86, z + 0.06)],
            finish,
            0.005,
            0.1,
        )
        for z, tip, finish in (
            (0.68, 0.45, Finish.ACCENT),
            (0.83, 0.85, Finish.INDICATOR),
            (0.98, 0.6, Finish.STRIPE),
        )
    ]
    top = joined(
        top,
        both_sides(*flames),
        fittings.engine(0, -1.65, 1.1, 1.1),
        fittings.lamp_row(1.06, 2.0, 1.1, 5, 0.1),
    )
    bars = [[(0.36, -2.3, 1.69), (0.36, 2.4, 1.69)]]
    bars += [[(0.36, -2.3, 1.69), (0.22, -1.95, 0.88), (0.22, 1.95, 0.88), (0.36, 2.4, 1.69)]]
    bars += [[(0.36, y, 1.69), (0.22, y + lean, 0.88)] for y in (-0.65, 0.65) for lean in (-0.6, 0.6)]
    frame = joined(
        both_sides(
            *(tube(bar, 0.045, Finish.STRIPE, 0.12) for bar in bars),
            *(
                tube([(0.3, y, 1.35), (0.75, y, 1.25), (0.95, y + 0.12, 1.4)], 0.04, Finish.CHROME, 0.1)
                for y in (-0.25, -0.12, 0.01, 0.14)
            ),
        ),
        *(block((0, axle.y, 0.88), (0.46, 0.46, 0.4), Finish.TRIM, 0.17) for axle in axles),
        tube([(0, -1.55, 0.88), (0, 0, 1.15), (0, 1.55, 0.88)], 0.055, Finish.STEEL),
        block((0, 0, 1.28), (0.55, 0.9, 0.55), Finish.TRIM, 0.08),
    )
    x, y, z = pickup.STEERING.centre
    return Model(
        joined(top.moved(z=LIFT), frame),
        axles,
        WheelStyle(CHEVRON, 0.42, 8, False, 0.3, 0.2),
        pickup.STEERING._replace(centre=(x, y, z + LIFT)),
        (0.16, 0.015, 0.45),
        (0.35, 0.8, 0.02),
        Suspension((0.2, 0.88), (0.42, 1.9), 0.33, 0.05),
    )
