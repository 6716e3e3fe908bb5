"""Specifications and programs of any size for `scale.py`. The argument is about the number of lines, unless it says
otherwise, and the states grow no faster than the text."""

from collections.abc import Callable


def each(count: int, text: Callable[[int], str], between: str = "") -> str:
    return between.join(text(number) for number in range(count))


def promela_statements(lines: int) -> str:
    forms = ["  x = (x + {}) % 7;\n", "  if :: x > {} % 7 -> y = x :: else -> y = 0 fi;\n", "  assert(y < 7 + {});\n"]
    body = each(lines, lambda n: forms[n % 3].format(n))
    return f"byte x, y;\nactive proctype main() {{\n{body}  assert(x == 9)\n}}\n"


def promela_inlines(lines: int) -> str:
    def inline(n: int) -> str:
        return f"#define STEP{n} {n % 5}\nbyte v{n};\ninline work{n}(a) {{\n  v{n} = a + STEP{n}; a = v{n} % 7\n}}\n"

    count = lines // 6
    calls = each(count, lambda n: f"  work{n}(x);\n")
    return f"{each(count, inline)}active proctype main() {{\n  byte x;\n{calls}  assert(x < 7)\n}}\n"


def promela_options(lines: int) -> str:
    options = each(lines, lambda n: f"  :: mode == {n % 100} && load == {n // 100} -> mode = {(n + 1) % 100}\n")
    return f"byte mode; short load;\nactive proctype main() {{\n  do\n{options}  od\n}}\n"


def promela_labels(lines: int) -> str:
    def state(n: int) -> str:
        jumps = f"  :: up -> up = 0; goto s{(n + 1) % count}\n  :: up = 1; goto s{(n * 7 + 3) % count}\n"
        return f"s{n}:\n  if\n{jumps}  fi;\n"

    count = lines // 5
    return f"bit up;\nactive proctype main() {{\n{each(count, state)}}}\nltl again {{ [] <> up }}\n"


