#pragma once

#include "engine/refinement/lts.hpp"
#include "notations/csp/evaluation/evaluator.hpp"

namespace hanrei::csp {

using engine::Event;

// Something that an operand of an operator can do. `index` is the caller's.
struct Offer {
  Event event;
  std::uint32_t operand;
  std::uint32_t index;

  friend auto operator<=>(const Offer&, const Offer&) = default;
};

// Numbers the events as they are met, so that a channel's other events cost nothing, and knows what operators do
// with them.
class Events {
 public:
  explicit Events(Evaluator& evaluator) : evaluator_(evaluator) {}

  // Throws InputError unless it is a whole event that its channel allows.
  Event number_of(Value event);
  [[nodiscard]] Value value_of(Event event) const { return values_[event]; }
  // A hidden event has the name that it had.
  [[nodiscard]] std::string name_of(Event event) const;
  // Tau and termination are in no set.
  bool is_in(Event event, Value set);

  // Visits each way in which the operands' offers make a step of the operator, with its event. The same rules serve
  // for the moves of one state and for all that a component can ever do. The operands of a parallel terminate together.
  using Visit = std::function<void(Event, std::span<const Offer>)>;
  void combine(Term form, Value parameter, std::size_t operands, std::vector<Offer>& offers, const Visit& visit);
  // The relation that renames by one and then by the other.
  Value composed(Value first, Value second);

 private:
  // A relation pairs the starts of events.
  struct Relation {
    std::unordered_multimap<Value, Value> forward;
    std::unordered_multimap<Value, Value> backward;
    std::unordered_map<Event, std::vector<Event>> images;
  };

  Relation& relation_of(Value pairs);
  std::vector<Value> related(const std::unordered_multimap<Value, Value>& pairs, Value event);
  const std::vector<Event>& images(Event event, Value pairs);
  std::size_t alphabets_with(Event event, Value alphabets);
  void relabel(Term form, Value parameter, std::span<const Offer> offer, const Visit& visit);
  void link(Value pairs, std::span<const Offer> offer, std::span<const Offer> all, const Visit& visit);

  Evaluator& evaluator_;
  std::vector<Value> values_{Value(), Value()};
  std::unordered_map<Value, Event> numbers_;
  // For a set or a tuple of sets, by event: one more than the number of those sets that have it.
  std::unordered_map<Value, std::vector<std::uint32_t>> counts_;
  std::unordered_map<Value, Relation> relations_;
};

}  // namespace hanrei::csp
