"""What the benchmarks share."""

from __future__ import annotations

import json
import shlex
import statistics
import subprocess
from pathlib import Path

ROUNDS = 10


def medians_ms(commands: list[list[str]], runs: int, folder: Path) -> list[float]:
    """In several rounds, so that a change in the machine's load falls on all commands alike."""
    report = folder / "times.json"
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(ROUNDS):
        subprocess.run(["hyperfine", "--shell=none", "--style=none", "--ignore-failure", "--warmup=1", f"--runs={runs}",
                        f"--export-json={report}", *map(shlex.join, commands)],
                       check=True, cwd=folder, stderr=subprocess.DEVNULL)
        for own, result in zip(times, json.loads(report.read_text())["results"]):
            own.extend(result["times"])
    return [statistics.median(own) * 1000 for own in times]


def peak_mib(command: list[str], folder: Path) -> float:
    """Through GNU time, because a child of this script would start with Python's own peak."""
    report = folder / "memory.txt"
    subprocess.run(["time", f"--output={report}", "--format=%M", *command], capture_output=True, check=False)
    return int(report.read_text().split()[-1]) / 1024
