"""Imports point down only, in Python, stubs, Cython and C. docs/architecture.md has the layers."""

import re

import pytest
from helpers import ROOT

PACKAGE = ROOT / "src" / "fastpuzzle"

# Those on one line do not import each other.
LAYERS = [
    "__main__",
    "cli",
    "__init__",
    "_file_verbs",
    "_puzzles",
    "slide dango tubes",
    "_stacks",
    "_io _search _draw",
    "_core",
    "_runtime",
    "_model",
    "compiled_rules",
    "_native _names",
]
LEVELS = {name: level for level, names in enumerate(LAYERS) for name in names.split()}
OPEN_TO_COMMANDS = ("cli", "__init__", "_puzzles", "_model", "_io", "_draw", "_runtime.table_cache")

_FROM = re.compile(r"^\s*from fastpuzzle([\w.]*) (c?import) (\([^)]*\)|.*)", re.MULTILINE)
_PLAIN = re.compile(r"^\s*(c?import) fastpuzzle([\w.]*)", re.MULTILINE)
_HEADER = re.compile(r'(?:#include|extern from) "(\w+/[\w/]+)\.h"')
_RELATIVE = re.compile(r"^\s*from \.", re.MULTILINE)

pytestmark = pytest.mark.skipif(not PACKAGE.exists(), reason="needs the source")


def imports_in(text):
    """Dotted names below the package. A puzzle's _rules.pxd is a header, and a layer of its own."""
    assert not _RELATIVE.search(text)
    found = [(path.replace("/", "."), "include") for path in _HEADER.findall(text)]
    found += [(module, verb) for verb, module in _PLAIN.findall(text)]
    for module, verb, names in _FROM.findall(text):
        for name in re.findall(r"\w+", re.sub(r" as \w+|#.*", "", names)):
            is_module = any((PACKAGE / module[1:].replace(".", "/")).glob(f"{name}.p[xy]*"))
            found.append((f"{module}.{name}" if is_module or name in LEVELS else module, verb))
    for module, verb in found:
        is_header = verb == "cimport" and module.endswith("._rules")
        yield "compiled_rules" if is_header else module.lstrip(".") or "__init__"


def faults_in(path, text):
    own = "compiled_rules" if path.endswith("/_rules.pxd") else re.split("[/.]", path)[0]
    for module in imports_in(text):
        layer = module.partition(".")[0]
        points_up = layer != own and LEVELS[layer] <= LEVELS[own]
        is_too_deep = own == "cli" and not module.startswith(OPEN_TO_COMMANDS)
        if points_up or is_too_deep or ("/pdb/" in path and "._search.ida." in module):
            yield f"{path} imports {module}"


def test_imports_point_down():
    paths = [p for p in PACKAGE.rglob("*") if p.suffix in (".py", ".pyi", ".pyx", ".pxd", ".h")]
    texts = {p.relative_to(PACKAGE).as_posix(): p.read_text("utf-8") for p in paths}
    assert "_core.pyx" in texts
    assert [fault for path, text in texts.items() for fault in faults_in(path, text)] == []


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("_runtime/results.pyx", "from fastpuzzle._core cimport Space"),
        ("_core.pxd", "from fastpuzzle.slide._search.pdb.index cimport (\n    Index,\n)"),
        ("_core.pyx", "from fastpuzzle.slide._rules import Board"),
        ("slide/_rules.pxd", "from fastpuzzle._runtime.cancel cimport CancelToken"),
        ("_native/platform.pxd", 'cdef extern from "slide/_search/ida/backends/vector.h":'),
        ("_draw/svg.py", "import fastpuzzle"),
        ("_io/job.py", "    from fastpuzzle import _draw as svg, dango"),
        ("dango/_api.py", "from fastpuzzle.slide._rules import Board"),
        ("cli/slide.py", "from fastpuzzle.slide._rules import Board"),
        ("cli/slide.py", "from fastpuzzle._runtime.threads import ThreadPool"),
        (
            "slide/_search/pdb/store.py",
            "from fastpuzzle.slide._search.ida.pattern import PatternSearch",
        ),
    ],
)
def test_an_import_that_points_up_is_found(path, line):
    assert list(faults_in(path, line))
