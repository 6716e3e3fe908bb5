#include "engine/result.hpp"

#include <algorithm>

namespace hanrei::engine {

std::string_view name_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::holds: return "holds";
    case Verdict::violated: return "violated";
    case Verdict::error: return "error";
    case Verdict::inconclusive: break;
  }
  return "inconclusive";
}

std::string_view name_of(Kind kind) {
  switch (kind) {
    case Kind::assertion: return "assertion";
    case Kind::deadlock: return "deadlock";
    case Kind::livelock: return "livelock";
    case Kind::ltl: return "ltl";
    case Kind::invariant: return "invariant";
    case Kind::reachability: return "reachability";
    case Kind::refinement: return "refinement";
    case Kind::nondeterminism: return "nondeterminism";
    case Kind::runtime_error: return "runtime-error";
    case Kind::impossible_event: return "impossible-event";
    case Kind::unhandled_event: return "unhandled-event";
    case Kind::race: return "race";
    case Kind::precondition: return "precondition";
    case Kind::postcondition: return "postcondition";
    case Kind::exception: return "exception";
    case Kind::conformance: return "conformance";
    case Kind::overflow: break;
  }
  return "overflow";
}

std::optional<Kind> kind_named(std::string_view name) {
  for (std::uint8_t number = 0; number <= static_cast<std::uint8_t>(Kind::overflow); ++number) {
    if (name_of(Kind{number}) == name) return Kind{number};
  }
  return std::nullopt;
}

void Statistics::add(const Statistics& more) {
  states += more.states;
  transitions += more.transitions;
  depth = std::max(depth, more.depth);
  compiled |= more.compiled;
}

Verdict Result::verdict() const {
  if (std::ranges::count(diagnostics, Severity::error, &Diagnostic::severity) > 0) return Verdict::error;
  if (std::ranges::count(checks, Verdict::violated, &Check::verdict) > 0) return Verdict::violated;
  if (limit || std::ranges::count(checks, Verdict::inconclusive, &Check::verdict) > 0) return Verdict::inconclusive;
  return Verdict::holds;
}

}  // namespace hanrei::engine
