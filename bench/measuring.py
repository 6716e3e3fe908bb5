"""Runs whole commands, and takes their time and memory."""

import resource
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

HANREI = Path(__file__).resolve().parent.parent / "build" / "hanrei"


@dataclass
class Measurement:
    seconds: float
    mebibytes: float
    output: str
    errors: str = ""
    status: int = 0
    cpu_seconds: float = 0


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_measured(command: list[str], folder: Path, typed: str = "") -> Measurement:
    """The memory is the peak resident size of the largest process that the command starts."""
    usage = folder / "usage"
    start, cpu_start = time.perf_counter(), cpu_of_children()
    timed = ["time", "-f", "%M", "-o", str(usage), *command]
    run = subprocess.run(timed, cwd=folder, input=typed, capture_output=True, text=True)
    seconds, cpu_seconds = time.perf_counter() - start, cpu_of_children() - cpu_start
    mebibytes = int(usage.read_text().split()[-1]) / 1024
    return Measurement(seconds, mebibytes, run.stdout, run.stderr, run.returncode, cpu_seconds)


def measure(command: list[str], folder: Path, may_be_open: bool = False) -> Measurement:
    run = run_measured(command, folder)
    if run.status > 1 and not (may_be_open and run.status == 3):  # 1 is a violation, 3 inconclusive
        sys.exit(f"{' '.join(command)} failed:\n{run.output[:2000]}{run.errors}")
    return run


def check(design: Path, options: list[str], folder: Path, runs: int = 1) -> Measurement:
    samples = [measure([str(HANREI), "check", str(design), "--json", *options], folder) for _ in range(runs)]
    return Measurement(
        statistics.median(sample.seconds for sample in samples),
        max(sample.mebibytes for sample in samples),
        samples[0].output,
    )
