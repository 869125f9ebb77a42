"""A car through 500 cones beside Blender's rigid bodies, and what props and motors must show."""

import math

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from harness import report, seconds
from skidpad import api, sim

FRAMES, SPEED = 240, 15.0


def add(name, create, location=(0, 0, 0), **arguments):
    shape, mesh = bmesh.new(), bpy.data.meshes.new(name)
    create(shape, **arguments)
    shape.to_mesh(mesh)
    obj = bpy.data.objects.new(name, mesh)
    obj.location = location
    bpy.context.scene.collection.objects.link(obj)
    return obj


def cone_field(count):
    """The ground, and rows of ten cones across the car's way."""
    bpy.data.batch_remove(bpy.data.objects)
    bpy.context.scene.frame_end = FRAMES
    ground = add(
        "Ground", bmesh.ops.create_cube, (0, 0, -1), size=1, matrix=Matrix.Diagonal((999, 2000, 2, 1))
    )
    cones = [
        add("Cone", bmesh.ops.create_cone, cap_ends=True, segments=16, radius1=0.16, radius2=0.03, depth=0.6)
    ]
    cones += [cones[0].copy() for _ in range(count - 1)]
    for number, cone in enumerate(cones):
        cone.location = 0.8 * (number % 10 - 4.5), -10 - 1.5 * (number // 10), 0.3
        if number:
            bpy.context.scene.collection.objects.link(cone)
    return ground, cones


def scattered(cones):
    bpy.context.scene.frame_set(FRAMES)
    return sum(cone.matrix_world.col[2].z < 0.9 for cone in cones)


def skidpad(count):
    _, cones = cone_field(count)
    car = api.add_vehicle("ROAD_CAR")
    car.location, car.skidpad.start_speed, car.skidpad.intent.throttle = (0, 0, 0), SPEED, 0.4
    making = seconds(lambda: api.make_props(cones, "HULL", mass=3))
    first, again = seconds(api.bake), seconds(api.bake, 3)
    knocked = scattered(cones)
    assert car.skidpad.chassis.matrix_world.translation.y < -90, "the car did not get through"
    return making, first, again, knocked


def rigid_bodies(sleeping):
    """The car is a keyed box, which spares Blender its wheels. It takes the same 240 steps a second."""
    ground, cones = cone_field(500)
    car = add("Car", bmesh.ops.create_cube, size=1, matrix=Matrix.Diagonal((1.8, 4.4, 1.2, 1)))
    for frame in (1, FRAMES):
        car.location = 0, -SPEED * (frame - 1) / 24, 0.8
        car.keyframe_insert("location", frame=frame)
    scene = bpy.context.scene
    for obj in (ground, car, *cones):
        with bpy.context.temp_override(object=obj):
            bpy.ops.rigidbody.object_add(type="PASSIVE" if obj == ground else "ACTIVE")
        body = obj.rigid_body
        body.mass, body.friction, body.use_deactivation = 3, 0.77, sleeping
        body.collision_shape = "BOX" if obj in (ground, car) else "CONVEX_HULL"
    car.rigid_body.kinematic = True
    scene.rigidbody_world.point_cache.frame_end = FRAMES

    def bake():
        """To its cache alone: it writes no keys, as Skidpad does."""
        with bpy.context.temp_override(point_cache=scene.rigidbody_world.point_cache):
            bpy.ops.ptcache.free_bake()
            ground.rigid_body.friction = 0.77  # an edit, or the next bake would only replay the cache
            scene.frame_set(1)
            bpy.ops.ptcache.bake(bake=True)

    return seconds(bake, 2), scattered(cones)


def physics():
    floor = sim.TriangleMesh([(-99, -99, 0), (99, -99, 0), (0, 99, 0)], [(0, 1, 2)])
    crates = [sim.Prop(position=(0.02 * (level % 3), 0, 0.5 + level)) for level in range(10)]
    poses = sim.Simulation([], sim.Ground([sim.Placement(floor)]), props=crates).run(np.arange(61)).props
    report(
        "Stack of ten crates, most movement in 60 s", 1000 * np.abs(poses - poses[0]).max(), "mm", at_most=5
    )

    pair = [sim.Prop(mass=5, start_velocity=(20, 0, 0)), sim.Prop(position=(3, 0.3, 0.2))]
    crash = sim.Simulation([], gravity=(0, 0, 0), props=pair)
    crash.run([1])
    error = np.linalg.norm((5, 20) @ crash.state.bodies["velocity"] - (100, 0, 0))
    report("Momentum lost in a collision", error, "%", at_most=1)

    def lifted(kind, motor):
        level = (math.sqrt(0.5), 0, math.sqrt(0.5), 0) if kind == sim.JointKind.HINGE else (1, 0, 0, 0)
        joint = sim.Joint(
            kind, sim.WORLD, 0, sim.Frame((0, -1, 0), level), sim.Frame((0, -1, 0), level), motor=motor
        )
        return sim.Simulation([], props=[sim.Prop()], joints=[joint]).run([3, 4]).joints[:, 0, 2]

    turning, holding = (
        sim.Motor(sim.MotorMode.VELOCITY, 0, 2, 900),
        sim.Motor(sim.MotorMode.POSITION, 1, 0, 900),
    )
    speed = np.diff(lifted(sim.JointKind.HINGE, turning))[0]
    report("Motor under load, error of speed", 50 * abs(speed - 2), "%", at_most=1)
    report("  of angle", math.degrees(abs(lifted(sim.JointKind.HINGE, holding)[1] - 1)), "°", at_most=0.5)
    report("  of distance", 1000 * abs(lifted(sim.JointKind.SLIDER, holding)[1] - 1), "mm", at_most=1)


sim.compiler.wait()
physics()
making, first, again, knocked = skidpad(500)
report("Make 500 props", making, "s")
report(f"A car through 500 cones, 10 s, first bake with keys ({knocked} fall)", first, "s")
report("  re-bake", again, "s")
report("  first bake of 5,000 cones", skidpad(5000)[1], "s")
for sleeping, label in ((False, "as they come"), (True, "with deactivation on")):
    theirs, knocked = rigid_bodies(sleeping)
    report(f"Blender's rigid bodies {label}, no keys ({knocked} fall)", theirs, "s")
    report("  Skidpad's first bake is this many times faster", theirs / first, "x", at_least=2)
