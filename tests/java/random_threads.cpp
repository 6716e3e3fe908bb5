#include "java/random_threads.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <random>
#include <utility>
#include <vector>

namespace hanrei::testing {
namespace {

struct CellKind {
  std::string_view declaration;
  std::string_view read;
  std::string_view write;
  std::string_view swap;  // empty if it has no compare-and-set
  bool is_plain;
};

constexpr std::array<CellKind, 7> cell_kinds{{
    {"static int c{};", "c{}", "c{} = {}", "", true},
    {"static final int[] c{} = new int[2];", "c{}[1]", "c{}[1] = {}", "", true},
    {"static final Point c{} = new Point();", "c{}.x", "c{}.x = {}", "", true},
    {"static volatile int c{};", "c{}", "c{} = {}", "", false},
    {"static final AtomicInteger c{} = new AtomicInteger();", "c{}.get()", "c{}.set({})", "c{}.compareAndSet(0, {})",
     false},
    {"static final AtomicIntegerArray c{} = new AtomicIntegerArray(1);", "c{}.get(0)", "c{}.set(0, {})",
     "c{}.compareAndSet(0, 0, {})", false},
    {"static final AtomicReference<Integer> c{} = new AtomicReference<>(0);", "c{}.get()", "c{}.set({})",
     "c{}.compareAndSet(0, {})", false},
}};

struct LockKind {
  std::string_view declaration;
  std::string_view enter;
  std::string_view leave;
  std::string_view wait;  // empty if it cannot
  std::string_view wake_all;
  std::string_view wake_one;
};

constexpr std::array<LockKind, 3> lock_kinds{{
    {"static final Object l{} = new Object();", "synchronized (l{}) {{", "}}", "l{}.wait();", "l{}.notifyAll();",
     "l{}.notify();"},
    {"static final Lock l{0} = new ReentrantLock(); static final Condition w{0} = l{0}.newCondition();", "l{}.lock();",
     "l{}.unlock();", "w{}.await();", "w{}.signalAll();", ""},
    {"static final Semaphore l{} = new Semaphore(1);", "l{}.acquire();", "l{}.release();", "", "", ""},
}};

struct Operation {
  enum Kind : std::uint8_t { read, write, swap, enter, leave, skip, test, wait, resume, wake_all, wake_one };
  Kind kind;
  int subject;    // a cell or a lock; plain cell i is meant to be guarded by lock i % 2
  int value = 0;  // to write, or the number of operations to skip
};

struct Shape {
  std::array<const CellKind*, 3> cells{};
  std::array<const LockKind*, 2> locks{};
  std::vector<std::vector<Operation>> threads;
};

class ThreadWriter {
 public:
  ThreadWriter(std::mt19937& random, const Shape& shape) : random_(random), shape_(shape) {}

  void statement() {
    const int cell = below(3);
    const int lock = cell % 2;
    if (below(5) == 0) {
      const std::size_t start = operations.size();
      add({Operation::skip, 0}, "if (r % 2 == 0) {{");
      statement();
      text += "      }\n";
      operations[start].value = static_cast<int>(operations.size() - start - 1);
    } else if (below(7) == 0 || (!shape_.cells[cell]->is_plain && below(4) != 0)) {
      access(cell);
    } else {
      const bool takes_both = below(6) == 0;
      if (takes_both) add({Operation::enter, 1 - lock}, shape_.locks[1 - lock]->enter);
      guarded(cell, lock);
      if (takes_both) add({Operation::leave, 1 - lock}, shape_.locks[1 - lock]->leave);
    }
  }

  std::vector<Operation> operations;
  std::string text;

 private:
  int below(unsigned bound) { return static_cast<int>(random_() % bound); }

  void add(const Operation& operation, std::string_view line) {
    operations.push_back(operation);
    text += "      " +
            fmt::format(fmt::runtime(line), operation.subject, fmt::format("1 + (r + {}) % 2", operation.value)) + "\n";
  }

