#pragma once

#include "bridges/extraction/contracts/extracted.hpp"
#include "notations/java/input/overlay.hpp"

namespace hanrei::contracts {

// What driver/Driver.java is to do.
struct CallPlan {
  std::string subject;  // these two are names of classes, with dots
  std::string checker;
  std::vector<std::size_t> invariants;
  int calls = 0;
  int walks = 0;  // random sequences, instead of all
  std::vector<std::int64_t> numbers;
  std::vector<std::string> implementations;  // "shop.Orders=shop.InMemoryOrders"
  std::vector<const Method*> operations;     // those that make an object come first
};

struct CallOutcome {
  enum class Kind : std::uint8_t { holds, refuted, stuck, too_large };

  Kind kind = Kind::holds;
  std::size_t invariant = 0;        // that is refuted
  const Method* culprit = nullptr;  // that it got stuck in, if any
  std::string text;                 // the calls that refute it, or why it is stuck
  std::set<const Method*> returned;
  std::uint64_t states = 0;
  std::uint64_t transitions = 0;
  Diagnostics remarks;  // on values that were only sampled
};

// Has the Java checker try every sequence of calls. The program has the driver and the checker.
CallOutcome search_calls(const java::Overlay& program, const CallPlan& plan, const Budget& budget);

}  // namespace hanrei::contracts
