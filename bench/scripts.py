"""CSPm scripts for the benchmark, each with a Promela twin that has the same states."""

from dataclasses import dataclass


@dataclass
class Script:
    text: str
    twin: str


def twin(declarations: str, steps: list[tuple[str, str]]) -> str:
    """One process, with an indivisible step for each guard and effect."""
    options = "".join(f"  :: d_step {{ {guard} -> {effect} }}\n" for guard, effect in steps)
    return f"{declarations}\nactive proctype all() {{\n  do\n{options}  od\n}}\n"


def butler(seats: int) -> Script:
    """Deadlock freedom: philosophers, of whom a butler lets all but one sit down."""
    text = f"""
N = {seats}
Seat = {{0..N-1}}
channel sit, rise : Seat
channel take, drop : Seat.Seat
right(i) = (i + 1) % N
GUEST(i) = sit.i -> take.i.i -> take.i.right(i) -> drop.i.i -> drop.i.right(i) -> rise.i -> GUEST(i)
FORK(f) = take?i:{{f, (f + N - 1) % N}}!f -> drop.i.f -> FORK(f)
BUTLER(n) = n < N - 1 & sit?_ -> BUTLER(n + 1) [] n > 0 & rise?_ -> BUTLER(n - 1)
assert (||| i : Seat @ GUEST(i)) [| Events |] (BUTLER(0) ||| (||| f : Seat @ FORK(f))) :[deadlock free [F]]
"""
    steps = []
    for i in range(seats):
        left, right = f"used[{i}]", f"used[{(i + 1) % seats}]"
        stages = [
            (f"seated < {seats - 1}", "seated++"),
            (f"!{left}", f"{left} = 1"),
            (f"!{right}", f"{right} = 1"),
            ("true", f"{left} = 0"),
            ("true", f"{right} = 0"),
            ("true", "seated--"),
        ]
        for at, (guard, effect) in enumerate(stages):
            steps.append((f"stage[{i}] == {at} && {guard}", f"{effect}; stage[{i}] = {(at + 1) % len(stages)}"))
    return Script(text, twin(f"byte stage[{seats}], seated; bit used[{seats}]", steps))


def pipeline(cells: int, values: int) -> Script:
    """Failures-divergences refinement of a large specification. The twin checks only the traces."""
    text = f"""
channel put, get : {{1..{values}}}
CELL = put?x -> get!x -> CELL
QUEUE(held) = #held < {cells} & put?x -> QUEUE(held ^ <x>) [] held != <> & get!head(held) -> QUEUE(tail(held))
assert QUEUE(<>) [FD= [get <-> put] i : <1..{cells}> @ CELL
"""
    last = f"cell[{cells - 1}]"
    shift = "; ".join(f"held[{i}] = held[{i + 1}]" for i in range(cells - 1))
    steps = [("!cell[0]", f"cell[0] = {x}; held[count] = {x}; count++") for x in range(1, values + 1)]
    steps += [(f"cell[{i}] && !cell[{i + 1}]", f"cell[{i + 1}] = cell[{i}]; cell[{i}] = 0") for i in range(cells - 1)]
    steps.append((last, f"assert({last} == held[0]); {last} = 0; {shift}; held[{cells - 1}] = 0; count--"))
    return Script(text, twin(f"byte cell[{cells}], held[{cells}], count", steps))


def sliding_tiles(width: int, height: int) -> Script:
    """Traces refinement: no sliding exchanges two tiles."""
    size = width * height
    text = f"""
Square = {{0..{size - 1}}}
Tile = {{1..{size - 1}}}
channel slide : Square.Square.Tile
channel solved
W = {width}
near(s) = {{t | t <- Square, t - s == W or s - t == W or (t - s) * (t - s) == 1 and t / W == s / W}}
SQUARE(s, x) = x == s & solved -> STOP
            [] if x == 0 then slide?t:near(s)!s?y -> SQUARE(s, y) else slide!s?t:near(s)!x -> SQUARE(s, 0)
Own(s) = {{| slide.s.t, slide.t.s, solved | t <- near(s) |}}
assert STOP [T= (|| s : Square @ [Own(s)] SQUARE(s, if s == 1 or s == 2 then 3 - s else s)) \\ {{| slide |}}
"""
    start = ", ".join(str(3 - s if s in (1, 2) else s) for s in range(size))
    steps = [
        (f"!tile[{t}]", f"tile[{t}] = tile[{s}]; tile[{s}] = 0")
        for s in range(size)
        for t in range(size)
        if abs(s // width - t // width) + abs(s % width - t % width) == 1
    ]
    steps.append((" && ".join(f"tile[{s}] == {s}" for s in range(size)), "assert(false)"))
    return Script(text, twin(f"byte tile[{size}] = {{ {start} }}", steps))


SCRIPTS = {"butler": butler(9), "pipeline": pipeline(11, 3), "tiles": sliding_tiles(5, 2)}
