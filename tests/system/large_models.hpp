#pragma once

#include <array>
#include <string_view>

// A model of each notation whose search is large enough to be worth a checkpoint.
namespace hanrei::testing {

struct LargeModel {
  std::string_view name;
  std::string_view file;
  std::string_view options;
  std::string_view verdict;
  std::string_view text;
};

inline constexpr std::string_view large_design = R"(## Variables

| name | type |
| --- | --- |
| c | 0..11[4] |

## M

| event \ state | S |
| --- | --- |
| up(i: 0..3) | [c[i] < 11] c[i] += 1 |
| reset(i: 0..3) | c[i] = 0 |
)";

// Its states take more than one word.
inline constexpr std::string_view large_promela = R"(
chan line = [4] of { int };
int last, sum;
active [2] proctype sender() {
  do :: line!100000 * _pid :: line!-70000 :: line!7 od
}
active proctype receiver() {
  do :: line?last; sum = (sum + last % 3 + 3) % 23 od
}
)";

inline constexpr std::string_view large_script = R"(
channel up, down : {0..3}
Counter(i, n) = n < 11 & up.i -> Counter(i, n + 1) [] n > 0 & down.i -> Counter(i, n - 1)
All = ||| i : {0..3} @ Counter(i, 0)
Total(n) = n < 43 & up?i -> Total(n + 1) [] n > 0 & down?i -> Total(n - 1)
assert All :[deadlock free [F]]
assert Total(0) [T= All
)";

// Sets of integers are interned.
inline constexpr std::string_view large_machine = R"(
machine m variables held seen
invariants @h held <: INT  @s seen : INT +-> INT
events
  event INITIALISATION then @a held := {}  @b seen := {} end
  event take any n where @g n : {10, 200, 3000, 40000, 500000, 6000000} \ held then @a held := held \/ {n} end
  event note any n where @g n : held then @a seen(n) := card(held) mod 2 end
  event drop any n where @g n : held then @a held := held \ {n} end
end)";

// Few runs get to `rare`, which needs new classes, a lambda and a field that was not known to be written.
inline constexpr std::string_view large_program = R"(
import java.util.*;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;

public class Main {
  static final AtomicInteger history = new AtomicInteger();
  static volatile int found;

  static void rare(int value) {
    TreeMap<String, Integer> names = new TreeMap<>();
    names.put("n" + value, value);
    IntSupplier size = names::size;
    found = size.getAsInt();
  }

  static void work(int digit, int rounds) {
    for (int i = 0; i < rounds; i++) {
      int value = history.get();
      history.set((value * 4 + digit) % 100_000);
      if (value == 0b01_10_11_10_01_11) rare(value);
    }
  }

  public static void main(String[] args) {
    new Thread(() -> work(1, 3)).start();
    new Thread(() -> work(2, 3)).start();
    work(3, 2);
  }
}
)";

inline constexpr std::string_view large_specification = R"(
class Log
types
  public Mark = <odd> | <even>;
  public Entry :: value : nat  mark : Mark;
instance variables
  public history : nat := 0;
  public rare : set of Entry := {};
  finished : nat := 0;
operations
  public add : nat ==> ()
  add(digit) == (
    history := history * 4 + digit;
    if history = 1767 then rare := {mk_Entry(history, mark(history))});
  public finish : () ==> ()
  finish() == finished := finished + 1;
  public outcome : () ==> set of Entry
  outcome() == return rare;
functions
  mark : nat -> Mark
  mark(n) == if n mod 2 = 0 then <even> else <odd>;
sync
  mutex(add);
  mutex(finish);
  per outcome => finished = 3;
end Log

class Worker
instance variables
  log : Log;
  digit : nat;
operations
  public Worker : Log * nat ==> Worker
  Worker(l, d) == (log := l; digit := d);
thread (for i = 1 to (if digit = 1 then 3 else 2) do log.add(digit); log.finish())
end Worker

class Main
operations
  public static run : () ==> set of Log`Entry
  run() == (
    dcl log : Log := new Log();
    start(new Worker(log, 1));
    start(new Worker(log, 2));
    start(new Worker(log, 3));
    return log.outcome());
end Main
)";

inline constexpr std::array large_models{LargeModel{"Tables", "m.md", "--no-reduction", "holds", large_design},
                                         LargeModel{"Promela", "m.pml", "--no-reduction", "holds", large_promela},
                                         LargeModel{"Cspm", "m.csp", "--no-reduction", "violated", large_script},
                                         LargeModel{"Eventb", "m.eventb", "", "holds", large_machine},
                                         LargeModel{"Java", "Main.java", "", "holds", large_program},
                                         LargeModel{"Vdm", "m.vdmpp", "-e 'Main`run()'", "holds", large_specification}};

}  // namespace hanrei::testing
