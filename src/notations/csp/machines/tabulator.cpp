#include "notations/csp/machines/tabulator.hpp"

#include <fmt/format.h>

namespace hanrei::csp {

Tabulator::Tabulator(Value start, std::string name, Operational& operational, Narrator& narrator, const Budget& budget,
                     StandIn stand_in)
    : name_(std::move(name)),
      operational_(operational),
      narrator_(narrator),
      budget_(budget),
      stand_in_(std::move(stand_in)) {
  number_of(start);
}

std::uint32_t Tabulator::number_of(Value state) {
  const std::uint32_t number = numbers_.add(std::array{state.word()});
  if (number == terms_.size()) terms_.push_back(state);
  return number;
}

bool Tabulator::extend() {
  constexpr std::uint64_t first_stretch = 1U << 16U;
  constexpr std::uint64_t most_work = 1U << 26U;
  constexpr std::uint32_t most_states = 1U << 22U;
  constexpr std::size_t errors_in_a_stretch = 1024;  // they are slow
  const auto has_room = [&] { return work_ < most_work && lts_.size() < most_states; };
  if (!is_whole() && !has_room()) return false;
  const std::uint64_t end = std::max(first_stretch, 8 * work_);
  const std::size_t most_errors = errors_in_a_stretch + (8 * errors_.size());
  while (!is_whole() && work_ < end && errors_.size() < most_errors && has_room()) {
    if (lts_.size() % 256 == 0) budget_.check();
    const std::uint64_t before = operational_.work();
    add_state();
    work_ += operational_.work() - before;
  }
  if (is_whole()) numbers_ = {};
  return true;
}

void Tabulator::add_state() {
  const Value state = terms_[lts_.size()];
  moves_.clear();
  try {
    if (!stand_in_ || !stand_in_(state, moves_)) operational_.add_moves(state, moves_);
  } catch (const InputError& error) {
    moves_.clear();
    const Diagnostic& fault = error.faults().front();
    const bool is_named = fault.message.starts_with("in the process ");
    errors_.emplace_back(
        lts_.size(),
        narrator_.add_fault(is_named ? fault.message : fmt::format("in the process {}: {}", name_, fault.message),
                            fault.place));
  }
  arcs_.clear();
  for (const auto [event, target] : moves_) arcs_.push_back({event, number_of(target)});
  lts_.add_state(arcs_);
}

Table::Draft Tabulator::draft(engine::FaultId frontier) const {
  Table::Draft draft{lts_, terms_};
  if (is_whole() && errors_.empty()) return draft;
  draft.faults.resize(lts_.size());
  draft.faults.resize(terms_.size(), frontier);
  for (const auto& [state, fault] : errors_) draft.faults[state] = fault;
  for (std::vector<engine::Arc> none; draft.lts.size() < terms_.size();) draft.lts.add_state(none);
  return draft;
}

}  // namespace hanrei::csp
