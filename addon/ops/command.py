"""Makes the command line reachable as `blender -c skidpad`."""

import bpy

_handles: list[object] = []


def _run(argv: list[str]) -> int:
    from .. import cli

    return cli.main(argv)


def register() -> None:
    _handles.append(bpy.utils.register_cli_command("skidpad", _run))


def unregister() -> None:
    bpy.utils.unregister_cli_command(_handles.pop())
