"""The package keeps the API of release 0.1.0, which `released/` lists."""

import shutil
from pathlib import Path

import griffe
import pytest
from conftest import REPOSITORY

RELEASED = Path(__file__).parent / "released"


def inline(old, new):
    """Puts what `new` re-exports in place. griffe would not compare a definition with an alias."""
    for name, listed in old.members.items():
        if name in new.members and listed.is_module:
            inline(listed, new.members[name])
        elif name in new.members and new.members[name].is_alias:
            new.members[name] = new.members[name].final_target


def breaks(package, folder):
    old, new = (
        griffe.load(package, search_paths=[path], try_relative_path=False, allow_inspection=False)
        for path in (RELEASED, folder)
    )
    inline(old, new)
    # The list leaves out the values of constants.
    unlisted = {griffe.BreakageKind.ATTRIBUTE_CHANGED_VALUE}
    found = (it for it in griffe.find_breaking_changes(old, new) if it.kind not in unlisted)
    return sorted(f"{it.obj.name}: {it.kind.value}" for it in found)


@pytest.mark.parametrize("package", ["callward", "callward_adaptation", "callward_redteam"])
def test_nothing_released_is_removed_or_changed(package):
    assert breaks(package, REPOSITORY / "python") == []


@pytest.mark.parametrize(
    ("file", "before", "after", "expected"),
    [
        ("_native.pyi", "def peek(", "def look(", "peek: Public object was removed"),
        ("_decorator.py", "    ignore: Coll", "    skip: Coll", "guard: Parameter was removed"),
        ("_errors.py", "self.decision =", "self.ruling =", "decision: Public object was removed"),
        ("dask.py", "def audit(", "def scan(", "audit: Public object was removed"),
    ],
)
def test_a_break_is_noticed(file, before, after, expected, tmp_path):
    path = shutil.copytree(REPOSITORY / "python", tmp_path / "python") / "callward" / file
    path.write_text(path.read_text().replace(before, after))
    assert breaks("callward", tmp_path / "python") == [expected]
