"""The cores and the memory that this process may use. A container sees all of its host's."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import accumulate

_OWN_GROUPS = "/proc/self/cgroup"
_ALL_GROUPS = "/sys/fs/cgroup"


def usable_cores() -> int:
    visible = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, math.ceil(min(visible or 1, _cpu_quota())))


@cache
def usable_memory() -> int:
    """Return the bytes of memory that this process may use."""
    if sys.platform == "win32":
        import ctypes

        status = (ctypes.c_uint64 * 8)(64)  # MEMORYSTATUSEX: its own size, then the total
        ctypes.windll.kernel32.GlobalMemoryStatusEx(status)
        return status[1]
    import resource

    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    limits.append(resource.getrlimit(resource.RLIMIT_AS)[0])
    for group in _control_groups("memory"):
        limits += _numbers_in(group, "memory.max", "memory.high", "memory.limit_in_bytes")
    return min(limit for limit in limits if limit > 0)


@cache
def _cpu_quota() -> float:
    quotas = (
        _numbers_in(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
        for group in _control_groups("cpu")
    )
    return min((pair[0] / pair[1] for pair in quotas if len(pair) == 2), default=math.inf)


def _control_groups(controller: str) -> Iterator[str]:
    """Yield this process's control group and those above it, in both of Linux's layouts."""
    with suppress(ValueError):
        for line in _text_of(_OWN_GROUPS).splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                top = f"{_ALL_GROUPS}/{controller}" if controllers else _ALL_GROUPS
                yield from accumulate([top, *filter(None, name.split("/"))], "{}/{}".format)


def _numbers_in(group: str, *files: str) -> list[int]:
    """Read the numbers in these files. One without a limit has "max" or -1, or is absent."""
    words = [word for name in files for word in _text_of(f"{group}/{name}").split()]
    return [int(word) for word in words if word.isdecimal()]


def _text_of(path: str) -> str:
    with suppress(OSError), open(path) as file:  # noqa: PTH123, as pathlib is slow to import
        return file.read()
    return ""
