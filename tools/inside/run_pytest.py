"""Runs pytest in this Blender."""

import sys

import pytest

sys.exit(int(pytest.main(sys.argv[1:])))
