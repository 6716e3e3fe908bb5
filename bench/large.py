"""Measures searches on several ranks, killed and resumed ones, and a very large one."""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
from pathlib import Path

from designs import lifts, table
from measuring import HANREI, check, measure

PLAIN = ["--no-reduction"]


def counters(top: int) -> str:
    """Six counters, with (top + 1) ** 6 states."""
    return table("Variables", [["name", "type"], ["c", f"0..{top}[6]"]]) + table(
        "M", [["event \\ state", "S"], ["up(i: 0..5)", f"[c[i] < {top}] c[i] += 1"], ["reset(i: 0..5)", "c[i] = 0"]]
    )


def written(folder: Path, text: str) -> Path:
    (folder / "design.md").write_text(text)
    return folder / "design.md"


def ranks(folder: Path) -> None:
    design = written(folder, lifts(4, 8))
    for count in (1, 2):
        launcher = ["mpirun", "-n", str(count), *(["--allow-run-as-root"] if os.geteuid() == 0 else [])]
        run = measure([*launcher, str(HANREI), "check", str(design), "--json", "--threads", "1", *PLAIN], folder)
        result = json.loads(run.output)
        traffic = re.search(r"[\d.]+ bytes for each state", run.output)
        print(
            f"{count} ranks: {result['states']:,} states, {result['transitions']:,} transitions, {run.seconds:.1f} s,",
            f"{result['memory'] / 2**20:.0f} MiB each, {traffic[0] if traffic else 'nothing sent'}",
        )


def kills(folder: Path) -> None:
    design = written(folder, counters(17))
    whole = check(design, PLAIN, folder)
    saving = check(design, [*PLAIN, "--checkpoint", "whole"], folder)
    size = sum(file.stat().st_size for file in (folder / "whole").rglob("*"))
    states = json.loads(whole.output)["states"]
    print(f"{states:,} states: {whole.seconds:.2f} s, or {saving.seconds:.2f} s and {size / states:.1f} bytes each")
    chance = random.Random(1)
    same = resumed = 0
    for trial in range(20):
        options = [*PLAIN, "--checkpoint", f"trial-{trial}"]
        with subprocess.Popen([HANREI, "check", design, *options], cwd=folder, stdout=subprocess.DEVNULL) as search:
            try:
                search.wait(chance.uniform(0, saving.seconds))
            except subprocess.TimeoutExpired:
                search.kill()
        rest = check(design, options, folder).output
        same += json.loads(rest)["states"] == states
        resumed += '"resumed"' in rest
    print(f"{same} of 20 killed searches ended with the same count; {resumed} had a checkpoint by then")


def size(folder: Path) -> None:
    for top in (14, 28):
        run = check(written(folder, counters(top)), [*PLAIN, "--memory", "12G"], folder)
        states = json.loads(run.output)["states"]
        print(f"{states:,} states: {run.seconds:.1f} s, {states / run.seconds:,.0f} a second, {run.mebibytes:,.0f} MiB")


def main() -> None:
    parts = {"ranks": ranks, "kills": kills, "size": size}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    with tempfile.TemporaryDirectory() as folder:
        parts[parser.parse_args().part](Path(folder))


if __name__ == "__main__":
    main()