def promela_proctypes(lines: int) -> str:
    def proctype(n: int) -> str:
        work = each(lines // count, lambda step: f"     x = (x + {step}) % 7;\n")
        head = f"active proctype node{n}() {{\n  byte x;\nend:\n  do\n  :: link[{n}]?x;\n"
        return f"{head}{work}     assert(x < 7); link[{(n + 1) % count}]!0\n  od\n}}\n"

    count = max(2, lines // 250)
    return f"chan link[{count}] = [1] of {{ byte }};\n{each(count, proctype)}init {{ link[0]!0 }}\n"


def promela_trace(steps: int) -> str:
    loop = f"do\n  :: count < {steps // 2} -> count++\n  :: else -> break\n  od"
    return f"int count;\nactive proctype main() {{\n  {loop};\n  assert(count == 0)\n}}\n"


def csp_definitions(lines: int) -> str:
    states = each(lines, lambda n: f"S{n} = next -> S{(n + 1) % lines} [] jump -> S{(n * 7 + 3) % lines}\n")
    return f"channel next, jump\n{states}assert S0 :[deadlock free]\nassert RUN({{next, jump}}) [FD= S0\n"


def csp_choice(lines: int) -> str:
    """As wide as the limit on nesting allows, a line for each event."""
    width = lines // 10
    choices = each(10, lambda p: f"P{p} = " + each(width, lambda n: f"key.{n} -> P{(p + n) % 10}\n", "  [] "))
    return f"channel key : {{0..{width}}}\n{choices}assert P0 :[deadlock free]\nassert P0 :[deterministic]\n"


def csp_declarations(lines: int) -> str:
    def group(n: int) -> str:
        types = f"datatype T{n} = A{n} | B{n}.Bool\nchannel c{n} : T{n}\n"
        return f"{types}f{n}(A{n}) = B{n}.true\nf{n}(_) = A{n}\nP{n} = c{n}?x -> c{n}!f{n}(x) -> P{(n + 1) % count}\n"

    count = lines // 5
    return f"{each(count, group)}assert P0 :[deadlock free]\nassert CHAOS(Events) [F= P0\n"


def csp_clauses(lines: int) -> str:
    clauses = each(lines, lambda n: f"after({n}) = {(n + 1) % lines}\n")
    return f"channel tick\n{clauses}P(n) = tick -> P(after(n))\nassert P(0) :[deadlock free]\n"


def csp_assertions(lines: int) -> str:
    def group(n: int) -> str:
        pair = f"Q{n} = P{n} [| {{b{n}}} |] (b{n} -> STOP)\n"
        return f"channel a{n}, b{n}\nP{n} = a{n} -> b{n} -> P{n}\n{pair}\nassert P{n} [T= Q{n}\n"

    return each(lines // 5, group)


def csp_trace(steps: int) -> str:
    return f"channel tick\nP(n) = n < {steps} & tick -> P(n + 1)\nassert P(0) :[deadlock free]\n"


def vdm_class(name: str, body: str, head: str = "") -> str:
    return f"class {name}{head}\n{body}end {name}\n"


def vdm_main(statements: str, members: str = "") -> str:
    go = f"public Go : () ==> int\nGo() == (\n{statements}  return total);\n"
    return vdm_class("Main", f"{members}instance variables\ntotal : int := 0;\noperations\n{go}")


def vdm_functions(lines: int) -> str:
    def function(n: int) -> str:
        body = f"(f{n - 1}(x) + {n}) mod 1000" if n else "x"
        return (
            f"types T{n} = nat;\nfunctions f{n} : T{n} -> nat\nf{n}(x) == {body}\npre x < 5000\npost RESULT < 5000;\n"
        )

    return vdm_main(f"  total := f{lines // 5 - 1}(1);\n", each(lines // 5, function))


def vdm_statements(lines: int) -> str:
    forms = ["  total := (total + {}) mod 1000;\n", "  if total > {} mod 900 then total := total - 1;\n"]
    return vdm_main(each(lines, lambda n: forms[n % 2].format(n)))


def vdm_classes(lines: int) -> str:
    def part(n: int) -> str:
        onward = f"new Part{n - 1}().Add(x)" if n else "0"
        state = f"instance variables\nlevel : nat := {n % 9};\ninv level < 100;\n"
        add = f"public Add : nat ==> nat\nAdd(x) == (level := level + x; return level + {onward})\npre x < 9;\n"
        return vdm_class(f"Part{n}", f"{state}operations\n{add}\n", " is subclass of Base")

    count = lines // 10
    return vdm_class("Base", "") + each(count, part) + vdm_main(f"  total := new Part{count - 1}().Add(1);\n")


def vdm_variables(lines: int) -> str:
    def member(n: int) -> str:
        operation = f"Set{n} : nat ==> ()\nSet{n}(x) == v{n} := x mod 9;\n"
        return f"instance variables v{n} : nat := 0;\noperations\n{operation}"

    return vdm_main(each(lines // 5, lambda n: f"  Set{n}({n});\n"), each(lines // 5, member))


def vdm_trace(steps: int) -> str:
    loop = f"  while total < {steps} do let spare in set {{0, 1}} in total := total + 1 + spare * 0;\n"
    return vdm_main(f"{loop}  if total > 0 then error;\n")


def event(name: str, guards: list[str], actions: list[str]) -> str:
    where = "    where\n" + each(len(guards), lambda n: f"      @grd{n} {guards[n]}\n") if guards else ""
    then = each(len(actions), lambda n: f"      @act{n} {actions[n]}\n")
    return f"  event {name}\n{where}    then\n{then}  end\n"


def machine(head: str, variables: list[str], invariants: list[str], events: str) -> str:
    listed = each(len(invariants), lambda n: f"  @inv{n} {invariants[n]}\n")
    start = event("INITIALISATION", [], [f"{variable} := 0" for variable in variables])
    return f"machine {head}\nvariables {' '.join(variables)}\ninvariants\n{listed}events\n{start}{events}end\n"


def eventb_events(lines: int) -> str:
    count = lines // 6
    events = each(count, lambda n: event(f"step{n}", [f"at = {n}"], [f"at := {(n + 1) % count}"]))
    return machine("ring", ["at"], [f"at : 0..{count - 1}"], events)


def eventb_variables(lines: int) -> str:
    """A token that is passed from each variable to the next."""
    count = lines // 10
    names = [f"v{n}" for n in range(count)]
    events = event("start", ["began = 0"], ["began := 1", "v0 := 1"])
    events += each(count, lambda n: event(f"pass{n}", [f"v{n} = 1"], [f"v{n} := 0", f"v{(n + 1) % count} := 1"]))
    return machine("relay", ["began", *names], [f"{name} : 0..1" for name in ("began", *names)], events)


def eventb_constants(lines: int) -> str:
    count = lines // 3
    axioms = each(count, lambda n: f"  @type{n} c{n} : NAT\n  @value{n} c{n} = {f'c{n - 1} + 1' if n else 1}\n")
    names = each(count, lambda n: f"  c{n}\n")
    events = event("turn", [], [f"at := (at + 1) mod c{min(count - 1, 9)}"])
    return f"context data\nconstants\n{names}axioms\n{axioms}end\n" + machine(
        "m sees data", ["at"], ["at : NAT"], events
    )


def eventb_trace(steps: int) -> str:
    return machine("clock", ["count"], [f"count : 0..{steps - 1}"], event("tick", [], ["count := count + 1"]))


def java_main(statements: str) -> str:
    main = f"  public static void main(String[] words) {{\n{statements}  }}\n"
    return f"public class Main {{\n  static int count;\n{main}}}\n"


def java_classes(count: int) -> str:
    """That many classes, each of which is loaded and called."""

    def part(n: int) -> str:
        onward = f"new Part{n - 1}().weigh(x + made)" if n else "x"
        members = f"  static int made = {n % 9};\n  public int weigh(int x) {{ return {onward}; }}\n"
        return f"class Part{n} implements Part {{\n{members}}}\n"

    parts = "interface Part { int weigh(int x); }\n" + each(count, part)
    return parts + java_main(f"    assert new Part{count - 1}().weigh(0) < 0;\n")


def java_trace(steps: int) -> str:
    loop = f"    for (; count < {steps}; count++) gov.nasa.jpf.vm.Verify.getBoolean();\n"
    return java_main(f"{loop}    assert count == 0;\n")
