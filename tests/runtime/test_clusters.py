"""The manual's recipe for a cluster on one machine."""

import re
import shlex
import socket
import subprocess
import sys

import pytest
from helpers import ROOT

import fastpuzzle as fp
from fastpuzzle._runtime.memory import budget


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return str(server.getsockname()[1])


def test_the_recipe_listens_on_loopback_only(tmp_path):
    distributed, psutil = map(pytest.importorskip, ("distributed", "psutil"))
    guide = (ROOT / "docs/guides/programs.md").read_text("utf-8")
    recipe = re.findall(r"^dask (.*) &$", guide, re.MULTILINE)
    assert all("--host 127.0.0.1 --dashboard-address 127.0.0.1:" in line for line in recipe)
    port = free_port()
    scheduler, worker = (line.replace("8786", port).replace("8787", "0") for line in recipe)
    processes = [
        psutil.Popen(
            [sys.executable, "-m", "dask", *shlex.split(line)],
            stderr=subprocess.DEVNULL,
            cwd=tmp_path,
        )
        for line in (f"{scheduler} --port {port}", worker)
    ]
    try:
        with distributed.Client(f"tcp://127.0.0.1:{port}", timeout=60) as client:
            client.wait_for_workers(1, timeout=60)
        processes += processes[1].children(recursive=True)
        sockets = [each for process in processes for each in process.net_connections()]
        hosts = [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN]
    finally:
        for process in processes:
            process.kill()
    assert (len(hosts) >= 4, set(hosts)) == (True, {"127.0.0.1"})


def test_a_workers_limit_sets_its_budget():
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 1, "memory_limit": "1GB", "dashboard_address": None}
    with (
        distributed.LocalCluster(host="127.0.0.1", **options) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        assert fp.solve_slide_batch(["1 2/0 3"], executor=client.get_executor()).ok.all()
        assert list(client.run(budget).values()) == [500_000_000]