  void guarded(int cell, int lock) {
    const LockKind& kind = *shape_.locks[lock];
    add({Operation::enter, lock}, kind.enter);
    if (!kind.wait.empty() && below(8) == 0) {
      add({Operation::test, cell}, fmt::format("while ({} == 0)", shape_.cells[cell]->read));
      add({Operation::wait, lock}, kind.wait);
      operations.push_back({Operation::resume, lock});
    }
    for (int left = 1 + below(2); left > 0; --left) access(cell);
    if (!kind.wake_one.empty() && below(3) == 0) {
      add({Operation::wake_one, lock}, kind.wake_one);
    } else if (!kind.wait.empty()) {
      add({Operation::wake_all, lock}, kind.wake_all);
    }
    add({Operation::leave, lock}, kind.leave);
  }

  void access(int cell) {
    const CellKind& kind = *shape_.cells[cell];
    if (!kind.swap.empty() && below(3) == 0) {
      add({Operation::swap, cell, below(2)}, fmt::format("r = 3 * r + ({} ? 1 : 0);", kind.swap));
    } else if (below(2) == 0) {
      add({Operation::read, cell}, fmt::format("r = 3 * r + {};", kind.read));
    } else {
      add({Operation::write, cell, below(2)}, fmt::format("{};", kind.write));
    }
  }

  std::mt19937& random_;
  const Shape& shape_;
};

struct World {
  struct Thread {
    std::size_t next = 0;
    int r = 0;
    int awaited = -1;
    auto operator<=>(const Thread&) const = default;
  };

  std::array<Thread, 3> threads{};
  std::array<int, 3> cells{};
  std::array<bool, 2> held{};
  auto operator<=>(const World&) const = default;
};

// Every interleaving, an operation at a time.
class Interleavings {
 public:
  Interleavings(const Shape& shape, RandomThreads& result) : shape_(shape), result_(result) {}

  void visit(const World& world) {
    if (!seen_.insert(world).second) return;
    bool has_ended = true;
    bool moves = false;
    for (std::size_t thread = 0; thread < shape_.threads.size(); ++thread) {
      const Operation* operation = next_of(world, thread);
      if (operation == nullptr) continue;
      has_ended = false;
      for (std::size_t other = 0; other < thread; ++other) {
        result_.can_race = result_.can_race || conflict(*operation, next_of(world, other));
      }
      moves = step(world, thread, *operation) || moves;
    }
    result_.can_deadlock = result_.can_deadlock || (!has_ended && !moves);
    if (!has_ended) return;
    int outcome = 0;
    for (const World::Thread& thread : world.threads) outcome = (outcome * 101 + thread.r) % 1000003;
    for (const int cell : world.cells) outcome = outcome * 3 + cell;
    result_.outcomes.insert(outcome);
  }

 private:
  [[nodiscard]] const Operation* next_of(const World& world, std::size_t thread) const {
    const std::size_t next = world.threads[thread].next;
    return next < shape_.threads[thread].size() ? &shape_.threads[thread][next] : nullptr;
  }

  [[nodiscard]] bool conflict(const Operation& one, const Operation* other) const {
    const auto is_plain = [&](const Operation& each) {
      return (each.kind <= Operation::write || each.kind == Operation::test) && shape_.cells[each.subject]->is_plain;
    };
    return other != nullptr && is_plain(one) && is_plain(*other) && one.subject == other->subject &&
           (one.kind == Operation::write || other->kind == Operation::write);
  }

