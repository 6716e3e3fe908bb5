"""Times hanrei beside SPIN, whole command against whole command, and prints a Markdown table."""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from designs import DESIGNS, lifts

HANREI = Path(__file__).resolve().parent.parent / "build" / "hanrei"


@dataclass
class Measurement:
    seconds: float
    mebibytes: float
    output: str


@dataclass
class Case:
    name: str
    design: Path
    twin: Path
    states: int  # of the twin
    spin_flags: str
    pan_flags: str


def measure(command: list[str], folder: Path) -> Measurement:
    """Wall time, and the peak resident memory of the largest process that the command starts."""
    usage = folder / "usage"
    start = time.perf_counter()
    run = subprocess.run(["time", "-f", "%M", "-o", usage, *command], cwd=folder, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if run.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{run.stdout[:2000]}{run.stderr}")
    return Measurement(seconds, int(usage.read_text()) / 1024, run.stdout)


def check(design: Path, options: list[str], folder: Path, runs: int = 1) -> Measurement:
    samples = [measure([str(HANREI), "check", str(design), "--json", *options], folder) for _ in range(runs)]
    return Measurement(
        statistics.median(sample.seconds for sample in samples),
        max(sample.mebibytes for sample in samples),
        samples[0].output,
    )


def spin(case: Case, folder: Path) -> Measurement:
    """Generate, compile and search. The table is sized for the model beforehand, which favours SPIN."""
    build = "gcc -O2 -DSAFETY -DNOCLAIM -DBFS -o pan pan.c"
    script = f'spin {case.spin_flags} -a "$0" && {build} && ./pan -n {case.pan_flags}'
    result = measure(["sh", "-c", script, str(case.twin)], folder)
    stored = re.search(r"(\d+) states, stored", result.output)
    if "errors: 0" not in result.output or stored is None or int(stored[1]) != case.states:
        sys.exit(f"SPIN did not find the {case.states} states of {case.name}:\n{result.output}")
    return result


def generated_case(name: str, folder: Path) -> Case:
    design, twin = folder / f"{name}.md", folder / f"{name}.pml"
    design.write_text(DESIGNS[name](), encoding="utf-8")
    measure([str(HANREI), "export", "--to", "promela", "--no-reduction", str(design), "-o", str(twin)], folder)
    states: int = json.loads(check(design, ["--no-reduction"], folder).output)["states"]
    return Case(name, design, twin, states, "-o2", f"-w{states.bit_length() + 1}")


def listed_cases(manifest: Path) -> list[Case]:
    folder = manifest.resolve().parent
    rows = [json.loads(line) for line in manifest.read_text(encoding="utf-8").splitlines() if line.strip()]
    return [
        Case(row["id"], folder / row["args"][1], folder / row["twin"], row["plain_states"], "", row["spin_flags"])
        for row in rows
        if "twin" in row
    ]


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def compare(cases: list[Case], folder: Path, runs: int) -> None:
    titles = [
        "design",
        "SPIN's states",
        "ours",
        "SPIN",
        "1 thread",
        "2 threads",
        "2 against 1",
        "SPIN's memory",
        "ours",
    ]
    print_row(*titles)
    print_row("---", *["---:"] * (len(titles) - 1))
    ratios: list[tuple[float, float]] = []
    for case in cases:
        peer = spin(case, folder)
        one, two = (check(case.design, ["--threads", threads], folder, runs) for threads in "12")
        ratios.append((peer.seconds / one.seconds, peer.seconds / two.seconds))
        memory = max(one.mebibytes, two.mebibytes)
        print_row(
            case.name,
            f"{case.states:,}",
            f"{json.loads(two.output)['states']:,}",
            f"{peer.seconds:.1f} s",
            f"{one.seconds:.2f} s ({ratios[-1][0]:.0f}x)",
            f"{two.seconds:.2f} s ({ratios[-1][1]:.0f}x)",
            f"{one.seconds / two.seconds:.2f}x",
            f"{peer.mebibytes:,.0f} MiB",
            f"{memory:.0f} MiB ({memory / peer.mebibytes:.0%})",
        )
    means = [f"**{statistics.geometric_mean(column):.0f}x**" for column in zip(*ratios)]
    print_row("geometric mean", "", "", "", *means, "", "", "")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--only", choices=DESIGNS, action="append", help="one of the generated designs")
    parser.add_argument("--cases", type=Path, help="instead, the designs with a Promela twin in a cases.jsonl")
    parser.add_argument("--runs", type=int, default=7, help="of hanrei, for the median")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if options.cases:
            cases = listed_cases(options.cases)
        else:
            cases = [generated_case(design, folder) for design in options.only or DESIGNS]
        compare(cases, folder, options.runs)
        small = folder / "small.md"
        small.write_text(lifts(1, 4), encoding="utf-8")
        print(f"\nA small design: {1000 * check(small, [], folder, 21).seconds:.0f} ms")


if __name__ == "__main__":
    main()
