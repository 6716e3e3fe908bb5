"""Follows pages of the manual as a reader would, and says where they are not true.

usage: run_page.py PROGRAM PAGE...
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from page import BadPage, Command, File, prose_of, shows, steps_of

ROOT = Path(__file__).resolve().parents[2]


def excuses() -> list[str]:
    """The beginnings of the commands that no test can run."""
    rows = Path(__file__).with_name("not_run.tsv").read_text("utf-8").splitlines()[1:]
    return [row.split("\t")[0] for row in rows]


def script_for(steps: list[Command | File], records: Path) -> str:
    lines = ["set -o pipefail"]
    for index, step in enumerate(steps):
        record = shlex.quote(str(records / str(index)))
        if isinstance(step, File):
            (records / str(index)).write_text(step.text, "utf-8")
            lines.append(f"install -D -m 644 {record} {shlex.quote(step.name)}")
        else:
            lines.append(f"{{ {step.text}\n}} >{record} 2>&1; echo $? >{record}.status")
    return "\n".join(lines) + "\n"


def false_commands(program: Path, page: str) -> Iterator[str]:
    excused = tuple(excuses())
    steps = [step for step in steps_of(page) if isinstance(step, File) or not step.text.startswith(excused)]
    with tempfile.TemporaryDirectory() as scratch:
        records, folder = Path(scratch), Path(scratch, "reader")
        shutil.copytree(ROOT / "examples", folder / "examples")
        (folder / "build").mkdir()
        (folder / "build/hanrei").symlink_to(program)
        (records / "script").write_text(script_for(steps, records), "utf-8")
        variables = {"PATH": f"{folder / 'build'}:{os.environ['PATH']}", "XDG_CACHE_HOME": scratch, "LC_ALL": "C.UTF-8"}
        subprocess.run(["bash", records / "script"], cwd=folder, env=os.environ | variables, stdin=subprocess.DEVNULL)
        for index, step in enumerate(steps):
            if isinstance(step, File):
                continue
            if not (records / f"{index}.status").exists():
                yield f"{step.line}: the shell ended at: {step.text}"
                return
            status = int((records / f"{index}.status").read_text())
            printed = (records / str(index)).read_text("utf-8")
            if status != step.status:
                yield f"{step.line}: exit {status}, not {step.status}, from: {step.text}\n{printed}"
            elif step.output and not shows(step.output, printed):
                yield f"{step.line}: other output than is shown, from: {step.text}\n{printed}"


@cache
def words_of_help(program: Path, *command: str) -> set[str]:
    text = subprocess.run([program, *command, "--help"], capture_output=True, encoding="utf-8").stdout
    return set(re.findall(r"[\w-]+", text))


def false_mentions(program: Path, page: str) -> Iterator[str]:
    """A command within a sentence is a pattern, so only its name and its options can be tried."""
    prose = prose_of(page)
    for mention in re.finditer(r"`hanrei ([a-z]+)([^`]*)`", prose):
        line = prose.count("\n", 0, mention.start()) + 1
        if mention[1] not in words_of_help(program):
            yield f"{line}: there is no command '{mention[1]}'"
            continue
        for option in re.findall(r"(?<=[\s\[])--?[a-zA-Z][\w-]*", re.split(r" \\?\| | -- ", mention[2])[0]):
            if option not in words_of_help(program, mention[1]):
                yield f"{line}: '{mention[1]}' has no option {option}"


def faults_of(program: Path, page: str) -> list[str]:
    try:
        return [*false_commands(program, page), *false_mentions(program, page)]
    except BadPage as fault:
        return [str(fault)]


def main(program: str, *pages: str) -> int:
    faults = [
        f"{page}:{fault}"
        for page in pages
        for fault in faults_of(Path(program).resolve(), Path(page).read_text("utf-8"))
    ]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
