"""Generators of table designs for benchmarks. Each design holds, so every search is complete."""

import random
from collections.abc import Callable, Sequence


def table(name: str, rows: Sequence[Sequence[object]]) -> str:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in rows]
    lines.insert(1, "|" + " --- |" * len(rows[0]))
    return f"## {name}\n\n" + "\n".join(lines) + "\n\n"


def lifts(count: int, floors: int) -> str:
    """Lifts that answer shared call buttons: arrays and instances, and no queues."""
    return (
        table("Machines", [["machine", "count"], ["Lift", count]])
        + table("Variables", [["name", "type"], ["at", f"0..{floors - 1}[{count}]"], ["called", f"bool[{floors}]"]])
        + table("Hall", [["event \\ state", "Lit"], [f"press(floor: 0..{floors - 1})", "called[floor] = true"]])
        + table(
            "Lift",
            [
                ["event \\ state", "Up", "Down", "Open"],
                [
                    "move",
                    f"[at[self] < {floors - 1}] at[self] += 1<br>[else] -> Down",
                    "[at[self] > 0] at[self] -= 1<br>[else] -> Up",
                    "/",
                ],
                ["stop", "[called[at[self]]] -> Open", "[called[at[self]]] -> Open", "/"],
                ["close", "/", "/", "called[at[self]] = false -> Up"],
            ],
        )
    )


def lock_service(clients: int) -> str:
    """Clients that queue for one lock: a long queue of events with a parameter, which are deferred."""
    who = f"who: 0..{clients - 1}"
    return (
        table("Machines", [["machine", "count", "queue"], ["Client", clients, 1], ["Lock", "", clients + 1]])
        + table("Variables", [["name", "type"], ["holders", "0..2"], ["owner", f"0..{clients - 1}"]])
        + table("Properties", [["name", "property"], ["exclusive", "always holders <= 1"]])
        + table(
            "Client",
            [
                ["event \\ state", "Idle", "Asking", "Holding", "Tired"],
                ["want", "send Lock.acquire(self) -> Asking", "/", "/", "/"],
                ["granted", "×", "holders += 1 -> Holding", "×", "×"],
                ["finish", "/", "/", "holders -= 1; send Lock.release -> Tired", "/"],
                ["rest", "/", "/", "/", "-> Idle"],
            ],
        )
        + table(
            "Lock",
            [
                ["event \\ state", "Free", "Taken"],
                [f"acquire({who})", "owner = who; send Client[who].granted -> Taken", "defer"],
                ["release", "×", "-> Free"],
            ],
        )
    )


def relay(stages: int) -> str:
    """A chain of relays over links that may lose a frame: many short queues."""
    text = table("Environment", [["name", "values"], ["link", "up, down"]])
    for stage in range(stages):
        hand_on = f"send Relay{stage + 1}.frame" if stage + 1 < stages else "deliver"
        text += table(
            f"Relay{stage}",
            [
                ["event \\ state", "Empty", "Loaded"],
                ["frame", "-> Loaded", "/"],
                ["timer", "/", f"[link == up] {hand_on} -> Empty<br>[else] -> Empty"],
            ],
        )
    return text


def controller(modulus: int, sensors_as_tables: bool) -> str:
    """One large seeded table over three counters, which reads two sensors."""
    chance = random.Random(7)
    states = [f"Mode{number}" for number in range(12)]

    def reaction() -> str:
        counter, other = chance.sample("pqr", 2)
        step = chance.choice(["1", "2", other, "pressure", "valve"])
        return f"{counter} = ({counter} + {step}) % {modulus} -> {chance.choice(states)}"

    def cell() -> str:
        guard = chance.choice(["p < q", "r % 2 == 0", "pressure > 1", "valve == 1 and q > r"])
        return f"[{guard}] {reaction()}<br>[else] {reaction()}"

    rows = [["event \\ state", *states]] + [[f"signal{number}", *(cell() for _ in states)] for number in range(10)]
    variables = [["name", "type"]] + [[counter, f"0..{modulus - 1}"] for counter in "pqr"]
    sensors = {"pressure": 3, "valve": 1}
    ranges = [[name, f"0..{top}"] for name, top in sensors.items()]
    text = table("Controller", rows)
    if not sensors_as_tables:
        return text + table("Variables", variables) + table("Environment", [["name", "values"], *ranges])
    for name, top in sensors.items():
        moves = [["up", f"[{name} < {top}] {name} += 1"], ["down", f"[{name} > 0] {name} -= 1"]]
        text += table(f"{name}_sensor", [["event \\ state", "On"], *moves])
    roles = [["machine", "role"]] + [[f"{name}_sensor", "environment"] for name in sensors]
    return text + table("Variables", variables + ranges) + table("Machines", roles)


DESIGNS: dict[str, Callable[[], str]] = {
    "lifts": lambda: lifts(3, 8),
    "lock-service": lambda: lock_service(8),
    "relay": lambda: relay(9),
    "controller": lambda: controller(48, False),
    "controller-sensors": lambda: controller(36, True),
}
