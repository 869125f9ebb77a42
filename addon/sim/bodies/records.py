"""A rigid body's constants and state. Its own space has its origin at the centre of mass."""

from ..records import Slot3, Slot4, Slot33

CONTACTS_PER_BODY = 16
GROUND = -1  # the `other` of a contact with the ground


class BodyModel:
    inverse_mass: float
    inertia: Slot3  # kg·m², about its own axes
    inverse_inertia: Slot3
    first_point: int  # its shape is the convex hull of these points of the model
    point_count: int
    box_centre: Slot3  # bounds of the shape
    half_size: Slot3
    radius: float  # of the shape, about the centre of mass
    slop: float  # m of overlap that is left alone
    friction: float
    bounce: float
    floor: float  # height of its flat floor; -inf for none


class Body:
    position: Slot3
    orientation: Slot4
    velocity: Slot3
    spin: Slot3  # rad/s, world space
    # Derived from the orientation once a step.
    axes: Slot33
    inverse_inertia: Slot33
    inverse_mass: float
    # Movement that undoes overlap. It never becomes velocity, so it adds no energy of motion.
    shift: Slot3
    turn: Slot3
    contact_count: int
    leeway: float  # m that it can still move before its contacts with the ground must be looked for again
    unsettled: bool  # the solver still has to visit it
    change: float  # m/s; the largest change of velocity in the current pass
    # Bodies that start inside each other pass through each other until they part.
    ghost: bool
    overlapping: bool


class Contact:
    other: int  # a body, or GROUND
    piece: int  # of the ground
    anchor: Slot3  # in the body's space
    other_anchor: Slot3  # in the other's space, or the world's
    normal: Slot3  # pushes the body
    separation: float  # m; negative is overlap
    friction: float
    bounce: float
    impulse: float
    friction_impulse: Slot3
    impact_speed: float  # m/s at which it was closing a step ago
    # Prepared for the solver.
    arm: Slot3
    other_arm: Slot3
    normal_response: float  # change of speed for a unit impulse
    tangent_response: float
    least_speed: float  # along the normal
