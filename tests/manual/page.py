"""Reads what a page of the manual asks its reader to do. docs/contributing.md gives the form."""

import re
from dataclasses import dataclass, field

FENCE = re.compile(r"^( *)```(.*)\n((?:.*\n)*?)\1```$", re.MULTILINE)
STATUS = re.compile(r"\s#.*(?:exit|終了コード) (\d+)$")
GAP = "..."


@dataclass
class Command:
    line: int
    text: str
    output: list[str] = field(default_factory=list)

    @property
    def status(self) -> int:
        stated = STATUS.search(self.text)
        return int(stated[1]) if stated else 0


@dataclass
class File:
    name: str
    text: str


class BadPage(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(f"{line}: {message}")


def commands_in(lines: list[str], first_line: int, prompt: str) -> list[Command]:
    commands: list[Command] = []
    for number, line in enumerate(lines, first_line):
        if commands and commands[-1].text.endswith("\\"):
            commands[-1].text += "\n" + line
        elif not line.strip():
            continue
        elif line.startswith(prompt):
            commands.append(Command(number, line.removeprefix(prompt)))
        elif commands:
            commands[-1].output.append(line)
        else:
            raise BadPage(number, "this output follows no command")
    return commands


def steps_of(page: str) -> list[Command | File]:
    steps: list[Command | File] = []
    for block in FENCE.finditer(page):
        line = page.count("\n", 0, block.start()) + 1
        language, _, attribute = block[2].strip().partition(" ")
        lines = [text.removeprefix(block[1]) for text in block[3].splitlines()]
        if attribute.startswith("file="):
            steps.append(File(attribute.removeprefix("file="), "".join(text + "\n" for text in lines)))
        elif language in ("sh", "console"):
            steps += commands_in(lines, line + 1, "$ " if language == "console" else "")
        elif language in ("", "bash", "shell") or any(re.match(r"\$ |(build/)?hanrei ", text) for text in lines):
            raise BadPage(line, "mark the block as sh or console if it has commands, and otherwise as text")
    return steps


def prose_of(page: str) -> str:
    """Without the blocks, but with every line where it was."""
    return FENCE.sub(lambda block: "\n" * block[0].count("\n"), page)


def shows(shown: list[str], printed: str) -> bool:
    def tidy(lines: list[str]) -> list[str]:
        return [" ".join(line.split()) for line in lines if line.strip()]

    def pattern(line: str) -> str:
        return r"(?:.*\n)*?" if line == GAP else ".*".join(map(re.escape, line.split(GAP))) + "\n"

    whole = "".join(line + "\n" for line in tidy(printed.splitlines()))
    return re.fullmatch("".join(map(pattern, tidy(shown))), whole) is not None
