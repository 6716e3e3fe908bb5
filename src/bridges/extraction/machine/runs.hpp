#pragma once

#include "bridges/extraction/execution/executor.hpp"

namespace hanrei::extraction {

// All paths through one thing that outside code can do.
struct Run {
  std::string name;
  const Method* method = nullptr;
  const Field* field = nullptr;  // in place of a method, if outside code changes this itself
  bool initialises = false;
  Outcomes outcomes;
};

// A root's runs, with a schema that they all agree with.
struct Study {
  Findings findings;
  std::set<const Method*> too_long;  // so that they are not tried in every pass
  std::unique_ptr<Schema> schema;
  std::unique_ptr<Executor> executor;
  std::vector<Run> runs;

  [[nodiscard]] bool has_learnt() const {
    return findings.count() != schema->findings.count() || findings.nullable != schema->findings.nullable;
  }
};

std::unique_ptr<Study> study(Survey& survey, const Root& root, const Budget& budget);
// Any instance of the root's class or of an entity's, for a method to be called on.
Value any_receiver(Executor& executor, const Class& type);

// An invariant that the code states.
struct Stated {
  std::string name;
  Formula formula;
  Place place;
};

// From asserts, checking methods and the annotations of Bean Validation.
std::vector<Stated> stated_invariants(Study& study, std::vector<Approximation>& omissions);

// A path without the unknowns that it has no need of.
struct Step {
  struct Guard {
    Formula formula;
    Site site;
    std::string defines;  // the unknown whose definition it is, if it is one
  };

  std::vector<Guard> guards;
  std::map<std::size_t, Formula> values;  // of the variables that change
  std::set<int> notes;

  [[nodiscard]] Formulas formulas() const;
};

// Nothing if it cannot be taken. An initialisation gives its values by guards about the primed variables.
std::optional<Step> step_of(const Executor& executor, const State& state, bool initialises);
// The conjuncts, led by a type for each symbol that they do not give one in time.
Formulas with_types(const std::vector<Symbol>& symbols, const Formulas& conjuncts);
std::vector<Symbol> unknowns_in(const Formulas& formulas);

// Adds the machine and its context to the project.
ExtractedMachine write_machine(Study& study, const std::string& name, const std::string& context,
                               eventb::Project& project, Diagnostics& diagnostics);

}  // namespace hanrei::extraction
