#include <fmt/format.h>

#include "bridges/extraction/contracts/contracts.hpp"
#include "engine/result.hpp"
#include "support/text.hpp"

namespace hanrei::contracts {
namespace {

using engine::Exhibit;
using engine::Tone;

std::string file_and_line(const Place& place) {
  const std::string file = std::filesystem::path(place.file).filename();
  return place.line > 0 ? fmt::format("{}:{}", file, place.line) : file;
}

Exhibit::Row fault_row(const Fault& fault, Tone tone) {
  return {{file_and_line(fault.place), fault.method, fault.change}, fault.place, tone};
}

class Tables {
 public:
  void add(const Contract& contract) {
    const std::string title = contract.machine->root->title();
    std::vector<std::pair<Fault, std::vector<std::string>>> catchers;
    for (const Invariant& invariant : contract.invariants) {
      if (invariant.standing == Standing::refuted)
        refuted_.rows.push_back({{title, invariant.java, invariant.remark}, {}, Tone::bad});
      if (invariant.standing == Standing::unchecked)
        unchecked_.rows.push_back({{title, invariant.java, invariant.remark}, {}, Tone::doubtful});
      if (invariant.standing != Standing::checked) continue;
      const std::string number = std::to_string(checked_.rows.size() + 1);
      checked_.rows.push_back({{number, title, invariant.java, std::to_string(invariant.catches.size())}});
      if (!invariant.catches.empty()) {
        std::vector<std::string>& cells =
            examples_.rows.emplace_back(fault_row(invariant.catches.front(), Tone::plain)).cells;
        cells.insert(cells.begin(), number);
      }
      for (const Fault& fault : invariant.catches) {
        auto known = std::ranges::find_if(catchers, [&](const auto& entry) { return entry.first == fault; });
        if (known == catchers.end()) known = catchers.insert(known, {fault, {}});
        known->second.push_back(number);
      }
    }
    std::ranges::sort(catchers, {}, [](const auto& entry) {
      return std::tie(entry.first.place.file, entry.first.place.line, entry.first.method, entry.first.change);
    });
    for (const auto& [fault, numbers] : catchers)
      caught_.rows.emplace_back(fault_row(fault, Tone::good)).cells.push_back(listed(numbers));
    for (const Fault& fault : contract.survivors) {
      if (std::ranges::none_of(catchers, [&](const auto& entry) { return entry.first == fault; }))
        surviving_.rows.push_back(fault_row(fault, Tone::bad));
    }
    if (contract.has(Standing::checked)) add_trial(title, contract.trial);
  }

  engine::Result result(const Extraction& extraction) && {
    engine::Result result;
    if (!unchecked_.rows.empty()) {
      result.checks.push_back({.name = "bytecode",
                               .statement = "each invariant is checked on the bytecode",
                               .reason = counted(unchecked_.rows.size(), "invariant") + " could not be checked"});
    }
    const std::size_t classes = trials_.rows.size();
    result.summary = {checked_.rows.empty() ? "nothing to add" : "strengthened",
                      fmt::format("{} for {} {}, proved on the model and checked on the bytecode; they catch {}",
                                  counted(checked_.rows.size(), "invariant"), classes,
                                  classes == 1 ? "class" : "classes", counted(caught_.rows.size(), "planted fault")),
                      {{"proposed", checked_.rows.size()},
                       {"refuted", refuted_.rows.size()},
                       {"unchecked", unchecked_.rows.size()},
                       {"newly_caught", caught_.rows.size()},
                       {"survived", surviving_.rows.size()}}};
    std::vector<std::string> roots;
    roots.reserve(extraction.machines.size());
    for (const ExtractedMachine& machine : extraction.machines) roots.push_back(machine.root->title());
    if (checked_.rows.empty()) result.summary->text = "no new invariant was found and checked for " + listed(roots);
    if (!refuted_.rows.empty()) result.summary->text += fmt::format("; {} more refuted", refuted_.rows.size());
    Exhibit assumed{"assumptions_of_the_proofs", "The proofs assume", {"assumption"}, {}, true};
    for (const std::string& assumption : extraction.assumptions) assumed.rows.push_back({{assumption}});
    result.exhibits = {std::move(checked_), std::move(examples_), std::move(caught_),    std::move(surviving_),
                       std::move(trials_),  std::move(refuted_),  std::move(unchecked_), std::move(assumed)};
    return result;
  }

 private:
  void add_trial(const std::string& title, Trial trial) {
    std::ranges::sort(trial.numbers);
    trials_.rows.push_back({{title, "up to " + counted(trial.calls, "call"), with_commas(trial.states),
                             fmt::format("{} of {} calls", trial.walks, calls_in_walk),
                             fmt::format("{}", fmt::join(trial.numbers, ", ")), listed(trial.missed, SIZE_MAX)},
                            {},
                            trial.missed.empty() ? Tone::plain : Tone::doubtful});
  }

  Exhibit checked_{"invariants", "Proposed invariants", {"no", "class", "invariant", "catches"}};
  Exhibit examples_{"examples", "A fault that each would catch", {"no", "where", "method", "fault"}};
  Exhibit caught_{
      "caught_faults", "All the faults that they would catch", {"where", "method", "fault", "invariants"}, {}, true};
  Exhibit surviving_{
      "surviving_faults", "Faults that they would miss, or that do no harm", {"where", "method", "fault"}, {}, true};
  Exhibit trials_{"bounds",
                  "Checked on the bytecode",
                  {"class", "all sequences", "states", "random ones", "numbers", "never completed"}};
  Exhibit refuted_{
      "refuted", "Not proposed: true of the model, but refuted on the bytecode", {"class", "invariant", "calls"}};
  Exhibit unchecked_{"unchecked",
                     "Not proposed: true of the model, but not checked on the bytecode",
                     {"class", "invariant", "reason"}};
};

}  // namespace

std::string describe(const Fault& fault) {
  return fmt::format("{}, {}: {}", file_and_line(fault.place), fault.method, fault.change);
}

engine::Result result_of(const Extraction& extraction, std::span<const Contract> contracts) {
  Tables tables;
  for (const Contract& contract : contracts) tables.add(contract);
  return std::move(tables).result(extraction);
}

}  // namespace hanrei::contracts
