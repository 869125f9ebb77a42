"""Takes the processor time of each operator, API call and command that a job makes."""

import contextlib
import io
import time

import bpy

from skidpad import api, cli


class _Calls:
    def __init__(self, watch, prefix, functions):
        self._watch, self._prefix, self._functions = watch, prefix, functions

    def __getattr__(self, name):
        def call(*arguments, **options):
            with self._watch(f"{self._prefix}.{name}"):
                return getattr(self._functions, name)(*arguments, **options)

        return call


class Stopwatch:
    """Times `watch.api.bake()` and `watch.ops.bake()` under those names, and any `with watch(name)`.

    A time includes the update of the scene that the call causes, which the user waits for too.
    """

    def __init__(self, folder):
        self.folder, self.seconds = folder, {}
        self.api, self.ops = _Calls(self, "api", api), _Calls(self, "ops", bpy.ops.skidpad)

    @contextlib.contextmanager
    def __call__(self, name):
        bpy.context.view_layer.update()
        started = time.process_time()
        with contextlib.redirect_stdout(io.StringIO()):  # operators print their reports
            yield
        bpy.context.view_layer.update()
        self.note(name, time.process_time() - started)

    def note(self, name, seconds):
        """Of several times under one name, the longest counts."""
        self.seconds[name] = max(seconds, self.seconds.get(name, 0))

    def command(self, name, *arguments):
        """Without the start of Blender, which `baking` times."""
        with self(f"command.{name}"):
            if cli.main([name, *map(str, arguments), "--force"]):
                raise RuntimeError(f"skidpad {name} failed")
