#pragma once

#include "engine/notation.hpp"
#include "engine/search.hpp"

namespace hanrei::methods {

// Of each machine's own diagram. Transitions and pairs are Chow's 0-switch and 1-switch cover. Orders are those
// of the events of a conflict, which methods/conflicts covers.
enum class Criterion : std::uint8_t { states, transitions, pairs, orders };

std::string_view name_of(Criterion criterion);

// A state, a transition, or two transitions that one actor takes one after the other.
struct TestTarget {
  std::string text;
  Place place;
};

struct TestCase {
  std::string name;
  engine::Trace trace;
  std::vector<std::size_t> covers;  // the targets that no earlier case does
};

struct TestSuite {
  Criterion criterion = Criterion::transitions;
  std::vector<TestTarget> targets;
  std::vector<TestCase> cases;
  std::vector<std::size_t> uncovered;
  std::optional<Limit> limit;  // if there is one, a target that is not covered may yet be possible
};

// No step of a case fails. An environment's machines take part, but are not what is tested.
TestSuite generate_tests(const engine::Problem& problem, Criterion criterion, const engine::SearchOptions& options,
                         const Budget& budget);

}  // namespace hanrei::methods
