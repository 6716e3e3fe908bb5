#pragma once

#include "bridges/extraction/contracts/extracted.hpp"
#include "notations/eventb/strengthening/strengthening.hpp"

// Invariants for Java classes: theme C of Kobayashi's report. They are found and proved on the extracted machines, put
// back into Java, and checked on the bytecode.
namespace hanrei::contracts {

// A mutant of a machine, as the slip in the code that it stands for.
struct Fault {
  Place place;
  std::string method;  // "hold"
  std::string change;  // "seats <= free is not checked"

  friend bool operator==(const Fault&, const Fault&) = default;
};

enum class Standing : std::uint8_t {
  unchecked,  // the bytecode could not be run
  checked,
  refuted,
  rejected  // by the user
};

struct Invariant {
  eventb::Formula formula;
  std::string java;
  std::vector<Fault> catches;  // first those that no other does
  Standing standing = Standing::unchecked;
  std::string remark;  // the calls that refute it, or why it is unchecked
};

inline constexpr int calls_in_walk = 30;

// What was tried on the bytecode.
struct Trial {
  int calls = 0;  // after the constructor
  int walks = 0;  // random sequences that are longer
  std::uint64_t states = 0;
  std::vector<std::int64_t> numbers;  // the arguments of a numeric type
  std::vector<std::string> missed;    // methods that change the state, and could not be run to their end
};

struct Contract {
  const ExtractedMachine* machine = nullptr;
  std::vector<Invariant> invariants;
  std::vector<Fault> survivors;
  Trial trial;

  [[nodiscard]] bool has(Standing standing) const {
    return std::ranges::count(invariants, standing, &Invariant::standing) > 0;
  }
};

struct Options {
  java::Inputs inputs;    // that the code was read from
  std::size_t most = 20;  // for each class
  Seconds effort{40};     // for all
  // If set, it is asked about each invariant that has passed the check.
  std::function<eventb::Decision(const Contract&, const Invariant&)> accepts;
};

// One for each machine of which Java can say anything. They point into the extraction.
std::vector<Contract> find_contracts(const Extraction& extraction, const Options& options, eventb::Prover& prover,
                                     const Budget& budget, Diagnostics& diagnostics);

// For the terminal, JSON and the report.
engine::Result result_of(const Extraction& extraction, std::span<const Contract> contracts);
// "Performance.java:21, hold: seats <= free is not checked"
std::string describe(const Fault& fault);

}  // namespace hanrei::contracts
