#include "notations/tables/symmetry/renumberer.hpp"

#include "engine/state_hash.hpp"

namespace hanrei::tables {

using engine::scramble;
using engine::Word;

Renumberer::Renumberer(const System& system, const Interchange& interchange, const guarded::GuardedModel& model)
    : count_(interchange.count), signatures_(count_), permutation_(count_), before_(model.state_words()) {
  for (std::uint32_t id = 0; id < system.variables.size(); ++id) {
    const guarded::Variable& kept = model.program().variables[id];
    if (kept.length == system.variables[id].storage.length && kept.range.size() > 1)
      add_variable(system, interchange, model, id);
  }
}

void Renumberer::add_variable(const System& system, const Interchange& interchange, const guarded::GuardedModel& model,
                              std::uint32_t id) {
  const auto bits_of = [&](std::uint32_t variable, std::uint32_t element) {
    const guarded::Layout::Field& field = model.layout().field(variable);
    if (field.bits == 0) return Bits{};
    return Bits{field.word + (element / field.per_word), field.shift + (element % field.per_word * field.bits),
                field.mask()};
  };
  const guarded::Variable& variable = model.program().variables[id];
  std::vector<Digit> digits;
  if (interchange.holders.contains(id))
    digits.push_back({0, variable.range.size(), 1, variable.range.size(), Word(-variable.range.min)});
  const auto& machines = system.design->machines;
  const auto receiver = std::ranges::find_if(
      machines, [&](const Machine& machine) { return machine.queue && machine.queue->items == id; });
  for (const Event& event : receiver == machines.end() ? std::span<const Event>() : receiver->events) {
    Word stride = event.messages.size();
    for (const std::uint32_t parameter :
         event.role == Event::Role::queued ? event.parameters : std::vector<std::uint32_t>()) {
      const Interval range = system.inputs[parameter].local.range;
      stride /= range.size();
      if (interchange.holding_inputs.contains(parameter))
        digits.push_back({Word(event.messages.min - variable.range.min), event.messages.size(), stride, range.size(),
                          Word(-range.min)});
    }
  }
  const auto indexed = interchange.indexed.find(id);
  const std::uint32_t each = indexed == interchange.indexed.end() ? 0 : indexed->second;
  for (std::uint32_t element = 0; element < each; ++element) {
    is_holder_.push_back(!digits.empty());
    for (std::uint32_t instance = 0; instance < count_; ++instance)
      own_.push_back(bits_of(id, (instance * each) + element));
  }
  if (digits.empty()) return;
  for (std::uint32_t element = 0; element < variable.length; ++element) {
    Holder& holder = holders_.emplace_back(Holder{bits_of(id, element), digits_.size()});
    if (each > 0) holder.owner = element / each;
    holder.salt = scramble((Word{id + 1} << 32U) + (each > 0 ? element % each : element));
    if (receiver == machines.end()) continue;
    holder.length = bits_of(receiver->queue.value_or(Machine::Queue{}).length, element / receiver->capacity);
    holder.position = element % receiver->capacity;
  }
  digits_.push_back(std::move(digits));
}

template <typename Visit>
Word Renumberer::with_names_replaced(const Holder& holder, const Word* state, const Visit& visit) const {
  const Word value = holder.bits.read(state);
  if (holder.position && holder.length.read(state) <= *holder.position) return value;
  Word replaced = value;
  for (const Digit& digit : digits_[holder.kind]) {
    Word offset = value - digit.first;
    if (offset >= digit.span) continue;
    if (digit.span != digit.base) offset = offset / digit.stride % digit.base;
    if (const Word instance = offset - digit.zero; instance < count_)
      replaced += (visit(instance, digit) - instance) * digit.stride;
  }
  return replaced;
}

const Renumberer::Permutation& Renumberer::sorting(const Word* state) {
  for (std::uint32_t instance = 0; instance < count_; ++instance) signatures_[instance] = {0, instance};
  for (std::size_t element = 0; element < is_holder_.size(); ++element) {
    for (std::uint32_t instance = 0; !is_holder_[element] && instance < count_; ++instance) {
      Word& signature = signatures_[instance].first;
      signature = (signature + own_[(element * count_) + instance].read(state)) * 0x9E3779B97F4A7C15U;
    }
  }
  for (const Holder& holder : holders_) {
    const Word nameless = with_names_replaced(holder, state, [&](Word instance, const Digit& digit) {
      signatures_[instance].first += scramble(holder.salt + (2 * digit.stride) + (instance == holder.owner ? 1 : 0));
      return Word{0};
    });
    if (holder.owner) signatures_[*holder.owner].first += scramble(~holder.salt + nameless);
  }
  // A successor of a sorted state is nearly sorted.
  for (std::size_t next = 1; next < count_; ++next) {
    for (std::size_t at = next; at > 0 && signatures_[at].first < signatures_[at - 1].first; --at)
      std::swap(signatures_[at], signatures_[at - 1]);
  }
  for (std::uint32_t place = 0; place < count_; ++place) permutation_[signatures_[place].second] = place;
  return permutation_;
}

void Renumberer::apply(const Permutation& permutation, Word* state) {
  for (const Holder& holder : holders_)
    holder.bits.write(state, with_names_replaced(holder, state, [&](Word instance, const Digit&) {
                        return Word{permutation[instance]};
                      }));
  std::copy_n(state, before_.size(), before_.begin());
  for (std::uint32_t instance = 0; instance < count_; ++instance) {
    for (std::size_t first = 0; permutation[instance] != instance && first < own_.size(); first += count_)
      own_[first + permutation[instance]].write(state, own_[first + instance].read(before_.data()));
  }
}

void Renumberer::sort(Word* state) {
  if (const Permutation& permutation = sorting(state); !std::ranges::is_sorted(permutation)) apply(permutation, state);
}

}  // namespace hanrei::tables
