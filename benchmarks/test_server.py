"""The HTTP server, in a process of its own. The clients share the machine's cores with it."""

import json
import re
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import cycle
from pathlib import Path

import pytest
from helpers import COMMAND
from measuring import clocked, shown
from serving import HARD_BOARD, Client, reply_on

import fastpuzzle as fp

SOLVE = "/api/slide/solve"
CLIENTS, SECONDS = 50, 60


@pytest.fixture
def server(empty_cache):
    command = [*COMMAND, "serve", "--port", "0", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        yield Client(process.stdout.readline().strip()), process
        process.terminate()


@pytest.fixture(scope="module")
def problems():
    """Random 8-puzzles as requests, each with its length."""
    boards = fp.slide.generate(1000, (3, 3), seed=1)
    lengths = fp.solve_slide_batch(boards).lengths.tolist()
    return [(json.dumps({"board": b.tolist()}), n) for b, n in zip(boards, lengths, strict=True)]


def is_answered(connection, body, length):
    connection.request("POST", SOLVE, body)
    reply = reply_on(connection)
    return reply.status == 200 and reply.json["length"] == length


def latencies(client, problems, seconds):
    """Ask one at a time on one connection. Return each time, and the number of bad replies."""
    times, lost, end = [], 0, time.monotonic() + seconds
    with closing(client.connect()) as connection:
        for problem in cycle(problems):
            took, is_right = clocked(is_answered, connection, *problem)
            times.append(took)
            lost += not is_right
            if time.monotonic() > end:
                break
    return times, lost


def spread(times):
    slow = statistics.quantiles(times, n=100)[-1]
    return f"{shown(statistics.median(times))} at the median; 99% within {shown(slow)}"


def test_one_client(server, problems, report):
    client, _ = server
    times, lost = latencies(client, problems, 3)
    report("A 3x3 request over HTTP", spread(times))
    with closing(client.begin(SOLVE, {"board": HARD_BOARD})):
        times, lost_meanwhile = latencies(client, problems, 10)
    report("the same, while a hard 5x5 board is searched on all cores", spread(times))
    assert lost + lost_meanwhile == 0


def test_many_clients(server, problems, report):
    client, process = server
    if not (status := Path(f"/proc/{process.pid}/status")).exists():
        pytest.skip("needs /proc")
    with ThreadPoolExecutor(CLIENTS) as pool:
        runs = [pool.submit(latencies, client, problems, SECONDS) for _ in range(CLIENTS)]
        memory = []
        for _ in range(6):
            time.sleep(SECONDS / 6 - 0.1)
            memory.append(int(re.search(r"VmRSS:\s*(\d+)", status.read_text())[1]) * 1024 / 1e6)
    times = [each for run in runs for each in run.result()[0]]
    lost = sum(run.result()[1] for run in runs)
    work = f"{CLIENTS} clients for {SECONDS} s"
    report(work, f"{len(times):,} requests, {lost} lost; {spread(times)}")
    report("the server's memory, every 10 s", ", ".join(f"{mb:.0f}" for mb in memory) + " MB")
