#include <fmt/format.h>

#include "notations/eventb/strengthening/strengthening.hpp"
#include "support/text.hpp"

namespace hanrei::eventb {
namespace {

// "enter/grd2 (3)": the guards and actions that were changed, each with its number of mutants.
std::string places_mutated(std::span<const std::size_t> numbers, std::span<const Mutant> mutants) {
  std::vector<std::pair<std::string, std::size_t>> counts;
  for (const std::size_t number : numbers) {
    if (counts.empty() || counts.back().first != mutants[number].name()) counts.emplace_back(mutants[number].name(), 0);
    ++counts.back().second;
  }
  std::vector<std::string> names;
  names.reserve(counts.size());
  for (const auto& [name, count] : counts) names.push_back(count == 1 ? name : fmt::format("{} ({})", name, count));
  return listed(names, 3);
}

engine::Exhibit::Row row_about(const Mutant& mutant, engine::Tone tone) {
  return {{mutant.name(), mutant.original, mutant.changed}, mutant.place, tone};
}

}  // namespace

std::string merits_of(const Proposal& proposal, std::span<const Mutant> mutants) {
  std::string merits = proposal.caught.empty() ? "rules out unreachable states"
                                               : fmt::format("catches {}", places_mutated(proposal.caught, mutants));
  if (!proposal.supports.empty()) merits += "; needed to prove " + listed(proposal.supports, 4);
  return merits;
}

void add_invariants(Component& machine, const Strengthening& found) {
  for (const Proposal& proposal : found.proposals) {
    machine.predicates.push_back(
        {.name = proposal.label, .text = to_text(proposal.formula), .comment = merits_of(proposal, found.mutants)});
  }
}

engine::Result result_of(const Machine& machine, const Strengthening& found) {
  using engine::Tone;
  engine::Exhibit proposed{
      "invariants", "Proposed invariants", {"label", "invariant", "catches", "it alone catches", "needed by"}};
  engine::Exhibit caught{"caught_mutants",
                         "Mutants that only the new invariants catch",
                         {"mutant", "original", "changed", "invariants"},
                         {},
                         true};
  engine::Exhibit surviving{
      "surviving_mutants", "Mutants that still survive", {"mutant", "original", "changed"}, {}, true};
  std::map<std::size_t, std::vector<std::string>> catchers;
  for (const Proposal& proposal : found.proposals) {
    proposed.rows.push_back({{proposal.label, to_text(proposal.formula), std::to_string(proposal.caught.size()),
                              places_mutated(proposal.caught_alone, found.mutants), listed(proposal.supports, 4)}});
    for (const std::size_t number : proposal.caught) catchers[number].push_back(proposal.label);
  }
  for (const auto& [number, labels] : catchers)
    caught.rows.emplace_back(row_about(found.mutants[number], Tone::good)).cells.push_back(listed(labels));
  for (const std::size_t number : found.survivors)
    surviving.rows.push_back(row_about(found.mutants[number], Tone::bad));

  engine::Result result;
  result.exhibits = {std::move(proposed), std::move(caught), std::move(surviving)};
  for (const auto& [invariant, reason] : found.unsupported)
    result.checks.push_back(
        {.name = invariant.label, .statement = to_text(invariant.formula), .place = invariant.place, .reason = reason});
  if (found.ran_out_of_time)
    result.diagnostics.push_back(
        {Severity::warning, machine.place, "not every candidate was tried; a longer --effort may find more", "effort"});
  result.summary = {
      "strengthened",
      fmt::format("{} proved inductive; of {} that survived, {} now caught",
                  counted(found.proposals.size(), "new invariant"),
                  counted(catchers.size() + found.survivors.size(), "mutant"), with_commas(catchers.size())),
      {{"proposed", found.proposals.size()},
       {"newly_caught", catchers.size()},
       {"survived", found.survivors.size()},
       {"candidates", found.candidates},
       {"sampled_states", found.states}}};
  if (found.proposals.empty()) result.summary->success = "nothing to add";

  return result;
}

}  // namespace hanrei::eventb
