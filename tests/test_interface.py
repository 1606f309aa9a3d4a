"""The public names, signatures, options and columns. A change must keep programs working."""

import inspect
import io
import re
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Any, get_args

import click
import pytest
from helpers import ROOT

import fastpuzzle as fp
from fastpuzzle.cli import fastpuzzle_command


def signature(function):
    bare = inspect.signature(function).replace(return_annotation=inspect.Signature.empty)
    return bare.replace(
        parameters=[p.replace(annotation=p.empty) for p in bare.parameters.values()]
    )


def python_names():
    for module in (fp, fp.slide, fp.dango, fp.tubes, fp.hanoi):
        for name in module.__all__:
            member = getattr(module, name)
            parameters = signature(member) if inspect.isfunction(member) else ""
            yield f"{module.__name__}.{name}{parameters}"
    results = {
        "SlideSolution": fp.solve_slide("1 2/0 3"),
        "DangoSolution": fp.solve_dango("1/", "/1", capacity=1),
        "TubesSolution": fp.solve_tubes("1/1", rules="ball"),
        "HanoiSolution": fp.solve_hanoi("1//"),
        "Batch": fp.solve_slide_batch([]),
        "Grade": fp.slide.grade("1 2/0 3", "3"),
        "Grades": fp.slide.grade_batch([], []),
        "Summary": fp.solve_file(io.StringIO("1 2/0 3"), io.StringIO()),
        "Analysis": fp.slide.analyze((2, 2)),
        "Distances": fp.dango.distances("1/", capacity=1),
    }
    for name, result in results.items():
        yield f"{name}: {' '.join(a for a in dir(result) if not a.startswith('_'))}"


def commands(command, path):
    options = [
        name
        for p in command.params
        if isinstance(p, click.Option)
        for name in p.opts + p.secondary_opts
    ]
    yield " ".join([*path, *sorted(options)])
    for name, child in sorted(getattr(command, "commands", {}).items()):
        yield from commands(child, [*path, name])


def columns(capsys):
    for arguments in (
        ["slide", "batch", str(ROOT / "examples" / "boards.csv")],
        ["slide", "generate", "--goal", "first"],
        ["dango", "generate"],
        ["tubes", "generate", "--rules", "water"],
        ["hanoi", "generate"],
        ["slide", "analyze", "2x2", "--csv", "-"],
        ["dango", "analyze", "1/", "--capacity=1", "--csv", "-"],
    ):
        fastpuzzle_command.main(arguments, standalone_mode=False)
        yield f"{' '.join(arguments[:2])} writes {capsys.readouterr().out.splitlines()[0]}"


def test_the_public_interface(capsys):
    lines = [*python_names(), *commands(fastpuzzle_command, ["fastpuzzle"]), *columns(capsys)]
    assert lines == Path(__file__).with_name("public_interface.txt").read_text().splitlines()


def public_functions():
    for module in (fp, fp.slide, fp.dango, fp.tubes, fp.hanoi):
        for member in map(partial(getattr, module), module.__all__):
            methods = inspect.getmembers(member) if inspect.isclass(member) else [("", member)]
            for name, method in methods:
                is_ours = inspect.isfunction(method) and method.__module__.startswith("fastpuzzle")
                if is_ours and not name.startswith("_"):
                    yield pytest.param(method, id=f"{method.__module__}.{method.__qualname__}")


@pytest.mark.parametrize("function", list(public_functions()))
def test_each_argument_is_described_and_has_a_type(function):
    parameters = dict(inspect.signature(function).parameters)
    parameters.pop("self", None)
    section = (inspect.getdoc(function) or "").partition("\n\nArgs:\n")[2].partition("\n\n")[0]
    assert re.findall(r"^    \**(\w+): \S", section, re.MULTILINE) == list(parameters)
    assert set(function.__annotations__) == {*parameters, "return"}
    assert Any not in function.__annotations__.values()


def test_grade_file_takes_the_keywords_of_solve_file():
    (keywords,) = get_args(fp.grade_file.__annotations__["options"])
    solving_only = {"optimal", "effort", "ties", "count_solutions"}
    expected = fp.solve_file.__kwdefaults__.keys() - solving_only
    assert keywords.__optional_keys__ == expected
    with pytest.raises(TypeError, match="unexpected keyword argument 'effort'"):
        fp.grade_file("answers.csv", None, effort=1)


def test_the_package_loads_without_docstrings():
    program = "import fastpuzzle as fp; print(fp.solve_slide('1 2/0 3').moves)"
    assert subprocess.check_output([sys.executable, "-OO", "-c", program], text=True) == "[3]\n"
