#include "notations/csp/processes/events.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace hanrei::csp {
namespace {

// One offer from each of `count` operands, in every way. The offers are in the order of their operands.
void synchronise(std::span<const Offer> offers, std::size_t count, const Events::Visit& visit) {
  if (offers.size() < count || count == 0) return;
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < offers.size(); ++i) {
    if (i == 0 || offers[i].operand != offers[i - 1].operand) starts.push_back(i);
  }
  if (starts.size() < count) return;
  std::vector<std::size_t> picks = starts;
  starts.push_back(offers.size());
  std::vector<Offer> chosen(count);
  for (std::size_t turned = 0; turned < count;) {
    std::ranges::transform(picks, chosen.begin(), [&](std::size_t pick) { return offers[pick]; });
    visit(offers[0].event, chosen);
    for (turned = 0; turned < count && ++picks[turned] == starts[turned + 1]; ++turned) picks[turned] = starts[turned];
  }
}

}  // namespace

Event Events::number_of(Value event) {
  event = evaluator_.canonical(event);
  if (const auto known = numbers_.find(event); known != numbers_.end()) return known->second;
  const Value head = evaluator_.store.atoms(event)[0];
  const bool has_channel =
      head.is(Kind::symbol) && evaluator_.program.definitions[head.number()].form == Definition::Form::channel;
  if (!has_channel) evaluator_.fail(evaluator_.show(event) + " is not an event");
  if (!evaluator_.sets.contains(evaluator_.sets.starting(head), event)) {
    const Definition& channel = evaluator_.program.definitions[head.number()];
    evaluator_.fail(fmt::format("{} is not an event of 'channel {} : {}'", evaluator_.show(event), channel.name,
                                single_line(evaluator_.program.sources.text(channel.clauses[0].span)).substr(0, 200)));
  }
  values_.push_back(event);
  return numbers_[event] = values_.size() - 1;
}

std::string Events::name_of(Event event) const {
  event &= ~engine::hidden_bit;
  return event == engine::tau ? "τ" : event == engine::tick ? "✓" : evaluator_.show(values_[event]);
}

bool Events::is_in(Event event, Value set) {
  return event > engine::tick && event < engine::hidden_bit && set != Value() && alphabets_with(event, set) > 0;
}

std::size_t Events::alphabets_with(Event event, Value alphabets) {
  std::vector<std::uint32_t>& counts = counts_[alphabets];
  if (event >= counts.size()) counts.resize(values_.size());
  if (counts[event] == 0) {
    const Values sets = alphabets.is(Kind::tuple) ? evaluator_.store.items(alphabets) : Values(&alphabets, 1);
    counts[event] =
        1 + std::ranges::count_if(sets, [&](Value set) { return evaluator_.sets.contains(set, values_[event]); });
  }
  return counts[event] - 1;
}

Events::Relation& Events::relation_of(Value pairs) {
  const auto [entry, is_new] = relations_.try_emplace(pairs);
  for (const Value pair : is_new ? evaluator_.store.items(pairs) : Values()) {
    const Values ends = evaluator_.store.items(pair);
    entry->second.forward.emplace(ends[0], ends[1]);
    entry->second.backward.emplace(ends[1], ends[0]);
  }
  return entry->second;
}

std::vector<Value> Events::related(const std::unordered_multimap<Value, Value>& pairs, Value event) {
  std::vector<Value> found;
  const Values atoms = evaluator_.store.atoms(event);
  for (std::size_t length = 1; length <= atoms.size(); ++length) {
    for (auto [pair, end] = pairs.equal_range(evaluator_.joined(atoms.first(length))); pair != end; ++pair) {
      std::vector<Value> other;
      std::ranges::copy(evaluator_.store.atoms(pair->second), std::back_inserter(other));
      std::ranges::copy(atoms.subspan(length), std::back_inserter(other));
      found.push_back(evaluator_.joined(other));
    }
  }
  const Values sorted = evaluator_.store.items(evaluator_.sets.of(std::move(found)));
  return {sorted.begin(), sorted.end()};
}