  bool step(World world, std::size_t thread, const Operation& operation) {
    auto& [next, r, awaited] = world.threads[thread];
    const auto [kind, subject, value] = operation;
    ++next;
    switch (kind) {
      case Operation::read: r = 3 * r + world.cells[subject]; break;
      case Operation::write: world.cells[subject] = 1 + (r + value) % 2; break;
      case Operation::swap: {
        const bool swaps = world.cells[subject] == 0;
        if (swaps) world.cells[subject] = 1 + (r + value) % 2;
        r = 3 * r + (swaps ? 1 : 0);
        break;
      }
      case Operation::resume: next -= 3; [[fallthrough]];
      case Operation::enter:
        if (awaited >= 0 || std::exchange(world.held[subject], true)) return false;
        break;
      case Operation::wait: awaited = subject; [[fallthrough]];
      case Operation::leave: world.held[subject] = false; break;
      case Operation::skip: next += r % 2 == 0 ? 0 : value; break;
      case Operation::test: next += world.cells[subject] == 0 ? 0 : 2; break;
      default: wake(world, subject, kind == Operation::wake_all); return true;
    }
    visit(world);
    return true;
  }

  void wake(const World& world, int lock, bool wakes_all) {
    World woken = world;
    for (std::size_t thread = 0; thread < world.threads.size(); ++thread) {
      if (world.threads[thread].awaited != lock) continue;
      if (!wakes_all) woken = world;
      woken.threads[thread].awaited = -1;
      if (!wakes_all) visit(woken);
    }
    visit(woken);
  }

  const Shape& shape_;
  RandomThreads& result_;
  std::set<World> seen_;
};

constexpr std::string_view random_program = R"(import java.util.List;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

class {} {{
  static class Point {{ int x; }}
  static final int[] results = new int[3];
{}
  static Thread start(int index, Callable<Integer> body) {{
    Thread thread = new Thread(() -> {{
      try {{
        results[index] = body.call();
      }} catch (Exception e) {{
        throw new IllegalStateException(e);
      }}
    }});
    thread.start();
    return thread;
  }}

  public static void main(String[] args) throws Exception {{
    Thread[] threads = {{{}}};
    for (Thread thread : threads) thread.join();
    int outcome = 0;
    for (int r : results) outcome = (outcome * 101 + r) % 1000003;
{}    assert List.of({}).contains(outcome) : "impossible";
    assert outcome != Integer.parseInt(args[0]) : "possible";
  }}
}}
)";

}  // namespace

RandomThreads::RandomThreads(unsigned seed) : name(fmt::format("Seed{}", seed)) {
  std::mt19937 random(seed);
  Shape shape;
  std::string fields;
  std::string summing;
  for (std::size_t index = 0; index < shape.cells.size(); ++index) {
    const CellKind* kind = shape.cells[index] = &cell_kinds[random() % cell_kinds.size()];
    fields += "  " + fmt::format(fmt::runtime(kind->declaration), index) + "\n";
    summing += fmt::format("    outcome = outcome * 3 + {};\n", fmt::format(fmt::runtime(kind->read), index));
  }
  for (std::size_t index = 0; index < shape.locks.size(); ++index) {
    const LockKind* kind = shape.locks[index] = &lock_kinds[random() % 4 % lock_kinds.size()];
    fields += "  " + fmt::format(fmt::runtime(kind->declaration), index) + "\n";
  }
  // Without reduction, three threads in the JDK's own locks would take seconds.
  const bool has_only_monitors = shape.locks[0] == lock_kinds.data() && shape.locks[1] == lock_kinds.data();
  std::string bodies;
  for (std::size_t thread = 0; thread < (has_only_monitors ? 3 : 2); ++thread) {
    ThreadWriter writer(random, shape);
    for (unsigned left = 2 + random() % 2; left > 0; --left) writer.statement();
    shape.threads.push_back(writer.operations);
    bodies += fmt::format("start({}, () -> {{\n      int r = 0;\n{}      return r;\n    }}), ", thread, writer.text);
  }
  Interleavings(shape, *this).visit({});
  source = fmt::format(fmt::runtime(random_program), name, fields, bodies, summing, fmt::join(outcomes, ", "));
}

}  // namespace hanrei::testing
