"""Times every command on generated inputs of three sizes, each ten times the last, and prints a Markdown table."""

import argparse
import re
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import scale_tables as tables
import scale_texts as texts
from compare import print_row
from designs import table
from measuring import HANREI, Measurement, run_measured

Files = dict[str, str | bytes]

# The input's name goes where the @ is. What follows a < is typed at the prompt.
CHECK = ["check @", "check @ --json --trace run.json --report run.html"]
REPLAY = [*CHECK, "check @ -v", "replay run.json @"]
STEP = ["run @ < random 100 1", "tests @ -o tests.json"]
EXPORTS = [f"export @ --to {target} -o out.{target}" for target in ("promela", "csp", "dot")]
MODEL = ["lint @", *CHECK, *STEP]
DESIGN = [*MODEL, "conflicts @", *EXPORTS]
GO = "-e new·Main().Go()"
VDM = ["lint @", f"run @ {GO}", f"run @ {GO} --json --report run.html", f"check @ {GO}"]
VDM += ["export @ --to java -o java"]
MACHINE = [*MODEL, "export @ --to eventb -o rodin", "lint rodin"]
PROOF = ["prove @", "mutate @ --report run.html", "strengthen @"]


@dataclass
class Workload:
    file: str
    largest: int
    unit: str
    make: Callable[[int], str | bytes | Files]
    commands: list[str]


