"""What is timed: the generated models, or those that a cases.jsonl lists."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from designs import DESIGNS
from measuring import HANREI, check, measure
from models import MODELS
from scripts import SCRIPTS

SAFETY = "-DSAFETY -DNOCLAIM"


@dataclass
class Case:
    name: str
    model: Path
    promela: Path
    options: list[str] = field(default_factory=list)
    spin_flags: str = ""
    gcc_flags: str = f"{SAFETY} -DBFS"
    pan_flags: str = ""
    states: int | None = None  # that SPIN must find


def design_case(name: str, folder: Path) -> Case:
    design, twin = folder / f"{name}.md", folder / f"{name}.pml"
    design.write_text(DESIGNS[name](), encoding="utf-8")
    measure([str(HANREI), "export", "--to", "promela", "--no-reduction", str(design), "-o", str(twin)], folder)
    states: int = json.loads(check(design, ["--no-reduction"], folder).output)["states"]
    return Case(name, design, twin, spin_flags="-o2", pan_flags=f"-w{states.bit_length() + 1}", states=states)


def promela_case(name: str, folder: Path) -> Case:
    model = MODELS[name]
    file = folder / f"{name}.pml"
    file.write_text(model.text, encoding="utf-8")
    if model.formula is None:
        return Case(name, file, file, ["--property", "safety"], gcc_flags=SAFETY, pan_flags=model.pan_flags)
    options = ["--property", model.formula, *(["--fair"] if model.fair else [])]
    pan_flags = f"-a -N {model.formula} {model.pan_flags}" + (" -f" if model.fair else "")
    return Case(name, file, file, options, gcc_flags="-DNFAIR=3" if model.fair else "", pan_flags=pan_flags)


def script_case(name: str, folder: Path) -> Case:
    script, twin = folder / f"{name}.csp", folder / f"{name}.pml"
    script.write_text(SCRIPTS[name].text, encoding="utf-8")
    twin.write_text(SCRIPTS[name].twin, encoding="utf-8")
    states: int = json.loads(check(script, ["--no-reduction"], folder).output)["states"]
    return Case(name, script, twin, pan_flags=f"-w{states.bit_length() + 1}", states=states)


def listed_rows(manifest: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in manifest.read_text(encoding="utf-8").splitlines() if line.strip()]


def listed_case(row: dict[str, Any], folder: Path) -> Case:
    model = folder / row["args"][1]
    name = row["id"].removesuffix(":bench").split("/")[-1]
    if "twin" in row:
        gcc_flags = f"{SAFETY} {row.get('spin_cc', '-DBFS')}"
        return Case(name, model, folder / row["twin"], [], "", gcc_flags, row["spin_flags"], row.get("plain_states"))
    return Case(name, model, model, row["args"][2:], gcc_flags=SAFETY, pan_flags=row["spin_flags"])


def listed_cases(manifest: Path) -> list[Case]:
    timed = [row for row in listed_rows(manifest) if "spin_flags" in row and not row["id"].endswith(".states")]
    return [listed_case(row, manifest.resolve().parent) for row in timed]
