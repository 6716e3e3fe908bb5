"""Times `check` and `strengthen` on Event-B machines, whole command, and prints Markdown tables."""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

from cases import listed_rows
from compare import print_row
from measuring import HANREI, check, measure

CAR_PARK = Path(__file__).resolve().parent.parent / "examples" / "car-park.eventb"


def time_checks(rows: list[tuple[str, Path, list[str], float | None]], folder: Path, runs: int) -> None:
    print_row("machine", "states", "1 thread", "states a second", "2 threads", "memory", "ProB, as published")
    print_row("---", *["---:"] * 6)
    for name, machine, options, published in rows:
        one, two = (check(machine, [*options, "--threads", threads], folder, runs) for threads in "12")
        states = json.loads(one.output)["states"]
        print_row(
            name,
            f"{states:,}",
            f"{one.seconds:.3f} s",
            f"{states / one.seconds:,.0f}",
            f"{two.seconds:.3f} s",
            f"{max(one.mebibytes, two.mebibytes):.0f} MiB",
            f"{published:,.1f} s" if published else "",
        )
    print("\nProB was not run: its times were published in January 2019, on a Xeon E5-2697v2.\n")


def listed_machines(manifest: Path) -> list[tuple[str, Path, list[str], float | None]]:
    return [
        (row["id"].removeprefix("check/"), manifest.resolve().parent / row["args"][1], row["args"][2:], published)
        for row in listed_rows(manifest)
        if (published := row.get("peer_published_s", 0)) > 5
    ]


def score(path: Path, name: str, folder: Path) -> str:
    found: dict[str, Any] = json.loads(
        measure([str(HANREI), "mutate", str(path), "--machine", name, "--json"], folder, may_be_open=True).output
    )
    catchable = found["caught"] + found["survived"] + found["undecided"]
    return f"{found['caught']:.0f} of {catchable:.0f} ({found['score']:.0%})"


def time_strengthening(machines: list[Path], folder: Path) -> None:
    print_row("machine", "new invariants", "time", "mutants caught before", "after")
    print_row("---", *["---:"] * 4)
    for number, machine in enumerate(machines):
        copy = folder / f"copy{number}"
        run = measure([str(HANREI), "strengthen", str(machine), "-o", str(copy), "--json"], folder, may_be_open=True)
        print_row(
            f"{machine.parent.name}/{machine.stem}",
            f"{json.loads(run.output)['proposed']:.0f}",
            f"{run.seconds:.1f} s",
            score(machine, machine.stem, folder),
            score(copy, machine.stem, folder),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=Path, help="a cases.jsonl that lists machines, with ProB's published times")
    parser.add_argument("--strengthen", type=Path, nargs="+", help=".bum files to strengthen and score, instead")
    parser.add_argument("--runs", type=int, default=3, help="of hanrei, for the median")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if options.strengthen:
            time_strengthening([path.resolve() for path in options.strengthen], Path(name))
            return
        rows = listed_machines(options.cases) if options.cases else []
        rows.append(("examples/car-park, 8 cars and 4 bays", CAR_PARK, ["-D", "CAR=8", "-D", "BAY=4"], None))
        time_checks(rows, Path(name), options.runs)


if __name__ == "__main__":
    main()
