"""The manual's examples run, and show what it says they show."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from helpers import ROOT

from fastpuzzle import dango, slide, tubes

README = ROOT / "README.md"
PAGES = [README, ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL))


def output_of(command, cli):
    """Run cat, head, fastpuzzle, or echo into fastpuzzle. Return the standard output."""
    match shlex.split(command):
        case ["cat", name]:
            return Path(name).read_text("utf-8")
        case ["head", "-n", count, name]:
            return "".join(Path(name).read_text("utf-8").splitlines(True)[: int(count)])
        case ["echo", line, "|", "fastpuzzle", *words]:
            code, out, _ = cli(*words, typed=line + "\n")
        case ["fastpuzzle", *words]:
            code, out, _ = cli(*words)
    assert code == 0, command
    return out


PAGES_WITH_EXAMPLES = [page for page in PAGES if blocks(page, "(?:pycon|console)")]


@pytest.fixture(autouse=True)
def in_a_copy_of_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", PAGES_WITH_EXAMPLES, ids=lambda page: page.name)
def test_examples(page, cli):
    """Commands come first, as Python may read what they write."""
    for example in re.split(r"^\$ ", blocks(page, "console"), flags=re.MULTILINE)[1:]:
        command, _, expected = example.partition("\n")
        assert output_of(command, cli) == expected
    examples = doctest.DocTestParser().get_doctest(blocks(page, "pycon"), {}, page.name, None, 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


def test_the_first_command_of_the_readme(cli):
    install, _, command = blocks(README, "sh").splitlines()[0].partition(".venv/bin/fastpuzzle")
    assert install == "python3 -m venv .venv && .venv/bin/pip install -q . && "
    code, out, _ = cli(*shlex.split(command))
    assert (code, ",optimal,6," in out) == (0, True)


@pytest.mark.parametrize(
    ("heading", "puzzle"), [("Boards", slide), ("Skewers", dango), ("Tubes", tubes)]
)
def test_input_examples(heading, puzzle):
    section = (ROOT / "docs/reference/input.md").read_text("utf-8").partition(f"## {heading}\n")[2]
    cells = re.findall(r"\| (`[^|]*`) \|$", section.partition("\n## ")[0], re.MULTILINE)
    examples = re.findall("`(.*?)`", "".join(cells))
    assert len(examples) > 4
    options = {slide: {}, dango: {"capacity": 3}, tubes: {"bottom_first": False}}[puzzle]
    assert all(puzzle.legal_moves(example, **options) for example in examples)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = (page.parent / name if name else page).read_text("utf-8", "replace")
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in target.lower()


def test_the_readme_and_the_guides_are_short():
    pages = [README, *(ROOT / "docs" / "guides").glob("*.md")]
    assert sum(len(page.read_text("utf-8").split()) for page in pages) <= 7000
