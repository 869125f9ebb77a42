"""Dust as the user's own object, and through the user's own particle settings."""

import bmesh
import bpy
import numpy as np
import pytest
from cars import mesh_object
from effect_scenes import attribute, evaluated, locking_car, road, shown_points, shown_puffs

from skidpad import api


@pytest.fixture
def root():
    road()
    root = locking_car(location=(4, 2, 0))
    root.rotation_euler.z = 0.7
    api.add_dust(root)
    api.bake()
    return root


def test_an_object_stands_in_for_each_puff(root):
    dust = root.skidpad.effects.dust
    centres, radii = shown_puffs(dust.object, 40)
    dust.shape = mesh_object("Leaf", bmesh.ops.create_cube, size=1)
    dust.shape.hide_render, dust.shape.scale = True, (0.5, 0.5, 0.5)
    evaluated(dust.object, 40)
    copies = [
        each.matrix_world.copy()
        for each in bpy.context.evaluated_depsgraph_get().object_instances
        if each.is_instance and each.object.original == dust.shape
    ]
    assert len(centres) > 20 and np.array([m.translation for m in copies]) == pytest.approx(centres, abs=1e-4)
    assert [m.median_scale for m in copies] == pytest.approx(0.5 * radii / 1.25, rel=1e-3)
    dust.shape = None
    assert np.array_equal(shown_puffs(dust.object, 40)[0], centres)


@pytest.mark.parametrize("each", [0, 3])
def test_particles_are_born_where_and_when_puffs_are_and_the_settings_stay(root, each):
    effects, own = root.skidpad.effects, bpy.data.particles.new("Gravel")
    own.count, own.userjit, own.physics_type, own.lifetime = 77, each, "NO", 500
    effects.particles.settings = own
    api.bake()
    dust = effects.dust.object
    lives = attribute(dust.data, "life") > 0
    born = 1 + 24 * attribute(dust.data, "born")[lives]
    starts = np.array([dust.matrix_world @ vertex.co for vertex in dust.data.vertices])[lives]
    particles = evaluated(effects.particles.object, 90).particle_systems[0].particles
    assert len(particles) == len(born) * max(each, 1) > 50
    for particle in particles:
        near = np.linalg.norm(starts - particle.location, axis=1) < 0.15
        assert np.abs(born[near] - particle.birth_time).min() < 0.01
    assert (own.count, own.frame_end, own.texture_slots[0]) == (77, 200, None)
    assert not api.is_stale() and (len(bpy.data.particles), len(bpy.data.textures)) == (2, 1)

    api.clear_bake()
    assert not len(shown_points(effects.particles.object, 40))
    api.remove_dust(root)
    assert bpy.data.particles[:] == [own] and not bpy.data.textures and not effects.particles.object
