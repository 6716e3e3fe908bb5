"""Times `hanrei run` beside VDMJ, whole command against whole command, and prints a Markdown table."""

import argparse
import json
import statistics
import sys
import tempfile
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from cases import listed_rows
from compare import print_row
from measuring import HANREI, Measurement, measure

TITLES = ["specification", "VDMJ", "ours", "VDMJ's memory", "ours"]
ATM = HANREI.parent.parent / "examples" / "atm"


@dataclass
class Evaluation:
    name: str
    files: list[str]
    expression: str
    value: str
    peer: Measurement


def listed_evaluations(manifest: Path) -> list[Evaluation]:
    return [
        Evaluation(
            row["id"].split("/")[-1],
            [str(manifest.resolve().parent / file) for file in takewhile(lambda word: word != "-e", row["args"][1:])],
            row["args"][-1],
            row["expect"]["value"],
            Measurement(row["peer_idle_wall_s"], row["peer_peak_mb"], ""),
        )
        for row in listed_rows(manifest)
        if "peer_idle_wall_s" in row
    ]


def vdmj(classpath: str, case: Evaluation, folder: Path) -> Measurement:
    """With all its checks on, as ours always are. It needs the text of a library that is used."""
    library = [str(ATM.parent.parent / "src/notations/vdm/library/MATH.vdmpp")]
    needs_library = any("MATH`" in Path(file).read_text(encoding="utf-8") for file in case.files)
    java = ["java", "-Xmx3g", "-Xss64m", "-XX:+UseSerialGC", "-cp", classpath, "VDMJ"]
    options = ["-vdmpp", "-w", "-q", "-r", "vdm10", "-e", case.expression]
    result = measure([*java, *options, *case.files, *(library if needs_library else [])], folder)
    if case.value not in result.output:
        sys.exit(f"VDMJ did not give the value of {case.name}:\n{result.output[-3000:]}")
    return result


def ours(arguments: list[str], folder: Path, runs: int) -> Measurement:
    samples = [measure([str(HANREI), *arguments, "--json"], folder) for _ in range(runs)]
    seconds = statistics.median(sample.seconds for sample in samples)
    return Measurement(seconds, max(sample.mebibytes for sample in samples), samples[0].output)


def compare(cases: list[Evaluation], classpath: str | None, folder: Path, runs: int) -> None:
    print_row(*TITLES)
    print_row("---", *["---:"] * (len(TITLES) - 1))
    ratios: list[tuple[float, float]] = []
    for case in cases:
        peer = vdmj(classpath, case, folder) if classpath else case.peer
        own = ours(["run", *case.files, "-e", case.expression], folder, runs)
        if json.loads(own.output).get("value") != case.value:
            sys.exit(f"the values of {case.name} differ")
        ratios.append((peer.seconds / own.seconds, own.mebibytes / peer.mebibytes))
        print_row(
            case.name,
            f"{peer.seconds:.1f} s",
            f"{own.seconds:.3f} s ({ratios[-1][0]:.0f}x)",
            f"{peer.mebibytes:.0f} MiB",
            f"{own.mebibytes:.0f} MiB ({ratios[-1][1]:.0%})",
        )
    speed, share = (statistics.geometric_mean(column) for column in zip(*ratios))
    print_row("geometric mean", "", f"**{speed:.0f}x**", "", f"**{share:.0%}**")
    print()


def time_the_atm(folder: Path, runs: int) -> None:
    for title, command, expression in (
        ("one case", "run", "new TestBank().Case1()"),
        ("the sweep of 40,000 tests", "run", "Sweep"),
        ("every schedule of two threads", "check", "new TestBank().Case7()"),
    ):
        print(f"ATM, {title}: {1000 * ours([command, str(ATM), '-e', expression], folder, runs).seconds:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench vdm", description=__doc__)
    parser.add_argument("--cases", type=Path, help="a cases.jsonl that lists expressions, with VDMJ's times")
    parser.add_argument("--vdmj", metavar="CLASSPATH", help="of VDMJ and its standard library, to time it here instead")
    parser.add_argument("--runs", type=int, default=5, help="of hanrei, for the median")
    options = parser.parse_args()
    classpath = ":".join(str(Path(part).resolve()) for part in options.vdmj.split(":")) if options.vdmj else None
    with tempfile.TemporaryDirectory() as name:
        if options.cases:
            compare(listed_evaluations(options.cases), classpath, Path(name), options.runs)
        time_the_atm(Path(name), options.runs)


if __name__ == "__main__":
    main()
