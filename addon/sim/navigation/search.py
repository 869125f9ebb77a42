"""Shortest paths at any angle, by A* over stretches of doors (Cui, Harabor and Grastien's Polyanya, 2017).

A node is the stretch of a door that can be seen from the path's last corner, its root. Paths bend only at the
ends of doors, so they come out taut, whatever the shapes of the cells.
"""

import math
from typing import NamedTuple

from ..fields import Vec3
from ..jit import as_int, entry, inlined, kernel
from ..records import Floats, Table
from ..vectors import clamp
from .floors import Integers
from .surface import ANY_ISLAND, MeshArrays, Place, distance, nearest

GREED = 1.04  # on the distance still to go; no path is more than this times the shortest on the mesh
SNAP = 2.5  # m; a point farther than this from the mesh is not on it
TOUCH = 1e-7  # m
NO_WAY, NO_ROOM = 0, -1
MADE, QUEUED, TAKEN = range(3)


class Node:
    parent: int
    door: int
    x: float  # of its root
    y: float
    cost: float  # of the way to its root
    west: float
    east: float


class Search(NamedTuple):
    nodes: Table[Node]
    heap: Integers
    ranks: Floats  # of the heap's entries
    counts: Integers  # nodes made, the heap's entries, and 1 while its top has been taken
    cheapest: Floats  # (doors, 2): the shortest way yet to each end
    trail: Floats  # the result, goal first: X, Y, the cell from there towards the start, 1 at a corner


class Root(NamedTuple):
    x: float
    y: float
    cost: float


@kernel
def _crossing(root: Root, y: float, west: float, east: float, goal: Place) -> float:
    """Where the shortest way from the root to the goal by this stretch touches it."""
    before, after = abs(y - root.y), abs(goal.y - y)
    return clamp(root.x + (goal.x - root.x) * before / (before + after + 1e-300), west, east)


@inlined
def _sink(search: Search, index: int, rank: float) -> None:
    """Fills the top of the heap."""
    heap, ranks, size, hole = search.heap, search.ranks, search.counts[QUEUED], 0
    while 2 * hole + 1 < size:
        child = 2 * hole + 1
        child += child + 1 < size and ranks[child + 1] < ranks[child]
        if ranks[child] >= rank:
            break
        heap[hole], ranks[hole], hole = heap[child], ranks[child], child
    heap[hole], ranks[hole], search.counts[TAKEN] = index, rank, 0


@inlined
def _push(search: Search, index: int, rank: float) -> None:
    if search.counts[TAKEN]:
        _sink(search, index, rank)
        return
    heap, ranks, hole = search.heap, search.ranks, search.counts[QUEUED]
    search.counts[QUEUED] += 1
    while hole and ranks[(hole - 1) >> 1] > rank:
        over = (hole - 1) >> 1
        heap[hole], ranks[hole], hole = heap[over], ranks[over], over
    heap[hole], ranks[hole] = index, rank


@inlined
def _take(search: Search) -> int:
    """The best node, or -1. Its place is left for its first child, which is mostly the next best."""
    if search.counts[TAKEN]:
        search.counts[QUEUED] -= 1
        _sink(search, search.heap[search.counts[QUEUED]], search.ranks[search.counts[QUEUED]])
    search.counts[TAKEN] = 1
    return int(search.heap[0]) if search.counts[QUEUED] else -1


@inlined
def _offer(
    mesh: MeshArrays, search: Search, ends: tuple[int, int], root: Root, west: float, east: float, goal: Place
) -> None:
    """Queues a stretch unless a shorter way to all of it is known. `ends` are its parent and its door."""
    door = mesh.doors[ends[1]]
    west, east, cheapest = max(west, door.west), min(east, door.east), search.cheapest[door.number]
    if east - west < TOUCH:
        return
    to_west = root.cost + distance(west - root.x, door.y - root.y)
    to_east = root.cost + distance(east - root.x, door.y - root.y)
    if to_east > cheapest[0] + east - door.west + TOUCH or to_west > cheapest[1] + door.east - west + TOUCH:
        return
    cheapest[0] = min(cheapest[0], to_west + west - door.west)
    cheapest[1] = min(cheapest[1], to_east + door.east - east)
    index = search.counts[MADE]
    if index == len(search.nodes):
        return
    search.counts[MADE], node = index + 1, search.nodes[index]
    node.parent, node.door, node.west, node.east = ends[0], ends[1], west, east
    node.x, node.y, node.cost = root.x, root.y, root.cost
    x = _crossing(root, door.y, west, east, goal)
    rank = root.cost + distance(x - root.x, door.y - root.y) + GREED * distance(goal.x - x, goal.y - door.y)
    _push(search, index, rank)


