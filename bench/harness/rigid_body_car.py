"""A peer: a car made of Blender's own rigid bodies, springs and motors."""

import math

import bpy
from mathutils import Matrix

from . import course

_WHEEL_MASS = 60.0  # kg; lighter wheels make Bullet's joints sag under this body


def _rigid_body(obj, kind, shape, mass=1.0):
    with bpy.context.temp_override(object=obj):
        bpy.ops.rigidbody.object_add(type=kind)
    obj.rigid_body.collision_shape, obj.rigid_body.mass, obj.rigid_body.friction = shape, mass, 1.0
    return obj


def _joint(kind, chassis, wheel, steer):
    bpy.ops.object.empty_add(location=wheel.location, rotation=(0, 0, steer))
    bpy.ops.rigidbody.constraint_add(type=kind)
    joint = bpy.context.object.rigid_body_constraint
    joint.object1, joint.object2 = chassis, wheel
    return joint


def _suspend(chassis, wheel, steer):
    """Leaves the wheel free to spin about X, and to move along Z against a spring."""
    joint = _joint("GENERIC_SPRING", chassis, wheel, steer)
    for axis in ("lin_x", "lin_y", "ang_y", "ang_z"):
        setattr(joint, f"use_limit_{axis}", True)
        setattr(joint, f"limit_{axis}_lower", 0)
        setattr(joint, f"limit_{axis}_upper", 0)
    joint.use_spring_z, joint.spring_stiffness_z, joint.spring_damping_z = True, 40_000, 3_000


class RigidBodyCar:
    def __init__(self):
        _rigid_body(course.new_scene(), "PASSIVE", "MESH")
        bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, course.BODY_HEIGHT))
        bpy.context.object.data.transform(Matrix.Diagonal((*course.BODY_SIZE, 1)))
        self.chassis = _rigid_body(bpy.context.object, "ACTIVE", "BOX", course.MASS - 4 * _WHEEL_MASS)
        self.motors = []
        for hub in course.HUBS:
            steer = course.STEER_ANGLE if hub[1] < 0 else 0
            bpy.ops.mesh.primitive_cylinder_add(
                radius=course.WHEEL_RADIUS, depth=0.24, location=hub, rotation=(0, math.pi / 2, steer)
            )
            # Spheres roll as well as cylinders here, and are the faster of the two.
            wheel = _rigid_body(bpy.context.object, "ACTIVE", "SPHERE", _WHEEL_MASS)
            _suspend(self.chassis, wheel, steer)
            motor = _joint("MOTOR", self.chassis, wheel, steer)
            motor.use_motor_ang, motor.motor_ang_max_impulse = True, 250.0
            self.motors.append(motor)
        world = bpy.context.scene.rigidbody_world
        world.substeps_per_frame = course.STEP_RATE // course.FPS
        world.point_cache.frame_end = bpy.context.scene.frame_end

    def drive(self):
        """Simulates the course from its start, and returns a position each second. It writes no keys."""
        for motor in self.motors:  # like any edit, this empties the cache
            motor.motor_ang_target_velocity = -course.SPEED / course.WHEEL_RADIUS
        scene = bpy.context.scene
        positions = []
        for frame in range(scene.frame_start, scene.frame_end + 1):
            scene.frame_set(frame)
            if frame % course.FPS == 0:
                positions.append(tuple(self.chassis.matrix_world.translation))
        return positions
