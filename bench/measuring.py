"""Runs whole commands, and takes their time and memory."""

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


def measure(command: list[str], folder: Path, may_be_open: bool = False) -> Measurement:
    """Wall time, and the peak resident memory of the largest process that the command starts."""
    usage = folder / "usage"
    start = time.perf_counter()
    run = subprocess.run(["time", "-f", "%M", "-o", usage, *command], cwd=folder, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if run.returncode > 1 and not (may_be_open and run.returncode == 3):  # 1 is a violation, 3 inconclusive
        sys.exit(f"{' '.join(command)} failed:\n{run.stdout[:2000]}{run.stderr}")
    return Measurement(seconds, int(usage.read_text().split()[-1]) / 1024, run.stdout)


def check(design: Path, options: list[str], folder: Path, runs: int = 1) -> Measurement:
    samples = [measure([str(HANREI), "check", str(design), "--json", *options], folder) for _ in range(runs)]
    return Measurement(
        statistics.median(sample.seconds for sample in samples),
        max(sample.mebibytes for sample in samples),
        samples[0].output,
    )
