"""Counts the instructions a node of the Arm backends, where no Arm CPU is at hand to time them.

The argument runs Python under qemu-aarch64, as `.ci/platforms arm` sets it up. qemu logs each block
of the backend's code as it translates it, and again each time that it runs.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

SOLVE = """
import os, fastpuzzle as fp
fp.slide.prepare((4, 4), threads=1)
nodes = fp.solve_slide_batch(fp.slide.generate(12, (4, 4), seed=1), threads=1).nodes.sum()
name = f"backends/{os.environ['FASTPUZZLE_CPU']}."
print(nodes, next(line for line in open("/proc/self/maps") if name in line).split("-")[0])
"""
MAPS = 'print(open("/proc/self/maps").read())'
FIND = """
import importlib.util
package = importlib.util.find_spec("fastpuzzle").submodule_search_locations[0]
print(package + "/slide/_search/ida/backends/{}.so")
"""


def instructions_a_node(python, backend, folder):
    def solve(**settings):
        own = {"FASTPUZZLE_CPU": backend, "FASTPUZZLE_CACHE_DIR": folder}
        environment = os.environ | own | {"OPENBLAS_NUM_THREADS": "1"} | settings
        return subprocess.check_output([python, "-c", SOLVE], env=environment, text=True).split()

    log = Path(folder, "log")
    # Loaded before anything else, the backend has the same address in every run.
    found = subprocess.check_output([python, "-c", FIND.format(backend)], text=True).strip()
    preload = {"QEMU_SET_ENV": f"LD_PRELOAD={found}"}
    maps = subprocess.check_output([python, "-c", MAPS], env=os.environ | preload, text=True)
    spans = [line.split()[0].split("-") for line in maps.splitlines() if line.endswith(found)]
    logging = {"QEMU_LOG": "in_asm,exec,nochain", "QEMU_LOG_FILENAME": str(log)}
    nodes, address = solve(**preload, **logging, QEMU_DFILTER=f"0x{spans[0][0]}..0x{spans[-1][1]}")
    if address != spans[0][0]:
        sys.exit("the backend was loaded at another address")
    sizes, runs, block = Counter(), Counter(), None
    with log.open() as lines:
        for line in lines:
            if line.startswith("Trace"):
                runs[int(line.split("/")[1], 16)] += 1
            elif line.startswith("IN:"):
                block = None
            elif instruction := re.match("(0x[0-9a-f]+):", line):
                block = block or int(instruction[1], 16)
                sizes[block] = (int(instruction[1], 16) - block) // 4 + 1
    return sum(sizes[block] * count for block, count in runs.items()) / int(nodes)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for backend in ("neon", "portable"):
            count = instructions_a_node(sys.argv[1], backend, folder)
            print(f"{backend}: {count:.0f} instructions a node")
