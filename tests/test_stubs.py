"""Each stub agrees with its module."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT

import fastpuzzle as fp


def test_stubs_agree_with_their_modules(tmp_path):
    pytest.importorskip("mypy", reason="stubtest comes with mypy, in the extra lint")
    stubs = [path.relative_to(ROOT / "src") for path in (ROOT / "src").rglob("*.pyi")]
    if not stubs:
        pytest.skip("needs the source")
    modules = [".".join(stub.with_suffix("").parts) for stub in stubs if stub.stem != "__init__"]
    command = [sys.executable, "-m", "mypy.stubtest", *modules]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_the_stub_of_the_package_has_every_public_name():
    stub = Path(fp.__file__).with_suffix(".pyi").read_text()
    names = re.findall(r" as (\w+)$", stub, re.M) + re.findall(r"^(\w+) = ", stub, re.M)
    assert sorted(names) == fp.__all__
