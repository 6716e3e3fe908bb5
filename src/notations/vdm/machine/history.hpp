#pragma once

#include "notations/vdm/compiler/program.hpp"

namespace hanrei::vdm::exec {

// `#req`, `#act` and `#fin` grow for ever, and a search would never meet a state again. But permission predicates
// mostly compare one with a number, or look at differences, and then a smaller count does just as well.
class Histories {
 public:
  struct Rule {
    std::int64_t ceiling = INT64_MAX;  // no predicate tells larger counts from this one
    std::vector<int> together;         // these counters may all be lowered by one amount
  };

  explicit Histories(Program& program);

  // Null if it must be kept exactly.
  [[nodiscard]] const Rule* rule_for(int counter) const;

 private:
  std::map<int, Rule> rules_;
};

}  // namespace hanrei::vdm::exec
