"""Times hanrei beside Java PathFinder, from source and from classes, and prints a Markdown table."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path

from cases import listed_rows
from compare import print_row
from measuring import HANREI, Measurement, measure

TITLES = [
    "program",
    "JPF's states",
    "ours",
    "JPF",
    "from source",
    "from classes",
    "JPF's memory",
    "from source",
    "classes",
]


@dataclass
class Program:
    name: str
    source: Path
    arguments: list[str]
    peer: Measurement
    peer_states: int


def listed_programs(manifest: Path) -> list[Program]:
    return [
        Program(
            row["id"].split("/")[-1],
            manifest.resolve().parent / row["args"][1],
            list(dropwhile(lambda word: word != "--", row["args"]))[1:],
            Measurement(row["peer_idle_wall_s"], row["peer_idle_mb"], ""),
            row["peer_states"],
        )
        for row in listed_rows(manifest)
        if "peer_idle_wall_s" in row
    ]


def compiled(source: Path, folder: Path) -> Path:
    """For Java 11, which is what JPF reads."""
    classes = folder / "classes"
    shutil.rmtree(classes, ignore_errors=True)
    verify = HANREI.parent / "hanrei-verify.jar"
    subprocess.run(["javac", "-g", "--release", "11", "-cp", verify, "-d", classes, source], check=True)
    return classes


def jpf(command: list[str], program: Program, classes: Path, folder: Path) -> Measurement:
    """Without its race detector, which raises false alarms on volatile fields, and without javac."""
    result = measure([*command, f"+classpath={classes}", program.source.stem, *program.arguments], folder)
    if "no errors detected" not in result.output:
        sys.exit(f"JPF did not search all of {program.name}:\n{result.output[-3000:]}")
    return result


def ours(path: Path, arguments: list[str], folder: Path, runs: int) -> Measurement:
    """Each run starts with an empty cache."""
    samples = []
    for _ in range(runs):
        shutil.rmtree(os.environ["HANREI_CACHE"], ignore_errors=True)
        samples.append(measure([str(HANREI), "check", str(path), "--json", "--", *arguments], folder))
        if json.loads(samples[-1].output)["verdict"] != "holds":
            sys.exit(f"the verdicts on {path} differ")
    seconds = statistics.median(sample.seconds for sample in samples)
    return Measurement(seconds, max(sample.mebibytes for sample in samples), samples[0].output)


def compare(programs: list[Program], peer_command: list[str], folder: Path, runs: int) -> None:
    print_row(*TITLES)
    print_row("---", *["---:"] * (len(TITLES) - 1))
    ratios: list[list[float]] = []
    for program in programs:
        classes = compiled(program.source, folder)
        peer = jpf(peer_command, program, classes, folder) if peer_command else program.peer
        both = [ours(path, program.arguments, folder, runs) for path in (program.source, classes)]
        ratios.append(
            [peer.seconds / each.seconds for each in both] + [each.mebibytes / peer.mebibytes for each in both]
        )
        print_row(
            program.name,
            f"{program.peer_states:,}",
            f"{json.loads(both[0].output)['states']:,}",
            f"{peer.seconds:.1f} s",
            *(f"{each.seconds:.2f} s ({peer.seconds / each.seconds:.0f}x)" for each in both),
            *(f"{each.mebibytes:.0f} MiB" for each in (peer, *both)),
        )
    means = [statistics.geometric_mean(column) for column in zip(*ratios)]
    speeds, shares = [f"**{mean:.0f}x**" for mean in means[:2]], [f"**{mean:.0%}**" for mean in means[2:]]
    print_row("geometric mean", "", "", "", *speeds, "", *shares)
    print()


def time_trivial_program(folder: Path) -> None:
    source = folder / "Hello.java"
    source.write_text('class Hello { public static void main(String[] a) { System.out.println("hello"); } }')
    for name, path, runs in (("source", source, 5), ("classes", compiled(source, folder), 21)):
        print(f"hello world from {name}: {1000 * ours(path, [], folder, runs).seconds:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench java", description=__doc__)
    parser.add_argument("--cases", type=Path, help="a cases.jsonl that lists programs, with JPF's times")
    parser.add_argument("--jpf", type=Path, help="RunJPF.jar, to time JPF here instead")
    parser.add_argument("--jpf-java", default="java", help="the java, of version 11, that runs it")
    parser.add_argument("--runs", type=int, default=3, help="of hanrei, for the median")
    options = parser.parse_args()
    peer_command = [options.jpf_java, "-XX:+UseSerialGC", "-jar", str(options.jpf.resolve())] if options.jpf else []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["HANREI_CACHE"] = str(folder / "cache")
        if options.cases:
            compare(listed_programs(options.cases), peer_command, folder, options.runs)
        time_trivial_program(folder)


if __name__ == "__main__":
    main()
