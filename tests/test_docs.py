"""The manual's links lead somewhere, and every page and picture is reached by one."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
README = ROOT / "README.md"
MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [README, ROOT / "CHANGELOG.md", *MANUAL]


def prose_of(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text("utf-8"), flags=re.S | re.M)


def links_of(page):
    """The file and the anchor of each link or picture within the project."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page))
    return [((page.parent / name).resolve() if name else page, anchor) for name, anchor in found]


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for path, anchor in links_of(page):
        assert path.is_file()
        assert not anchor or anchor in anchors_of(path), f"{path.name} has no such heading"


def test_the_readme_lists_every_page():
    listed = re.findall(r"^\|.*\]\(docs/([\w-]+\.md)\)", prose_of(README), re.M)
    assert sorted(listed) == sorted(page.name for page in MANUAL)


def test_every_picture_is_shown():
    shown = {path for page in PAGES for path, _ in links_of(page)}
    assert not set((ROOT / "docs" / "images").iterdir()) - shown
