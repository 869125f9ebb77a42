"""Places on a navigation mesh: their height, the nearest one, a random one, and a short move between two."""

import math
from typing import NamedTuple

from ..fields import Vec3
from ..jit import as_int, entry, kernel
from ..records import Floats, Table
from ..vectors import clamp, length, sub
from .cells import Cell, Door
from .floors import Integers, Strip, level_of

ANY_ISLAND = -1
TRIES = 64  # at a random place
Vec2 = tuple[float, float]


class MeshArrays(NamedTuple):
    cells: Table[Cell]
    doors: Table[Door]
    slab_runs: Integers
    run_starts: Integers  # each run's first strip, and one more for the end
    strips: Table[Strip]
    visited: Integers  # scratch for `slide`


class Place(NamedTuple):
    cell: int  # -1 for none
    x: float
    y: float


@kernel
def distance(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)  # several times quicker than hypot


@kernel
def height_at(mesh: MeshArrays, place: Place) -> float:
    cell = mesh.cells[place.cell]
    row = int((place.y - cell.south) / (cell.north - cell.south) * cell.slabs)
    run = mesh.slab_runs[cell.first_slab + min(max(row, 0), cell.slabs - 1)]
    low, high = mesh.run_starts[run], mesh.run_starts[run + 1] - 1
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if mesh.strips[middle].end < place.x else (low, middle)
    return level_of(mesh.strips[low], place.x)


@kernel
def _closest(cell: Cell, x: float, y: float) -> Vec2:
    depth = cell.north - cell.south
    share = clamp((y - cell.south) / depth, 0.0, 1.0)
    south, slant = cell.south_west, cell.north_west - cell.south_west
    if x >= south + share * slant:
        south, slant = cell.south_east, cell.north_east - cell.south_east
        if x <= south + share * slant:
            return x, clamp(y, cell.south, cell.north)
    share = clamp(((x - south) * slant + (y - cell.south) * depth) / (slant**2 + depth**2), 0.0, 1.0)
    return south + share * slant, cell.south + share * depth


@kernel
def nearest(mesh: MeshArrays, point: Vec3, island: int) -> tuple[Place, float]:
    """The nearest place of one island or of any, and how far it is."""
    best, least = Place(as_int(-1), 0.0, 0.0), math.inf
    for index in range(len(mesh.cells)):
        cell = mesh.cells[index]
        if max(cell.south - point[1], point[1] - cell.north) < least and island in (ANY_ISLAND, cell.island):
            x, y = _closest(cell, point[0], point[1])
            if distance(x - point[0], y - point[1]) < least:
                place = Place(index, x, y)
                away = length(sub((x, y, height_at(mesh, place)), point))
                if away < least:
                    best, least = place, away
    return best, least


@kernel
def slide(mesh: MeshArrays, start: Place, x: float, y: float) -> Place:
    """As near to a point close by as one gets without leaving the mesh."""
    visited, reach = mesh.visited, distance(x - start.x, y - start.y) + 1e-6
    visited[0], count, turn, best, least = start.cell, 1, 0, start, reach
    while turn < count and least > 0.0:
        index, turn = visited[turn], turn + 1
        cell = mesh.cells[index]
        near = _closest(cell, x, y)
        if distance(near[0] - x, near[1] - y) < least:
            best, least = Place(index, near[0], near[1]), distance(near[0] - x, near[1] - y)
        for number in range(cell.first_door, cell.end_door):
            door = mesh.doors[number]
            wanted = distance(clamp(x, door.west, door.east) - x, door.y - y) <= reach
            for seen in range(count):
                wanted = wanted and visited[seen] != door.into
            if wanted and count < len(visited):
                visited[count], count = door.into, count + 1
    return best


@kernel
def chance(seed: int, draw: int) -> float:
    """From 0 to 1, and the same for the same two numbers."""
    value = (seed * 7919 + draw * 104729 + 12345) & 0x7FFFFFFF
    for _ in range(3):
        value = ((value ^ (value >> 15)) * 0x2C1B3C6D + 1) & 0x7FFFFFFF
    return value / 0x80000000


@kernel
def random_place(mesh: MeshArrays, centre: Place, radius: float, seed: int) -> Place:
    """One that can be reached from the centre, and is within the radius of it."""
    level, best = height_at(mesh, centre), centre
    for attempt in range(TRIES):
        angle, away = (
            2 * math.pi * chance(seed, 2 * attempt),
            radius * math.sqrt(chance(seed, 2 * attempt + 1)),
        )
        x, y = centre.x + away * math.cos(angle), centre.y + away * math.sin(angle)
        place = nearest(mesh, (x, y, level), mesh.cells[centre.cell].island)[0]
        if distance(place.x - centre.x, place.y - centre.y) <= radius:
            best = place
            if distance(place.x - x, place.y - y) < 1e-6:
                break
    return best


@entry
def locate(mesh: MeshArrays, point: Vec3, radius: float, seed: int) -> Vec3:
    """The nearest point or, with a radius, a random one around that."""
    place = nearest(mesh, point, as_int(ANY_ISLAND))[0]
    if radius > 0.0:
        place = random_place(mesh, place, radius, seed)
    return place.x, place.y, height_at(mesh, place)


@entry
def drape(mesh: MeshArrays, cells: Integers, points: Floats) -> None:
    """Gives each point the height that its cell has there."""
    for index in range(len(cells)):
        points[index, 2] = height_at(mesh, Place(cells[index], points[index, 0], points[index, 1]))
