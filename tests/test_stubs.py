"""Each stub agrees with its compiled module."""

import subprocess
import sys

import pytest
from helpers import ROOT


def test_stubs_agree_with_their_modules(tmp_path):
    pytest.importorskip("mypy", reason="stubtest comes with mypy, in the extra lint")
    stubs = [path.relative_to(ROOT / "src") for path in (ROOT / "src").rglob("*.pyi")]
    if not stubs:
        pytest.skip("needs the source")
    modules = [".".join(stub.with_suffix("").parts).removesuffix(".__init__") for stub in stubs]
    command = [sys.executable, "-m", "mypy.stubtest", *modules]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
