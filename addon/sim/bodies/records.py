"""A rigid body's constants and state. Its own space has its origin at the centre of mass."""

from ..records import Slot3, Slot4, Slot33

CONTACTS_PER_BODY = 16
GROUND = -1  # the `other` of a contact with the ground
# When two bodies meet, the one of higher rank shows its triangles and the other its convex shape.
SOLID, SHELL, HOLLOW, SCENERY = range(4)  # a vehicle's shell counts for props alone
YIELDING, FIRM = 1, 3  # a contact with a yielding body does not move a firm one; other bodies have 0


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
    surfacing_speed: float  # m/s at most at which overlap is undone; 0 for any
    friction: float
    bounce: float
    floor: float  # height of its flat floor; -inf for none
    reach: float  # like the radius, with all that a vehicle's wheels can touch
    group: int  # one bit
    meets: int  # the bits of the groups that it collides with
    rank: int
    piece: int  # its triangles among the model's solids; -1 for none

    # For props.
    is_prop: bool
    rounding: float  # radius of a ball swept over the hull: a point makes a sphere, and two a capsule
    disc: float  # radius of a disc about its Z axis swept over the hull: two points make a cylinder
    rolling_drag: float  # N·m while it touches something
    creep_speed: float  # m/s; kept below this for long enough, it counts as at rest
    origin: Slot3  # the prop's own frame, in the body's space
    frame: Slot4
    first_key: int  # its track of poses
    end_key: int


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
    passes: int  # that the solver allows it, if more than it allows any body
    unsettled: bool  # the solver still has to visit it
    change: float  # m/s; the largest change of velocity in the current pass
    # Bodies that start inside each other pass through each other until they part.
    ghost: bool
    overlapping: bool
    carried: Slot3  # for a vehicle, the velocity of the ferry or platform that it stands on
    held: bool  # it follows its track, and nothing moves it
    firmness: int
    idle: bool  # asleep, or held and still
    asleep: bool
    stirred: bool  # touched in its sleep
    rest_time: float  # s for which it has been nearly still
    island: int  # awake, a body nearer the root of its island; asleep, the next of those it sleeps with
    calm: bool  # it touches things, and neither strikes nor slides on any
    stacked: bool  # it touches another body that can move
    tyres: int  # how many stand on it
    way_out: Slot3  # for a limb that has passed through a face, the normal towards the rest of its figure


class Extent:
    """A body's bounding ball over one step, and its ends along the line of the sweep."""

    centre: Slot3
    reach: float
    low: float
    high: float
    idle: bool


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
    rolls: bool  # on a round shape, whose point of contact is new at each step
    # Prepared for the solver.
    spares_body: bool  # its impulses do not move that one
    spares_other: bool
    arm: Slot3
    other_arm: Slot3
    normal_response: float  # change of speed for a unit impulse
    tangent_response: float
    least_speed: float  # along the normal
