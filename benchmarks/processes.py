"""Times whole processes."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

MEM = str(Path(sys.executable).with_name("mem"))
_MAXRSS_UNITS_A_MEGABYTE = 1e6 if sys.platform == "darwin" else 1e6 / 1024
# A child's peak memory starts from its parent's, so a small process does the measuring.
_MEASURE = """
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as file:
    print(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=file)
sys.exit(os.waitstatus_to_exitcode(status))
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(command: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> Cost:
    with tempfile.NamedTemporaryFile("r") as figures:
        result = subprocess.run(
            [sys.executable, "-S", "-c", _MEASURE, figures.name, *command],
            env={**os.environ, "MEM_MODEL": "none", **(environment or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        if result.returncode:
            raise SystemExit(f"{command} failed:\n{result.stderr}")
        seconds, cpu_seconds, peak = map(float, figures.read().split())
    return Cost(seconds, cpu_seconds, peak / _MAXRSS_UNITS_A_MEGABYTE)


def typical(costs: Sequence[Cost]) -> Cost:
    """The median times, and the highest peak of memory."""
    return Cost(
        median(cost.seconds for cost in costs),
        median(cost.cpu_seconds for cost in costs),
        max(cost.megabytes for cost in costs),
    )
