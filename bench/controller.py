"""What driving from Python costs, beside a bake from keys: one car with an engine, for a minute."""

import bpy

from harness import report, seconds
from skidpad import api
from skidpad.scene.bake import reading

STEPS = 60 * 240


def hold_speed(simulation):
    car = simulation.vehicle()
    car.set_intent(throttle=20 - car.drive_state().speed, steer=0.1)


bpy.data.batch_remove(bpy.data.objects)
bpy.context.scene.frame_end = 60 * 24
root = api.add_vehicle()
api.apply_drivetrain_preset(root, "V6")
api.add_starter_keys(root)
api.bake()
report("Bake from keys", 1000 * seconds(api.bake, 3), "ms")
report(
    "Bake with a driver at each frame",
    1000 * seconds(lambda: api.bake(driver=hold_speed, every="FRAME"), 3),
    "ms",
)
for name, driver in (("that does nothing", lambda _: None), ("that reads and sets", hold_speed)):
    taken = seconds(lambda driver=driver: api.bake(driver=driver))
    report(f"Bake with a driver at each step {name}, a step", 1e6 * taken / STEPS, "µs")
report(
    "Bake with a listener at each frame",
    1000 * seconds(lambda: api.bake(on_event=lambda *_: None, every="FRAME"), 3),
    "ms",
)
running = api.simulation().vehicle()


def retune():
    with running.tuning() as vehicle:
        vehicle.controller.brake_bias = 0.6


report("Changing a field mid-drive", 1000 * seconds(retune, 10), "ms")
report("The plot's curves", 1000 * seconds(lambda: api.power_curves(root), 10), "ms")
api.set_network(root, api.generated_network(root))
report("Bake from keys, with an own network's state", 1000 * seconds(api.bake, 3), "ms")

bpy.context.scene.frame_end = 10 * 24  # a minute of 300 would pass the limit on keys
for count in (30, 300):
    while len(reading.roots_to_bake(bpy.context)) < count:
        api.add_vehicle(location=(10 * len(bpy.data.objects), 0, 0))
    report(
        f"Reading {count} vehicles, each",
        1000 * seconds(lambda: reading.read_shot(bpy.context), 3) / count,
        "ms",
    )
