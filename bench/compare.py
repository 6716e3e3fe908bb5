"""Times hanrei beside SPIN, whole command against whole command, and prints Markdown tables."""

import argparse
import json
import re
import statistics
import sys
import tempfile
from pathlib import Path

from cases import Case, design_case, listed_cases, promela_case, script_case
from designs import DESIGNS, lifts
from measuring import Measurement, check, measure
from models import MODELS, ticket_lock
from scripts import SCRIPTS, butler

TITLES = ["model", "SPIN's states", "ours", "SPIN", "1 thread", "2 threads", "SPIN's memory", "ours"]


def spin(case: Case, folder: Path) -> tuple[Measurement, int, bool]:
    """Generate, compile and search; with the states, and whether it holds."""
    script = f'spin {case.spin_flags} -a "$0" && gcc -O2 {case.gcc_flags} -o pan pan.c && ./pan -n {case.pan_flags}'
    result = measure(["sh", "-c", script, str(case.promela)], folder)
    stored = re.search(r"(\d+) states, stored", result.output)
    if (
        stored is None
        or re.search("too small|not completed", result.output)
        or case.states not in (None, int(stored[1]))
    ):
        sys.exit(f"SPIN did not search all of {case.name}:\n{result.output[-3000:]}")
    return result, int(stored[1]), "errors: 0" in result.output


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def compare(cases: list[Case], folder: Path, runs: int) -> None:
    print_row(*TITLES)
    print_row("---", *["---:"] * (len(TITLES) - 1))
    ratios: list[tuple[float, float, float]] = []
    for case in cases:
        peer, peer_states, holds = spin(case, folder)
        one, two = (check(case.model, [*case.options, "--threads", threads], folder, runs) for threads in "12")
        answer = json.loads(two.output)
        if (answer["verdict"] == "holds") != holds:
            sys.exit(f"the verdicts on {case.name} differ")
        memory = max(one.mebibytes, two.mebibytes)
        ratios.append((peer.seconds / one.seconds, peer.seconds / two.seconds, memory / peer.mebibytes))
        print_row(
            case.name,
            f"{peer_states:,}",
            f"{answer['states']:,}",
            f"{peer.seconds:.1f} s",
            f"{one.seconds:.2f} s ({ratios[-1][0]:.0f}x)",
            f"{two.seconds:.2f} s ({ratios[-1][1]:.0f}x)",
            f"{peer.mebibytes:,.0f} MiB",
            f"{memory:.0f} MiB ({ratios[-1][2]:.0%})",
        )
    alone, together, share = (statistics.geometric_mean(column) for column in zip(*ratios))
    print_row("geometric mean", "", "", "", f"**{alone:.0f}x**", f"**{together:.0f}x**", "", f"**{share:.0%}**")
    print()


def time_small_inputs(folder: Path) -> None:
    for name, text in {"small.md": lifts(1, 4), "small.pml": ticket_lock(2, 4), "small.csp": butler(3).text}.items():
        (folder / name).write_text(text, encoding="utf-8")
        print(f"{name}: {1000 * check(folder / name, [], folder, 21).seconds:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument(
        "--only", choices=[*DESIGNS, *MODELS, *SCRIPTS], action="append", help="one of the generated models"
    )
    parser.add_argument("--cases", type=Path, help="instead, the models with flags for SPIN in a cases.jsonl")
    parser.add_argument("--runs", type=int, default=5, help="of hanrei, for the median")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if options.cases:
            compare(listed_cases(options.cases), folder, options.runs)
            return
        for names, make_case in (
            (list(DESIGNS), design_case),
            (list(MODELS), promela_case),
            (list(SCRIPTS), script_case),
        ):
            if chosen := [name for name in names if name in (options.only or names)]:
                compare([make_case(name, folder) for name in chosen], folder, options.runs)
        time_small_inputs(folder)


if __name__ == "__main__":
    main()