def jar(source: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Main.java").write_text(source, encoding="utf-8")
        subprocess.run(["javac", "-g", "-d", "classes", "Main.java"], cwd=folder, check=True)
        subprocess.run(["jar", "cfe", "main.jar", "Main", "-C", "classes", "."], cwd=folder, check=True)
        return Path(folder, "main.jar").read_bytes()


WORKLOADS = [
    Workload("matrix.md", 40_000, "cells", lambda n: table("Unit", tables.matrix(n)), DESIGN),
    Workload("matrix.csv", 40_000, "cells", lambda n: tables.as_csv(tables.matrix(n)), ["lint @", *CHECK]),
    Workload(
        "matrix.xlsx", 40_000, "cells", lambda n: tables.as_workbook("Unit", tables.matrix(n)), ["lint @", *CHECK]
    ),
    Workload("guards.md", 40_000, "cells", tables.guarded_matrix, [*DESIGN, "tests @ -o tests.xlsx", REPLAY[-1]]),
    Workload("list.md", 40_000, "rows", tables.transition_list, DESIGN),
    Workload("machines.md", 1_000, "machines", tables.ring_of_machines, DESIGN),
    Workload("properties.md", 3_000, "properties", tables.many_properties, ["lint @", *CHECK]),
    Workload("rules.md", 4_000, "rules", tables.decision_table, MODEL),
    Workload("unit.md", 40_000, "cells", tables.table_and_code, ["conform @ --code src --report run.html"]),
    Workload("trace.md", 100_000, "steps", lambda n: tables.counter(n, [f"always count < {n}"]), [*REPLAY, *STEP]),
    Workload("statements.pml", 50_000, "lines", texts.promela_statements, [*MODEL, REPLAY[-1]]),
    Workload("inlines.pml", 50_000, "lines", texts.promela_inlines, MODEL),
    Workload("options.pml", 50_000, "lines", texts.promela_options, MODEL),
    Workload("labels.pml", 50_000, "lines", texts.promela_labels, [*MODEL, "export @ --to hoa"]),
    Workload("proctypes.pml", 50_000, "lines", texts.promela_proctypes, MODEL),
    Workload("trace.pml", 100_000, "steps", texts.promela_trace, [*REPLAY, *STEP]),
    Workload("definitions.csp", 50_000, "lines", texts.csp_definitions, MODEL),
    Workload("choice.csp", 50_000, "lines", texts.csp_choice, MODEL),
    Workload("declarations.csp", 50_000, "lines", texts.csp_declarations, MODEL),
    Workload("clauses.csp", 50_000, "lines", texts.csp_clauses, MODEL),
    Workload("assertions.csp", 50_000, "lines", texts.csp_assertions, MODEL),
    Workload("trace.csp", 100_000, "steps", texts.csp_trace, [*REPLAY, *STEP]),
    Workload("functions.vdmpp", 50_000, "lines", texts.vdm_functions, VDM),
    Workload("statements.vdmpp", 50_000, "lines", texts.vdm_statements, VDM),
    Workload("classes.vdmpp", 50_000, "lines", texts.vdm_classes, VDM),
    Workload("variables.vdmpp", 50_000, "lines", texts.vdm_variables, VDM),
    Workload("trace.vdmpp", 100_000, "steps", texts.vdm_trace, [f"{command} {GO}" for command in REPLAY]),
    Workload("events.eventb", 50_000, "lines", texts.eventb_events, MACHINE),
    Workload("variables.eventb", 20_000, "lines", texts.eventb_variables, MACHINE),
    Workload("constants.eventb", 10_000, "lines", texts.eventb_constants, MACHINE),
    Workload("proof-events.eventb", 2_000, "lines", texts.eventb_events, PROOF),
    Workload("proof-variables.eventb", 2_000, "lines", texts.eventb_variables, PROOF),
    Workload("trace.eventb", 100_000, "steps", texts.eventb_trace, REPLAY),
    Workload("classes.jar", 2_000, "classes", lambda n: jar(texts.java_classes(n)), ["lint @", *REPLAY, "run @"]),
    Workload("trace/Main.java", 100_000, "steps", texts.java_trace, REPLAY),
]


def write_input(workload: Workload, size: int, root: Path) -> Path:
    folder = root / f"{workload.file.replace('/', '-')}-{size}"
    if not (folder / workload.file).exists():
        made = workload.make(size)
        for name, content in (made if isinstance(made, dict) else {workload.file: made}).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def run(command: str, file: str, folder: Path, options: argparse.Namespace) -> Measurement:
    line, _, typed = command.partition(" < ")
    words = [file if word == "@" else word.replace("·", " ") for word in line.split()]
    limits = ["prlimit", f"--cpu={options.cpu_limit}", "--core=0"]
    return run_measured([*limits, str(options.program.resolve()), *words, "--memory", "4G"], folder, typed + "\n")


def time_command(workload: Workload, command: str, root: Path, options: argparse.Namespace) -> None:
    runs: list[Measurement] = []
    cells = ["", "", ""]
    for place, share in enumerate((100, 10, 1)):
        runs.append(run(command, workload.file, write_input(workload, workload.largest // share, root), options))
        ending = {0: "", 1: "", 2: " (refused)", 3: " (inconclusive)"}.get(runs[-1].status, " (stopped)")
        cells[place] = f"{runs[-1].cpu_seconds:.2f} s, {runs[-1].mebibytes:.0f} MiB{ending}"
        if runs[-1].cpu_seconds > options.cpu_limit / 5:
            break
    growth = f"{runs[-1].cpu_seconds / runs[-2].cpu_seconds:.1f}x" if len(runs) > 1 else ""
    title = command.replace(" @", "").replace("·", " ")
    print_row(f"{workload.file}, {workload.largest:,} {workload.unit}", f"`{title}`", *cells, growth)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench scale", description=__doc__)
    parser.add_argument("--only", metavar="REGEX", default="", help="of a file's name, a space and a command")
    parser.add_argument("--cpu-limit", type=int, default=20, help="seconds; a size is skipped if it is likely to pass")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for the inputs, to profile with or to use again")
    parser.add_argument("--program", type=Path, default=HANREI, help="another build of hanrei")
    options = parser.parse_args()
    print_row("input, at its largest", "command", "a hundredth", "a tenth", "the largest", "last growth")
    print_row("---", "---", *["---:"] * 4)
    with tempfile.TemporaryDirectory() as temporary:
        for workload in WORKLOADS:
            for command in workload.commands:
                if re.search(options.only, f"{workload.file} {command}"):
                    time_command(workload, command, (options.keep or Path(temporary)).resolve(), options)


if __name__ == "__main__":
    main()
