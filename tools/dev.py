"""Skidpad's development commands. They need only Python 3.11 or later, and fetch the rest."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parent.parent)

from tools import blenders, downloads, profiles, testing

TEST_EXAMPLES = """Other arguments go to pytest, with paths taken from the top of the checkout. Examples:
  python tools/dev.py test
  python tools/dev.py test --on lint
  python tools/dev.py test --on python tests/sim -x
  python tools/dev.py test --on 4.3,5.2 --source tests/blender/test_addon.py -k register
"""
BLENDER_HELP = "4.3, 5.2, bpy or a program (default: BLENDER, else the PATH, else one is fetched)"


def test(options: argparse.Namespace, pytest_arguments: list[str]) -> None:
    testing.run(options.on.split(","), pytest_arguments, options.source, options.jobs)


def run(options: argparse.Namespace) -> None:
    profile = profiles.from_source(blenders.choose(options.on))
    command = profile.command(options.script.resolve(), *options.arguments, window=options.window)
    if options.window and sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
        downloads.require_programs(Xvfb="xvfb", xauth="xauth")
        command = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x1000x24", *command]
    sys.exit(subprocess.run(command, env=profile.environment(), check=False).returncode)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(description=__doc__)
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser(
        "test",
        help="lint and test",
        epilog=TEST_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    command.set_defaults(action=test)
    command.add_argument(
        "--on",
        default=testing.DEFAULT_TARGETS,
        help="a comma-separated choice of lint, python (the tests that need no Blender), blender (BLENDER, "
        "else the PATH, else one is fetched), 4.3, 5.2, bpy or a program (default: %(default)s)",
    )
    command.add_argument("--source", action="store_true", help="skip the zip: load the add-on from addon/")
    command.add_argument("--jobs", type=int, help="targets to run at once (default: one a core)")

    command = commands.add_parser("run", help="run a script in Blender, with `skidpad` enabled from source")
    command.set_defaults(action=run)
    command.add_argument("--on", help=BLENDER_HELP)
    command.add_argument(
        "--window",
        action="store_true",
        help="open the window (under Xvfb with no display); it stays until bpy.ops.wm.quit_blender()",
    )
    command.add_argument("script", type=Path)
    command.add_argument("arguments", nargs=argparse.REMAINDER, help="the script's sys.argv[1:]")
    return top


def main() -> None:
    options, others = parser().parse_known_args()
    try:
        if options.action is test:
            test(options, others)
        else:
            options.action(parser().parse_args())
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error.stdout or ''}{error}")


if __name__ == "__main__":
    main()
