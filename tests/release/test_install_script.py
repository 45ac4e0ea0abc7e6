"""The install script, on the files that `scripts/release` makes."""

import hashlib
import io
import tarfile

import pytest


def test_one_line_installs_a_binary_that_works(release, user):
    run = user.run("sh", "-c", 'curl -fsSL "$0/install.sh" | sh', release.url)
    assert run.returncode == 0 and "Add " in run.stdout, run
    folder = user.home / ".local/bin"
    assert [path.name for path in folder.iterdir()] == ["callward"]
    assert user.run(folder / "callward", "check", "cat .env").returncode == 1


def test_a_script_that_is_cut_short_does_nothing(release, user):
    script = (release.folder / "install.sh").read_text()
    for length in range(0, script.rindex("main"), 97):
        user.run("sh", text=script[:length])
    assert not (user.home / ".local").exists()


def archive_of(program):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        member = tarfile.TarInfo("callward")
        member.size = len(program)
        archive.addfile(member, io.BytesIO(program))
    return packed.getvalue()


OTHER = archive_of(b"#!/bin/sh\ntouch ran\n")
BROKEN = archive_of(b"#!/bin/sh\nexit 1\n")


@pytest.mark.parametrize(
    ("content", "listed", "flags", "cause"),
    [
        (OTHER, b"something else", [], "has the checksum"),
        (OTHER, OTHER, ["--sha256", "0" * 64], "has the checksum"),
        (OTHER, None, [], "lists no"),
        (None, OTHER, [], "cannot download"),
        (b"no archive", b"no archive", [], "cannot unpack"),
        (BROKEN, BROKEN, [], "does not run"),
        (OTHER, OTHER, ["--sha256", ""], "needs a value"),
        (OTHER, OTHER, ["--form", "x"], "is none of"),
        (OTHER, OTHER, ["--from", "ftp://127.0.0.1:1"], "must be an https"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_release_leaves_the_old_binary(release, user, content, listed, flags, cause):
    faulty = release.folder / user.home.parent.name
    faulty.mkdir()
    if content is not None:
        (faulty / release.archive.name).write_bytes(content)
    line = f"{hashlib.sha256(listed).hexdigest()}  {release.archive.name}\n" if listed else ""
    (faulty / "SHA256SUMS").write_text(line)
    old = user.home / "bin/callward"
    old.parent.mkdir()
    old.write_text("old")
    places = ["--from", f"{release.url}/{faulty.name}", "--to", old.parent]
    run = user.run("sh", release.folder / "install.sh", *places, *flags)
    assert run.returncode == 1 and cause in run.stderr, run
    assert (list(old.parent.iterdir()), old.read_text()) == ([old], "old")
    assert not (user.project / "ran").exists()
