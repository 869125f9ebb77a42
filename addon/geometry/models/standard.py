"""A short hardtop four-by-four on solid axles."""

from . import beams, utility
from .coachwork import Plan, cabin
from .mesh import Finish, joined
from .model import Axle, Model
from .wheels import ALL_TERRAIN, WheelStyle


def build() -> Model:
    axles = (Axle(-1.25, 1.6, 0.4, 0.28), Axle(1.25, 1.6, 0.4, 0.28))
    wheels = WheelStyle(ALL_TERRAIN, 0.54, 8, False, 0.36, 0.16)
    shell, body = utility.coachwork(axles, 1.95, 0.83, (-0.5, 0.52))
    glass, stripe = Finish.GLASS, Finish.STRIPE
    hardtop = cabin(
        shell,
        Plan(-0.6, 1.96, 0.78, 0.05),
        Plan(-0.38, 1.9, 0.7, 0.04),
        1.95,
        [(0.48, 0.48), (0.66, 0.66), (1.66, 1.62)],
        [glass, stripe, glass, stripe],
        0.015,
        stripe,
    )
    body = joined(body, hardtop, utility.spare(axles[1], wheels).moved(0, 2.14, 1.2))
    return Model(
        body,
        axles,
        wheels,
        utility.steering(axles),
        (0.05, 0.25, 0.36),
        (0.8, 0.8, 0.76),
        parts=beams.solid_axles(axles, 0.58, 1.08),
    )
