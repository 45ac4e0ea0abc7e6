"""The Python examples in the README and the docs run, and print what they say."""

import subprocess

import manual
import pytest
from chats import langchain_model
from conftest import REPOSITORY
from test_training import CLASSIC, CURRENT

PAGES = sorted([*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")])
TRAINING = REPOSITORY / "docs/training.md"


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if "```python" in page.read_text() and page != TRAINING],
    ids=lambda page: page.name,
)
def test_a_page(page, capsys):
    # The one name that a page leaves to its reader.
    manual.run(str(page), {"model": langchain_model()})
    assert capsys.readouterr().out


@pytest.mark.training
@pytest.mark.parametrize("release", [CURRENT, CLASSIC], ids=["current", "classic"])
def test_the_training_page(release):
    assert subprocess.check_output([release / "python", manual.__file__, TRAINING])
