"""A peer: Bullet's ray-cast vehicle, through Panda3D."""

import numpy as np
from panda3d import bullet, core

from . import course

_SUSPENSION_LENGTH = 0.4 - 9.81 / (4 * 30)  # Panda3D fixes the free length at 0.4 m; less the sag
_DAMPING = 0.1  # share of the speed lost each second, which the engine makes up at the course's speed


def _ground():
    vertices, triangles = course.terrain()
    mesh = bullet.BulletTriangleMesh()
    points, indices = core.PTA_LVecBase3f(), core.PTA_int()
    points.set_data(vertices.tobytes())
    indices.set_data(triangles.tobytes())
    mesh.add_array(points, indices)
    node = bullet.BulletRigidBodyNode("Terrain")
    node.add_shape(bullet.BulletTriangleMeshShape(mesh, dynamic=False))
    return node


class BulletCar:
    def __init__(self):
        self.world = bullet.BulletWorld()
        self.world.set_gravity(0, 0, -9.81)
        self.world.attach(_ground())
        self.chassis = bullet.BulletRigidBodyNode("Chassis")
        self.chassis.add_shape(bullet.BulletBoxShape(core.Vec3(*course.BODY_SIZE) / 2))
        self.chassis.set_mass(course.MASS)
        self.chassis.set_linear_damping(_DAMPING)
        self.chassis.set_deactivation_enabled(False)
        self.world.attach(self.chassis)
        self.vehicle = bullet.BulletVehicle(self.world, self.chassis)
        self.vehicle.set_coordinate_system(bullet.ZUp)
        self.world.attach(self.vehicle)
        for hub in course.HUBS:
            self._add_wheel(*hub)

    def _add_wheel(self, x, y, z):
        wheel = self.vehicle.create_wheel()
        wheel.set_chassis_connection_point_cs((x, y, z + _SUSPENSION_LENGTH - course.BODY_HEIGHT))
        wheel.set_wheel_direction_cs((0, 0, -1))
        wheel.set_wheel_axle_cs((-1, 0, 0))
        wheel.set_wheel_radius(course.WHEEL_RADIUS)
        wheel.set_suspension_stiffness(30)
        wheel.set_wheels_damping_relaxation(2.3)
        wheel.set_wheels_damping_compression(2.3)
        wheel.set_max_suspension_force(30_000)
        wheel.set_friction_slip(1.5)
        wheel.set_engine_force(-np.log(1 - _DAMPING) * course.SPEED * course.MASS / len(course.HUBS))
        wheel.set_steering(course.STEER_ANGLE if y < 0 else 0)

    def drive(self):
        """Drives the course from its start, and returns a position each second."""
        self.chassis.set_transform(core.TransformState.make_pos((0, 0, course.BODY_HEIGHT)))
        self.chassis.set_linear_velocity((0, -course.SPEED, 0))
        self.chassis.set_angular_velocity((0, 0, 0))
        positions = []
        for _ in range(course.SECONDS):
            # One call takes a second's steps, so that Python adds nothing to Bullet's time.
            self.world.do_physics(1.0, course.STEP_RATE, 1 / course.STEP_RATE)
            positions.append(tuple(self.chassis.get_transform().get_pos()))
        return positions
