"""The processor time of every operator, API call and command, at small, usual and ten times usual size.

Words after the script's name choose the jobs or calls to run, such as `add_dust` or `propping`. With `small`,
only that size runs.
"""

import inspect
import sys
import tempfile
import time
import traceback
from pathlib import Path
from typing import Any, NamedTuple

import bpy

from harness import jobs_vehicle as vehicle
from harness import jobs_world as world
from harness import report, shots
from harness.stopwatch import Stopwatch
from skidpad import api, sim

MOST_GROWTH = 13  # for ten times the job, with room for noise and for outgrowing the processor's caches
NOTICED = 0.05  # s; the growth of anything quicker is mostly noise
TIMED_ELSEWHERE = {"ops.drive"}  # it needs a window, which `live_driving` opens


class Scale(NamedTuple):
    unit: str
    usual: int
    build: Any = int  # from a size to what the job is given
    small: int = 0  # a tenth of the usual, unless the job needs more

    @property
    def sizes(self):
        return self.small or self.usual // 10, self.usual, 10 * self.usual


def long_shot(frames):
    shots.new_file(frames)
    return shots.weaving_car()


def cluttered_shot(objects):
    shots.new_file()
    shots.boxes(objects, (3000, 0, 0.5))
    return shots.weaving_car()


def crowded_shot(vehicles):
    shots.new_file()
    return [shots.weaving_car(x=2000.0 * number) for number in range(vehicles)][-1]


MINUTE, TEN_SECONDS = Scale("frames", 1440, long_shot), Scale("frames", 240, long_shot)
OBJECTS, VEHICLES = Scale("other objects", 1000, cluttered_shot), Scale("vehicles", 10, crowded_shot)
MODEL = Scale("triangles", 200_000)
JOBS = {
    vehicle.baking: (MINUTE, OBJECTS, VEHICLES),
    vehicle.approving: (MINUTE,),
    vehicle.driving_by_drivers: (MINUTE,),
    vehicle.tuning: (OBJECTS,),
    vehicle.refitting: (OBJECTS,),
    vehicle.finishing: (MINUTE, OBJECTS),
    vehicle.filming: (MINUTE, OBJECTS),
    vehicle.taking: (MINUTE,),
    vehicle.following: (MINUTE,),
    vehicle.exporting: (TEN_SECONDS,),
    world.looking: (MINUTE, OBJECTS, VEHICLES),
    world.rigging: (MODEL,),
    world.rigging_one_mesh: (MODEL,),
    world.styling: (MODEL,),
    world.grounding: (Scale("triangles", 500_000),),
    world.laying_roads: (Scale("metres of track", 3000, small=600),),
    world.routing: (Scale("waypoints", 40),),
    world.directing: (Scale("marks", 10),),
    world.propping: (Scale("props", 300),),
    world.walking: (Scale("agents", 50),),
    world.falling: (Scale("frames", 240),),
    world.filling: (Scale("vehicles", 100),),
}


def timed(job, scale, size):
    with tempfile.TemporaryDirectory() as folder:
        watch = Stopwatch(Path(folder))
        job(watch, scale.build(size))
    return watch.seconds


def run(job, scale, words, small):
    """Prints a table in milliseconds. Returns the names that it timed, and those that grow too fast."""
    sizes = scale.sizes[: 1 if small else 3]
    print(
        f"\n{f'{job.__name__}, by {scale.unit}':<56}{''.join(f'{size:>11,}' for size in sizes)}", flush=True
    )
    if not small:
        timed(job, scale, sizes[0])  # loads the modules that it uses
    columns, steep = [timed(job, scale, size) for size in sizes], []
    for name in columns[0]:
        times = [column.get(name, 0.0) for column in columns]
        note = ""
        if not small and times[2] > max(MOST_GROWTH * times[1], NOTICED):
            note = f"  grows {times[2] / times[1]:.0f} times"
            steep.append(f"{name} by {scale.unit}")
        if not words or any(word in name or word == job.__name__ for word in words):
            print(f"  {name:<54}{''.join(f'{1000 * each:>11,.1f}' for each in times)}{note}", flush=True)
    return set(columns[0]), steep


def public_names():
    functions = [name for name in api.__all__ if not inspect.isclass(getattr(api, name))]
    names = {f"api.{name}" for name in functions} | {f"ops.{name}" for name in dir(bpy.ops.skidpad)}
    return names | {f"command.{name}" for name in ("rig", "bake", "export")}


def main(words, small):
    for part in ("navigation", "traffic"):
        sim.compiler.include(part)
    sim.compiler.wait()
    covered, steep, failed = set(TIMED_ELSEWHERE), [], []
    for job, scales in JOBS.items():
        if not words or any(word in inspect.getsource(job) for word in words):
            for scale in scales:
                try:
                    names, own = run(job, scale, words, small)
                    covered, steep = covered | names, steep + own
                except Exception:  # one job's fault must not cost the figures of all the others
                    traceback.print_exc()
                    failed.append(f"{job.__name__} by {scale.unit}")
    findings = {"Jobs that failed": failed} | (
        {} if small else {"Calls that grow faster than their job": steep}
    )
    if not words:
        findings["Operators, API calls and commands that no job times"] = sorted(public_names() - covered)
    for title, names in findings.items():
        print()
        report(title, len(names), "", at_most=0)
        print("".join(f"  {name}\n" for name in names), end="")
    report("All of this, in processor time", time.process_time(), "s")


if __name__ == "__main__":
    main([word for word in sys.argv[1:] if word != "small"], "small" in sys.argv)