@inlined
def _expand(mesh: MeshArrays, search: Search, index: int, goal: Place) -> None:
    node = search.nodes[index]
    entrance = mesh.doors[node.door]
    cell, y, cheapest = mesh.cells[entrance.into], entrance.y, search.cheapest[entrance.number]
    root = Root(node.x, node.y, node.cost)
    west = Root(node.west, y, node.cost + distance(node.west - node.x, y - node.y))
    east = Root(node.east, y, node.cost + distance(node.east - node.x, y - node.y))
    turns_west = node.west < entrance.west + TOUCH and west.cost <= cheapest[0] + TOUCH
    turns_east = node.east > entrance.east - TOUCH and east.cost <= cheapest[1] + TOUCH
    left, right = -math.inf, math.inf  # what the root sees of the far edge
    if abs(y - node.y) > TOUCH:
        spread = ((cell.north if entrance.way > 0 else cell.south) - node.y) / (y - node.y)
        left, right = node.x + (node.west - node.x) * spread, node.x + (node.east - node.x) * spread
    for number in range(cell.first_door, cell.end_door):
        door, ends = mesh.doors[number], (index, number)
        if door.way == entrance.way:
            _offer(mesh, search, ends, root, left, right, goal)
            if turns_west:
                _offer(mesh, search, ends, west, -math.inf, left, goal)
            if turns_east:
                _offer(mesh, search, ends, east, right, math.inf, goal)
        elif door.number != entrance.number and (turns_west if door.west < entrance.west else turns_east):
            # Back through the same edge, around the end of a wall.
            corner, x = (west, door.east) if door.west < entrance.west else (east, door.west)
            _offer(
                mesh, search, ends, Root(x, y, corner.cost + abs(x - corner.x)), door.west, door.east, goal
            )


@kernel
def _note(trail: Floats, count: int, place: Place, is_corner: bool) -> int:
    if count < len(trail):
        trail[count, 0], trail[count, 1], trail[count, 2] = place.x, place.y, place.cell
        trail[count, 3] = is_corner
    return count + 1


@kernel
def _trace(mesh: MeshArrays, search: Search, last: int, start: Place, goal: Place) -> int:
    count, index, ahead = _note(search.trail, as_int(0), goal, goal.cell >= 0), last, goal
    while index >= 0:
        node = search.nodes[index]
        y, index = mesh.doors[node.door].y, node.parent
        behind = mesh.doors[search.nodes[index].door].into if index >= 0 else start.cell
        x = _crossing(Root(node.x, node.y, 0.0), y, node.west, node.east, ahead)
        ahead = Place(behind, x, y)
        count = _note(search.trail, count, ahead, min(x - node.west, node.east - x) < 10 * TOUCH)
    count = _note(search.trail, count, start, start.cell >= 0)
    return count if count <= len(search.trail) else NO_ROOM


@kernel
def find_trail(mesh: MeshArrays, search: Search, start: Place, goal: Place) -> int:
    """Between two places of one island. Returns the rows of `search.trail` that it filled, or NO_ROOM."""
    last, cell = as_int(-1), mesh.cells[start.cell]
    if start.cell != goal.cell:
        search.counts[MADE] = search.counts[QUEUED] = search.counts[TAKEN] = 0
        for number in range(len(search.cheapest)):
            search.cheapest[number, 0] = search.cheapest[number, 1] = math.inf
        for number in range(cell.first_door, cell.end_door):
            _offer(mesh, search, (last, number), Root(start.x, start.y, 0.0), -math.inf, math.inf, goal)
        while True:
            if search.counts[MADE] == len(search.nodes):
                return NO_ROOM
            last = _take(search)
            if last < 0:
                return NO_WAY
            if mesh.doors[search.nodes[last].door].into == goal.cell:
                break
            _expand(mesh, search, last, goal)
    return _trace(mesh, search, last, start, goal)


@kernel
def goal_for(mesh: MeshArrays, start: Place, point: Vec3, girth: float) -> Place:
    """The place to walk to for a point, or for something of that girth there. No cell if it is cut off."""
    island = mesh.cells[start.cell].island
    goal, away = nearest(mesh, point, as_int(ANY_ISLAND))
    allowed = min(away, SNAP) + girth
    if mesh.cells[goal.cell].island != island:
        goal, away = nearest(mesh, point, island)
    return goal if away <= allowed + TOUCH else Place(as_int(-1), 0.0, 0.0)


@entry
def find_path(mesh: MeshArrays, search: Search, origin: Vec3, point: Vec3) -> int:
    start, away = nearest(mesh, origin, as_int(ANY_ISLAND))
    if away > SNAP:
        return NO_WAY
    goal = goal_for(mesh, start, point, 0.0)
    return find_trail(mesh, search, start, goal) if goal.cell >= 0 else NO_WAY