const std::vector<Event>& Events::images(Event event, Value pairs) {
  Relation& relation = relation_of(pairs);
  if (const auto known = relation.images.find(event); known != relation.images.end()) return known->second;
  std::vector<Event> found;
  std::ranges::transform(related(relation.forward, values_[event]), std::back_inserter(found),
                         [&](Value image) { return number_of(image); });
  return relation.images[event] = std::move(found);
}

Value Events::composed(Value first, Value second) {
  const auto renamed = [&](Value event, Value pairs) {
    const std::vector<Value> found = related(relation_of(pairs).forward, event);
    return found.empty() ? std::vector{event} : found;
  };
  std::vector<Value> pairs;
  for (const Value relation : {first, second}) {
    for (const auto& [start, ignored] : relation_of(relation).forward) {
      for (const Value event : evaluator_.sets.members(evaluator_.sets.starting(start))) {
        for (const Value between : renamed(event, first)) {
          for (const Value last : renamed(between, second))
            pairs.push_back(evaluator_.store.make(Kind::tuple, {event, last}));
        }
      }
    }
  }
  return evaluator_.sets.of(std::move(pairs));
}

void Events::relabel(Term form, Value parameter, std::span<const Offer> offer, const Visit& visit) {
  const Event event = offer[0].event;
  if (event == engine::tick) {
    visit(event, offer);
    return;
  }
  if (form != Term::rename) {
    visit(is_in(event, parameter) == (form == Term::hide) ? event | engine::hidden_bit : event, offer);
    return;
  }
  const std::vector<Event>& renamed = images(event, parameter);
  if (renamed.empty()) visit(event, offer);
  for (const Event image : renamed) visit(image, offer);
}

void Events::link(Value pairs, std::span<const Offer> offer, std::span<const Offer> all, const Visit& visit) {
  const Event event = offer[0].event;
  if (offer[0].operand == 1) {
    if (related(relation_of(pairs).backward, values_[event]).empty()) visit(event, offer);
    return;
  }
  const std::vector<Event>& partners = images(event, pairs);
  if (partners.empty()) visit(event, offer);
  for (const Event partner : partners) {
    for (const Offer& other : std::ranges::equal_range(all, partner, {}, &Offer::event)) {
      if (other.operand == 1) visit(event | engine::hidden_bit, std::array{offer[0], other});
    }
  }
}

void Events::combine(Term form, Value parameter, std::size_t operands, std::vector<Offer>& offers, const Visit& visit) {
  const bool is_parallel = form >= Term::parallel && form <= Term::linked;
  std::ranges::sort(offers);
  for (std::span<const Offer> rest = offers; !rest.empty();) {
    const Event event = rest[0].event;
    const std::span<const Offer> same(
        rest.begin(), std::ranges::find_if(rest, [&](const Offer& offer) { return offer.event != event; }));
    rest = rest.subspan(same.size());
    const bool is_visible = !engine::is_internal(event);
    const bool has_set = form != Term::alphabetised && form != Term::linked && form < Term::hide;
    if (event == engine::tick ? is_parallel : has_set && is_in(event, parameter)) {
      synchronise(same, operands, visit);
    } else if (is_visible && form == Term::alphabetised) {
      std::vector<Offer> allowed;
      std::ranges::copy_if(same, std::back_inserter(allowed), [&](const Offer& offer) {
        return is_in(event, evaluator_.store.items(parameter)[offer.operand]);
      });
      synchronise(allowed, alphabets_with(event, parameter), visit);
    } else {
      for (const Offer& offer : same) {
        !is_visible || has_set ? visit(event, {&offer, 1})
        : form == Term::linked ? link(parameter, {&offer, 1}, offers, visit)
                               : relabel(form, parameter, {&offer, 1}, visit);
      }
    }
  }
}

}  // namespace hanrei::csp
