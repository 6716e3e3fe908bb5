#include "notations/promela/sizing/ranges.hpp"

#include <bit>

namespace hanrei::promela {
namespace {

using Role = Storage::Origin::Role;

constexpr int caution_for_full_ranges = 2;
constexpr int spare_bits_while_growing = 8;
constexpr std::uint64_t narrow_state_bits = 58;  // this leaves a few for an automaton

// To a whole number of bits, and some more.
Interval widened(Interval range, int spare_bits, Interval full) {
  const Integer size = Integer{1} << std::clamp(static_cast<int>(std::bit_width(range.size() - 1)) + spare_bits, 1, 32);
  if (size >= static_cast<Integer>(full.size())) return full;
  const Integer below = range.min < 0 ? (size - static_cast<Integer>(range.size())) / 2 : 0;
  const Integer least = std::clamp(range.min - below, full.min, full.max - size + 1);
  return {least, least + size - 1};
}

void include_all(std::optional<Interval>& range, const std::optional<Interval>& more) {
  if (!more) return;
  include(range, more->min);
  include(range, more->max);
}

}  // namespace

RangeGuess::RangeGuess(const PromelaModel& model)
    : storage_(model.storage()), constants_(storage_.variables.size()), copies_(storage_.variables.size()) {
  for (const guarded::Process& process : model.program().processes) {
    for (const guarded::Location& location : process.locations) {
      scan(location.steps);
      scan(location.last_resort);
    }
  }
}

void RangeGuess::scan(const guarded::Block& block) {
  for (const guarded::Statement& statement : block) {
    for_each_block(statement, [&](const guarded::Block& body) { scan(body); });
    const auto* assignment = std::get_if<guarded::Assign>(&statement);
    if (assignment == nullptr) continue;
    if (assignment->value->range.size() <= 2) {
      include_all(constants_[assignment->variable.id], assignment->value->range);
      continue;
    }
    Expr source = assignment->value;
    while (source->form == guarded::Form::binary && source->operands[1].constant() && !is_division(source->op))
      source = Expr(source->operands[0]);
    if (source->form == guarded::Form::load) copies_[source->id].insert(assignment->variable.id);
  }
}

void RangeGuess::make_room(Sample& sample, std::uint32_t variable, Integer value) const {
  if (storage_.origins[variable].role == Role::queue_length) value *= 2;
  std::set<std::uint32_t> seen{variable};
  for (std::vector pending{variable}; !pending.empty();) {
    const std::uint32_t next = pending.back();
    pending.pop_back();
    const Storage::Origin& origin = storage_.origins[next];
    include(sample.values[next], std::clamp(value, origin.full_range.min, origin.full_range.max));
    // One that has grown large may grow on.
    if (next == variable && std::abs(value) > 255) sample.was_still_growing[next] = true;
    for (const std::uint32_t copy : copies_[next]) {
      if (storage_.origins[copy].role != Role::fixed && seen.insert(copy).second) pending.push_back(copy);
    }
  }
}

std::uint64_t RangeGuess::bits_of(const std::vector<Interval>& ranges, const Sample& sample) const {
  std::uint64_t bits = 0;
  std::uint64_t slots = 1;
  for (const guarded::Variable& variable : storage_.variables) {
    const auto& [role, full, kin, instance] = storage_.origins[variable.id];
    if (instance && !sample.has_started[*instance]) continue;
    const bool is_field = kin.second > 0 && variable.id > 0 && storage_.origins[variable.id - 1].kin.first == kin.first;
    if (role == Role::queue_length) slots = ranges[variable.id].max * variable.length;
    bits += std::bit_width(ranges[variable.id].size() - 1) * (is_field ? slots : variable.length);
  }
  return bits;
}

std::vector<Interval> RangeGuess::ranges(const Sample& sample, int caution) const {
  // What one instance's variable has, that of another may have too.
  std::map<std::pair<const void*, std::size_t>, std::pair<std::optional<Interval>, bool>> by_kin;
  for (std::size_t variable = 0; variable < storage_.origins.size(); ++variable) {
    auto& [range, is_growing] = by_kin[storage_.origins[variable].kin];
    include(range, 0);
    include_all(range, sample.values[variable]);
    include_all(range, constants_[variable]);
    is_growing |= sample.was_still_growing[variable];
  }
  const auto with_spare = [&](int spare_bits) {
    std::vector<Interval> ranges;
    for (std::size_t variable = 0; variable < storage_.origins.size(); ++variable) {
      const auto& [role, full, kin, instance] = storage_.origins[variable];
      const Interval seen = by_kin[kin].first.value_or(full);
      if (role == Role::fixed) {
        ranges.push_back(caution > caution_for_full_ranges ? full : sample.values[variable].value_or(full));
      } else if (role == Role::exact || caution >= caution_for_full_ranges) {
        ranges.push_back(full);
      } else if (role == Role::queue_length) {
        ranges.push_back({0, std::min(full.max, (seen.max + 1) << (by_kin[kin].second ? 2 : caution))});
      } else if (role == Role::channel && caution == 0) {
        ranges.push_back(seen);
      } else {
        ranges.push_back(widened(seen, spare_bits + (by_kin[kin].second ? spare_bits_while_growing : 0), full));
      }
    }
    return ranges;
  };
  // Bits cost nothing as long as the state stays within one word.
  int spare_bits = caution;
  while (spare_bits < 32 && bits_of(with_spare(spare_bits + 1), sample) <= narrow_state_bits) ++spare_bits;
  return with_spare(spare_bits);
}

}  // namespace hanrei::promela
