"""Imports point down and form no circle, in Python, stubs, Cython and C.

An import counts wherever it stands, also in a function or under TYPE_CHECKING.
"""

import posixpath
import re
from collections import defaultdict, deque

import pytest
from helpers import ROOT

from fastpuzzle._registry import PUZZLES

PACKAGE = ROOT / "src" / "fastpuzzle"

# Those on one line do not import each other.
LAYERS = [
    "__main__",
    "cli",
    "_web",
    "__init__",
    "_file_verbs",
    "_registry",
    " ".join(PUZZLES),
    "_stacks",
    "_io _draw",
    "_engine",
    "_search",
    "_core",
    "_runtime",
    "_model",
    " ".join(f"{puzzle}/_rules.pxd" for puzzle in PUZZLES),
    "_native",
]
LEVELS = {name: level for level, names in enumerate(LAYERS) for name in names.split()}
CLOSED_TO_COMMANDS = ("_stacks/", "_search/", "_core", "_runtime/threads")
OPEN_TO_SLIDE_SEARCHES = ("slide/_search/", "slide/_rules", "slide/_variant", "slide/_bulk")

_FROM = re.compile(r"^[ \t]*from fastpuzzle\b([\w.]*) (c?import) (\([^)]*\)|.*)", re.MULTILINE)
_PLAIN = re.compile(r"^[ \t]*(c?import) fastpuzzle\b([\w.]*)", re.MULTILINE)
_HEADER = re.compile(r'(?:#include|extern from) "([\w/.]+\.h)"')
_RELATIVE = re.compile(r"^\s*from \.", re.MULTILINE)
_VERSION_FUNCTION = re.compile(r"^def \w*version\w*\(.*\n(?:[ )].*\n|\n)*", re.MULTILINE)

pytestmark = pytest.mark.skipif(not PACKAGE.exists(), reason="needs the source")


@pytest.fixture(scope="module")
def sources():
    """The text of each file, by its path in the package."""
    paths = (p for p in PACKAGE.rglob("*") if p.suffix in (".py", ".pyi", ".pyx", ".pxd", ".h"))
    return {path.relative_to(PACKAGE).as_posix(): path.read_text("utf-8") for path in sorted(paths)}


def module_of(path):
    """A module's files share one name. A C header or a _rules.pxd is a module by itself."""
    return path if path.endswith((".h", "/_rules.pxd")) else posixpath.splitext(path)[0]


def layer_of(module):
    return module if module in LEVELS else module.partition("/")[0]


def imports_in(path, text, modules):
    """Yield the modules that a file names. The packages above them do not count."""

    def find(dotted, verb):
        name = dotted.lstrip(".").replace(".", "/")
        names = [f"{name}.pxd"] * (verb == "cimport") + [name, posixpath.join(name, "__init__")]
        return next((each for each in names if each in modules), None)

    assert not _RELATIVE.search(text), f"{path} has a relative import"
    for header in _HEADER.findall(text):
        yield from modules & {header, posixpath.normpath(f"{path}/../{header}")}
    wanted = [(dotted, verb, "") for verb, dotted in _PLAIN.findall(text)]
    for dotted, verb, names in _FROM.findall(re.sub("#.*", "", text)):
        wanted += [(dotted, verb, name) for name in re.findall(r"(\w+)(?: as \w+)?", names) or "*"]
    for dotted, verb, name in wanted:
        module = (name and find(f"{dotted}.{name}", verb)) or find(dotted, verb)
        assert module, f"{path} imports fastpuzzle{dotted}, which does not exist"
        yield module


def faults_in(path, text, modules):
    own = layer_of(module_of(path))
    if path == "cli/__init__.py":  # --version names the backend that slide searches use
        text = _VERSION_FUNCTION.sub(lambda f: re.sub(r".* fastpuzzle\.slide\b.*", "", f[0]), text)
    for module in sorted(set(imports_in(path, text, modules))):
        layer, top = layer_of(module), module.partition("/")[0]
        if layer != own and LEVELS[layer] <= LEVELS[own]:
            yield f"{path} imports {module}, which is not in a lower layer"
        elif own == "cli" and top in PUZZLES and (path, top) != ("cli/tables.py", "slide"):
            yield f"{path} imports {module}, but commands get their puzzles from the registry"
        elif own == "cli" and module.startswith(CLOSED_TO_COMMANDS):
            yield f"{path} imports {module}, but commands search through the engine"
        elif path.startswith("slide/_search/") and top == "slide":
            is_open = module.startswith(OPEN_TO_SLIDE_SEARCHES)
            if not is_open or ("/pdb/" in path and "/ida/" in module):
                yield f"{path} imports {module}, which lies above it in slide"


def circles_in(sources):
    """List the shortest circle through each module, from its first module in sorted order."""
    modules, graph = set(map(module_of, sources)), defaultdict(set)
    for path, text in sources.items():
        graph[module_of(path)] |= set(imports_in(path, text, modules)) - {module_of(path)}
    circles = set()
    for origin in modules:
        queue, seen = deque([[origin]]), {origin}
        while queue and origin not in graph[queue[0][-1]]:
            way = queue.popleft()
            queue += ([*way, module] for module in sorted(graph[way[-1]] - seen))
            seen |= graph[way[-1]]
        if queue:
            first = queue[0].index(min(queue[0]))
            circles.add(" -> ".join(queue[0][first:] + queue[0][: first + 1]))
    return sorted(circles)


