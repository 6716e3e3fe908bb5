"""Draws docs/benchmarks.svg from the tables of docs/benchmarks.md: a dot for each model, on logarithmic scales."""

import math
import re
import statistics
from dataclasses import dataclass
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
TOP, ROW, WIDTH = 46, 34, 760
INK, FAINT, DOT, AIM = "#1f2328", "#d8dee4", "#0969da", "#bc4c00"


@dataclass
class Series:
    title: str
    section: str
    aim: int
    # Columns of the section's tables.
    speed: int
    peer_memory: int
    memory: int


SERIES = [
    Series("Tables, beside SPIN", "Tables", 8, 4, 6, 7),
    Series("Promela, beside SPIN", "Promela", 8, 4, 6, 7),
    Series("CSPm, beside SPIN", "CSPm", 8, 4, 6, 7),
    Series("Java sources, beside JPF", "Java", 10, 4, 6, 7),
    Series("Java classes, beside JPF", "Java", 10, 5, 6, 8),
    Series("VDM, beside VDMJ", "VDM", 20, 2, 3, 4),
]


@dataclass
class Panel:
    title: str
    left: int
    width: int
    least: float
    most: float
    unit: str

    def x(self, value: float) -> float:
        return round(self.left + self.width * math.log(value / self.least) / math.log(self.most / self.least), 1)


SPEED = Panel("Times as fast", 180, 340, 1, 3000, "x")
MEMORY = Panel("Share of its memory", 570, 170, 1, 100, "%")


def number(pattern: str, cell: str) -> float:
    return float(re.findall(pattern, cell)[0].replace(",", ""))


def figures(page: str, series: Series) -> tuple[list[float], list[float]]:
    section = page.split(f"\n## {series.section}\n")[1].split("\n## ")[0]
    rows = [line.strip("| ").split(" | ") for line in section.splitlines() if line.startswith("|") and "MiB" in line]
    speeds = [number(r"\(([\d,]+)x\)", row[series.speed]) for row in rows]
    sizes = [[number(r"[\d,]+", row[column]) for column in (series.memory, series.peer_memory)] for row in rows]
    return speeds, [100 * ours / theirs for ours, theirs in sizes]


def text(x: float, y: float, words: str, more: str = 'text-anchor="middle"') -> str:
    return f'<text x="{x}" y="{y}" {more}>{words}</text>'


def upright(x: float, top: float, bottom: float, colour: str, width: int = 1) -> str:
    return f'<path d="M{x} {top}V{bottom}" stroke="{colour}" stroke-width="{width}"/>'


def dot(x: float, y: float) -> str:
    return f'<circle cx="{x}" cy="{y}" r="4" fill="{DOT}" opacity=".45"/>'


def axis(panel: Panel, bottom: int) -> list[str]:
    shapes = [text(panel.left, 20, panel.title, 'font-weight="bold"')]
    for tick in (10**power for power in range(int(math.log10(panel.most)) + 1)):
        shapes += [upright(panel.x(tick), 28, bottom, FAINT), text(panel.x(tick), bottom + 15, f"{tick:,}{panel.unit}")]
    return shapes


def row(panel: Panel, values: list[float], y: int) -> list[str]:
    mean = statistics.geometric_mean(values)
    label = text(panel.x(mean), y - 9, f"{mean:.0f}{panel.unit}", 'text-anchor="middle" font-weight="bold"')
    return [*(dot(panel.x(value), y) for value in values), upright(panel.x(mean), y - 6, y + 6, INK, 2), label]


def chart(page: str) -> str:
    bottom = TOP + ROW * len(SERIES) - 12
    shapes = [*axis(SPEED, bottom), *axis(MEMORY, bottom)]
    for place, series in enumerate(SERIES):
        y = TOP + 6 + ROW * place
        speeds, shares = figures(page, series)
        shapes += [text(12, y + 4, series.title, ""), upright(SPEED.x(series.aim), y - 6, y + 6, AIM, 2)]
        shapes += row(SPEED, speeds, y) + row(MEMORY, shares, y)
    y = bottom + 38
    shapes += [dot(184, y), text(194, y + 4, "one model", "")]
    shapes += [upright(290, y - 6, y + 6, INK, 2), text(298, y + 4, "geometric mean", "")]
    shapes += [upright(420, y - 6, y + 6, AIM, 2), text(428, y + 4, "the aim", "")]
    frame = f'viewBox="0 0 {WIDTH} {y + 16}" width="{WIDTH}" font-family="sans-serif" font-size="12" fill="{INK}"'
    paper = '<rect width="100%" height="100%" fill="#fff"/>'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', paper, *shapes, "</svg>\n"])


if __name__ == "__main__":
    (DOCS / "benchmarks.svg").write_text(chart((DOCS / "benchmarks.md").read_text(encoding="utf-8")), encoding="utf-8")
