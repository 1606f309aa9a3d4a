"""The scripts in examples/ run, and give what they promise."""

import subprocess
import sys

import numpy as np
import pytest
from helpers import ROOT


@pytest.fixture
def run(tmp_path):
    def run_script(name):
        command = [sys.executable, ROOT / "examples" / name]
        return subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True)

    return run_script


def test_the_plot(run, tmp_path):
    pytest.importorskip("matplotlib")
    run("nodes_by_depth.py")
    assert (tmp_path / "nodes_by_depth.png").read_bytes().startswith(b"\x89PNG")


def test_the_two_sets_share_no_board(run, tmp_path):
    run("train_and_test.py")
    with np.load(tmp_path / "train.npz") as train, np.load(tmp_path / "test.npz") as test:
        boards = np.concatenate([train["boards"], test["boards"]])
        assert (len(np.unique(boards, axis=0)), len(boards)) == (10_210, 10_210)
        assert np.bincount(test["lengths"])[5:].tolist() == [10] * 21
        assert train["best_moves"].any(axis=1).all()


def test_the_rewards(run):
    assert run("reward.py").stdout.strip() == "[1.0, 0.5, 0.0]"
