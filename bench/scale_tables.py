"""Table designs of any size for `scale.py`. The states grow no faster than the text."""

import csv
import io
import math
import random
import zipfile
from xml.sax.saxutils import escape

from designs import table

Grid = list[list[str]]
OFFICE = "http://schemas.openxmlformats.org"
RELATIONS = f"{OFFICE}/officeDocument/2006/relationships"


def matrix(cells: int) -> Grid:
    """Every cell is a move to some state, or ignored."""
    side, chance = round(math.sqrt(cells)), random.Random(cells)

    def cell(state: int, event: int) -> str:
        return f"-> Mode{chance.randrange(side) if event else (state + 1) % side}" if event % 5 < 4 else "/"

    header = ["event \\ state", *(f"Mode{state}" for state in range(side))]
    return [header] + [[f"signal{event}", *(cell(state, event) for state in range(side))] for event in range(side)]


def as_csv(grid: Grid) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(grid)
    return text.getvalue()


def as_workbook(name: str, grid: Grid) -> bytes:
    def relation(kind: str, target: str) -> str:
        link = f'<Relationship Id="one" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        return f'<Relationships xmlns="{OFFICE}/package/2006/relationships">{link}</Relationships>'

    def row(cells: list[str]) -> str:
        return "<row>" + "".join(f'<c t="inlineStr"><is><t>{escape(cell)}</t></is></c>' for cell in cells) + "</row>"

    spaces = f'xmlns="{OFFICE}/spreadsheetml/2006/main" xmlns:r="{RELATIONS}"'
    sheets = f'<sheets><sheet name="{name}" sheetId="1" r:id="one"/></sheets>'
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("_rels/.rels", relation("officeDocument", "xl/workbook.xml"))
        book.writestr("xl/workbook.xml", f"<workbook {spaces}>{sheets}</workbook>")
        book.writestr("xl/_rels/workbook.xml.rels", relation("worksheet", "sheet.xml"))
        book.writestr(
            "xl/sheet.xml", f"<worksheet {spaces}><sheetData>{''.join(map(row, grid))}</sheetData></worksheet>"
        )
    return data.getvalue()


def guarded_matrix(cells: int) -> str:
    """The matrix with a guard and an action in each cell, and one property that fails."""
    grid = matrix(cells)
    for row in grid[1:]:
        row[1:] = [cell if cell == "/" else f"[load < 3] load += 1 {cell}<br>[else] load = 0" for cell in row[1:]]
    properties = [["name", "property"], ["light", f"never load == 3 and Unit == {grid[0][-1]}"]]
    variables = [["name", "type"], ["load", "0..3"]]
    return table("Unit", grid) + table("Variables", variables) + table("Properties", properties)


def transition_list(rows: int) -> str:
    """One machine with a state for every four rows."""
    states, chance = rows // 4, random.Random(rows)
    moves = [
        [f"Mode{state}", f"signal{event}", f"Mode{chance.randrange(states) if event else (state + 1) % states}"]
        for state in range(states)
        for event in range(4)
    ]
    return table("Unit", [["State", "Event", "Next state"], *moves])


def ring_of_machines(count: int) -> str:
    """One token goes round, and each machine has a variable."""
    text = table("Variables", [["name", "type"], *([f"busy{number}", "bool"] for number in range(count))])
    text += table("Starter", [["event \\ state", "Fresh", "Spent"], ["start", "send Node0.token -> Spent", "/"]])
    for number in range(count):
        take = ["token", f"busy{number} = true -> Working", "×"]
        give = ["finish", "/", f"[busy{number}] busy{number} = false; send Node{(number + 1) % count}.token -> Idle"]
        text += table(f"Node{number}", [["event \\ state", "Idle", "Working"], take, give])
    return text


def counter(top: int, properties: list[str]) -> str:
    return (
        table("Clock", [["event \\ state", "Running"], ["tick", f"[count < {top}] count += 1<br>[else] count = 0"]])
        + table("Variables", [["name", "type"], ["count", f"0..{top}"]])
        + table("Properties", [["name", "property"], *([f"p{at}", text] for at, text in enumerate(properties))])
    )


def many_properties(count: int) -> str:
    forms = ["always count < {} + 10", "never count == {} + 10", "reachable count == {} % 5"]
    return counter(9, [forms[number % 3].format(number) for number in range(count)])


def decision_table(rules: int) -> str:
    """The leaves of a random tree over twenty flags: no gap and no contradiction."""
    chance = random.Random(rules)
    leaves: list[dict[int, str]] = [{}]
    while len(leaves) < rules:
        leaf = leaves.pop(0)
        flag = chance.choice([flag for flag in range(20) if flag not in leaf][:3])
        leaves += [{**leaf, flag: "Y"}, {**leaf, flag: "N"}]
    conditions = [["Condition", f"flag{flag}", *(leaf.get(flag, "-") for leaf in leaves)] for flag in range(20)]
    asked = [row for row in conditions if "Y" in row]
    action, result = ["Action", "decide", *"X" * rules], ["Result", "fee", *(str(rule % 7) for rule in range(rules))]
    return (
        table("Rules", [["", "", *range(1, rules + 1)], *asked, action, result])
        + table("Variables", [["name", "type"], ["fee", "0..6"]])
        + table("Environment", [["name", "values"], *([row[1], "bool"] for row in asked)])
    )


def buttons(name: str, count: int, arms: str = "") -> str:
    """The first of the buttons to be heard has them all switched off."""
    names = [f"{name}Button{number}" for number in range(count)]
    text = ""
    for button in names:
        dim = f"send {name}.dimmed -> Dark"
        rows = [["light", "-> Lit", "×", "×"], ["dim", "×", dim, dim]]
        rows.append(["press", "/", f"send {name}.from{button} -> Pressed", "/"])
        text += table(button, [["event \\ state", "Dark", "Lit", "Pressed"], *rows])
    light, dim = ("; ".join(f"send {button}.{event}" for button in names) for event in ("light", "dim"))
    dimmed = f"[dark == {count - 1}] dark = 0{arms} -> Resting<br>[else] dark += 1"
    rows = [["ready", f"{light} -> Open", "/", "/"], ["dimmed", "×", "×", dimmed]]
    rows += [[f"from{button}", "×", f"{dim} -> Busy", "/"] for button in names]
    return (
        text
        + table(name, [["event \\ state", "Resting", "Open", "Busy"], *rows])
        + table("Machines", [["machine", "queue"], [name, count + 1]])
        + table("Variables", [["name", "type"], ["dark", f"0..{count}"]])
    )


def table_and_code(cells: int) -> dict[str, str | bytes]:
    """The matrix, and a Java class that does the same."""
    header, *rows = matrix(cells)
    methods = ""
    for event, *moves in rows:
        cases = "".join(
            f"      case {state}: state = State.{move[3:]}; break;\n"
            for state, move in zip(header[1:], moves)
            if move != "/"
        )
        methods += f"  public void {event}() {{\n    switch (state) {{\n{cases}      default: break;\n    }}\n  }}\n"
    source = f"public class Unit {{\n  enum State {{ {', '.join(header[1:])} }}\n  State state = State.Mode0;\n"
    actions = [["action", "method"], *([row[0], f"Unit.{row[0]}"] for row in rows)]
    binding = table("Machines", [["machine", "observed as"], ["Unit", "Unit.state"]]) + table("Actions", actions)
    return {"unit.md": table("Unit", [header, *rows]) + binding, "src/Unit.java": f"{source}{methods}}}\n"}
