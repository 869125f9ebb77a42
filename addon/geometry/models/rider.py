"""A simple figure for the two-wheelers. Joints are given for the left side."""

from .mesh import Finish, Mesh, joined
from .model import Anchor, Part, Vec3
from .shapes import block, laid, pod, rod

SIDES = ((1, "Left"), (-1, "Right"))


def on_side(point: Vec3, side: int) -> Vec3:
    return side * point[0], point[1], point[2]


def ball(centre: Vec3, radius: float, finish: Finish) -> Mesh:
    return block(centre, (2 * radius,) * 3, finish, radius)


def limb(start: Vec3, end: Vec3, thick: float, thin: float, finish: Finish) -> Mesh:
    profile = [(0, 0.97 * thick), (0.3, 1.04 * thick), (0.7, (thick + 2 * thin) / 3), (1, 0.97 * thin)]
    return joined(rod(start, end, profile, finish, 12), ball(start, thick, finish), ball(end, thin, finish))


def shoe(ankle: Vec3, finish: Finish) -> Mesh:
    sections = [(-0.19, 0.025, -0.075, -0.05), (-0.13, 0.05, -0.08, -0.02), (0.02, 0.05, -0.08, 0.05)]
    return pod([*sections, (0.06, 0.03, -0.075, 0.0)], finish).moved(*ankle)


def trunk(hip: Vec3, neck: Vec3, finishes: list[Finish]) -> Mesh:
    """`finishes` are those of the sides and of a stripe down the back."""
    sections = [(-0.1, 0.08, -0.04, 0.04), (-0.06, 0.18, -0.12, 0.11), (0.16, 0.135, -0.09, 0.09)]
    sections += [(0.4, 0.2, -0.14, 0.12), (0.52, 0.19, -0.09, 0.07), (0.56, 0.06, -0.04, 0.03)]
    round_it = [finishes[16 <= face < 20] for face in range(24)]
    return laid(pod(sections, round_it, 2.4), hip, neck)


def arms(
    shoulder: Vec3, elbow: Vec3, grip: Vec3, sleeve: Finish, forearm: Finish, girth: float
) -> list[Part]:
    """Each hand stays on its grip as the bars turn."""
    arm = joined(
        limb(shoulder, elbow, girth, 0.8 * girth, sleeve),
        limb(elbow, grip, 0.78 * girth, 0.55 * girth, forearm),
        ball(grip, 0.045, Finish.TRIM),
    )
    return [
        Part(
            f"Rider Arm {name}",
            arm.scaled(side, 1, 1),
            Anchor("Chassis", on_side(shoulder, side)),
            Anchor("Axle 0", on_side(grip, side)),
            rider=True,
        )
        for side, name in SIDES
    ]
