"""Skidpad's development commands. They need only Python 3.11 or later, and fetch the rest."""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parent.parent)

from tools import blenders, dependencies, profiles, testing, zips
from tools.project import INSIDE, ROOT

TEST_EXAMPLES = """Other arguments go to pytest, with paths taken from the top of the checkout. Examples:
  python tools/dev.py test
  python tools/dev.py test --on lint
  python tools/dev.py test --on python tests/sim -x
  python tools/dev.py test --on 4.3,5.2 --source tests/blender/test_addon.py -k register
"""
SOURCE_HELP = "skip the zip: load the add-on from addon/"
BLENDER_HELP = "4.3, 5.2, bpy or a program (default: BLENDER, else the PATH, else one is fetched)"


def test(options: argparse.Namespace, pytest_arguments: list[str]) -> None:
    testing.run(options.on.split(","), pytest_arguments, options.source, options.jobs)


def run(options: argparse.Namespace) -> None:
    profile = profiles.from_source(blenders.choose(options.on))
    command = profile.command(options.script.resolve(), *options.arguments, window=options.window)
    if options.window and sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
        dependencies.require_programs(Xvfb="xvfb", xauth="xauth")
        command = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x1000x24", *command]
    sys.exit(subprocess.run(command, env=profile.environment(), check=False).returncode)


def demo(options: argparse.Namespace) -> None:
    profile = profiles.prepare(blenders.choose(options.on), options.source)
    profile.run(INSIDE / "demo.py", options.name, str(ROOT / "out"))


def docs(options: argparse.Namespace) -> None:
    subprocess.run([dependencies.plain_python(), "-m", "tools.field_docs"], cwd=ROOT, check=True)


def validate(options: argparse.Namespace) -> None:
    # The tests' conftest.py makes `addon/` importable as `skidpad`, so both share one compiled simulator.
    script = "import conftest; from validation import page, plots; page.write(); plots.write()"
    paths = {"PYTHONPATH": os.pathsep.join([str(ROOT / "tests"), str(ROOT / "tests" / "sim")])}
    subprocess.run([dependencies.plain_python("plots"), "-c", script], env=os.environ | paths, check=True)


def build(options: argparse.Namespace) -> None:
    blender = blenders.choose(options.on)
    for platform in options.platform or dict.fromkeys((*zips.RELEASED_PLATFORMS, zips.host_platform())):
        for early in (False, True):
            path = profiles.validated_zip(zips.Edition(platform, early), ROOT / "dist", blender)
            print(f"{path} ({path.stat().st_size / 1e6:.0f} MB)")


def bench(options: argparse.Namespace) -> None:
    blender = blenders.choose(options.on)
    profile = profiles.prepare(blender, options.source)
    print(f"Blender {blender.name} on {zips.host_platform()}, {os.cpu_count()} cores")
    for name in options.subjects or scripts_in(ROOT / "bench"):
        print(f"\n== {name}", flush=True)
        profile.run(ROOT / "bench" / f"{name}.py", groups=("bench",))


def scripts_in(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("[!_]*.py"))


def script_in(folder: Path) -> Callable[[str], str]:
    """An argument type: the name of a script in `folder`."""

    def checked(name: str) -> str:
        if name not in scripts_in(folder):
            raise argparse.ArgumentTypeError(f"{name} is not one of {', '.join(scripts_in(folder))}")
        return name

    return checked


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
        help="a comma-separated choice of lint, python (the tests that need no Blender), pip (the installed "
        "command), blender (BLENDER, else the PATH, else one is fetched), "
        "4.3, 5.2, bpy or a program (default: %(default)s)",
    )
    command.add_argument("--source", action="store_true", help=SOURCE_HELP)
    command.add_argument("--jobs", type=int, help="targets to run at once (default: one a core)")

    def in_blender(action: Callable[[argparse.Namespace], None], summary: str) -> argparse.ArgumentParser:
        command = commands.add_parser(action.__name__, help=summary, description=summary)
        command.set_defaults(action=action)
        command.add_argument("--on", help=BLENDER_HELP)
        return command

    command = in_blender(demo, "bake a scene, and write its .blend and a contact sheet into out/")
    command.add_argument("name", nargs="?", default="hills", type=script_in(ROOT / "tools" / "demos"))
    command.add_argument("--source", action="store_true", help=SOURCE_HELP)

    commands.add_parser("docs", help="write docs/fields.md from the declarations").set_defaults(action=docs)
    commands.add_parser("validate", help="measure and plot docs/validation.md").set_defaults(action=validate)

    command = in_blender(build, "write validated extension zips into dist/")
    command.add_argument("--platform", action="append", choices=zips.WHEEL_PLATFORMS, help="only this one")

    command = in_blender(bench, "time Skidpad beside its peers")
    command.add_argument("subjects", nargs="*", type=script_in(ROOT / "bench"), help="default: all in bench/")
    command.add_argument("--source", action="store_true", help=SOURCE_HELP)

    command = in_blender(run, "run a script in Blender, with `skidpad` enabled from source")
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
        sys.exit(f"{error.stdout or ''}{error.cmd[0]} failed with exit status {error.returncode}")


if __name__ == "__main__":
    main()