def test_imports_point_down(sources):
    modules = set(map(module_of, sources))
    assert {"_core", "slide/_search/ida/backends/round.h", "dango/_rules.pxd"} <= modules
    assert set(map(layer_of, modules)) <= LEVELS.keys()
    faults = [fault for path, text in sources.items() for fault in faults_in(path, text, modules)]
    assert not faults, "\n".join(faults)


def test_imports_form_no_circle(sources):
    circles = circles_in(sources)
    assert not circles, "\n".join(circles)


def test_the_shared_code_does_not_name_hanoi(sources):
    """It gets every verb and command from its domain alone."""
    shared = [path for path in sources if path.startswith(("cli/", "_web/", "_io/", "_engine/"))]
    assert "_io/detect/columns.py" in shared
    assert [path for path in shared if "hanoi" in sources[path].lower()] == []


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("_runtime/results.pyx", "from fastpuzzle._core cimport Space"),
        ("_core.pxd", "from fastpuzzle.slide._search.pdb.index cimport (\n    Index,\n)"),
        ("_core.pyx", "from fastpuzzle.slide._rules import Board"),
        ("slide/_rules.pxd", "from fastpuzzle._runtime.cancel cimport CancelToken"),
        ("slide/_rules.pxd", "from fastpuzzle.dango._rules cimport Position"),
        ("_native/platform.pxd", 'cdef extern from "slide/_search/ida/backends/vector.h":'),
        ("_draw/svg.py", "import fastpuzzle"),
        ("_draw/svg.py", "from fastpuzzle import (  # (a remark)\n    _io,\n)"),
        ("_io/job.py", "    from fastpuzzle import _draw as svg"),
        ("_io/readers/text.py", "from fastpuzzle._registry import PUZZLES"),
        ("_engine/run.py", "if TYPE_CHECKING:\n    from fastpuzzle._io.job import Job"),
        ("_stacks/domain.py", "from fastpuzzle.hanoi import *"),
        ("dango/_api.py", "from fastpuzzle.slide._rules import Board"),
        ("cli/play.py", "from fastpuzzle.slide._rules import Board"),
        ("cli/play.py", "from fastpuzzle._runtime.threads import ThreadPool"),
        ("cli/tables.py", "from fastpuzzle import tubes"),
        ("cli/__init__.py", "def _version():\n    from fastpuzzle import dango\n"),
        ("cli/__init__.py", "def _version():\n    pass\ndef run():\n    import fastpuzzle.slide\n"),
        ("slide/_search/ida/tiers.py", "from fastpuzzle.slide import _goals"),
        ("slide/_search/methods.py", "from fastpuzzle.slide import solve"),
        ("slide/_search/pdb/store.py", "import fastpuzzle.slide._search.ida.pattern"),
    ],
)
def test_an_import_that_points_up_is_found(path, line, sources):
    assert len(list(faults_in(path, line, set(map(module_of, sources))))) == 1


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("_core.pyx", "from fastpuzzle.slide._rules cimport Board"),
        ("cli/tables.py", "from fastpuzzle.slide._rules import read_shape"),
        ("cli/__init__.py", "def _version():\n    import fastpuzzle.slide\n"),
        ("slide/_search/ida/tiers.py", "from fastpuzzle.slide import _rules, _variant"),
    ],
)
def test_an_import_that_points_down_is_let_through(path, line, sources):
    assert list(faults_in(path, line, set(map(module_of, sources)))) == []


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("p/q/b.py", "from fastpuzzle.p.a import name"),
        ("p/q/b.py", "def late():\n    from fastpuzzle.p import a as other"),
        ("p/q/b.py", "if TYPE_CHECKING:\n    import fastpuzzle.p.a"),
        ("p/q/b.pyi", "from fastpuzzle.p.a import (\n    Name,\n)"),
        ("p/q/b.pxd", "from fastpuzzle.p.a cimport Name"),
        ("p/q/b.pyx", "cimport fastpuzzle.p.a"),
    ],
)
def test_a_circle_of_two_is_found(path, line):
    sources = {"p/__init__.py": "", "p/a.py": "from fastpuzzle.p.q.b import name", path: line}
    assert circles_in(sources) == ["p/a -> p/q/b -> p/a"]


def test_longer_circles_and_those_of_headers_are_found():
    sources = {f"{a}.py": f"import fastpuzzle.{b}" for a, b in ("ab", "bc", "cd", "db")}
    sources |= {"p/x.h": '#include "y.h"', "p/y.h": '#include "p/x.h"'}
    assert circles_in(sources) == ["b -> c -> d -> b", "p/x.h -> p/y.h -> p/x.h"]


def test_a_package_is_in_a_circle_only_if_its_own_names_are_imported():
    sources = {"p/__init__.py": "from fastpuzzle.p.a import *", "p/b.py": ""}
    for line in ("from fastpuzzle.p import b", "from fastpuzzle.p.b import name"):
        assert circles_in(sources | {"p/a.py": line}) == []
    sources["p/a.py"] = "from fastpuzzle.p import name"
    assert circles_in(sources) == ["p/__init__ -> p/a -> p/__init__"]
