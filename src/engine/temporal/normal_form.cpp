#include "engine/temporal/normal_form.hpp"

#include <algorithm>

namespace hanrei::engine {

NormalForms::NormalForms(std::vector<PredicateId> atoms) : atoms_(std::move(atoms)) {
  intern({Form::truth});
  intern({Form::falsity});
}

NormalForms::Id NormalForms::intern(Entry entry) {
  const auto [known, is_new] = ids_.try_emplace(entry, entries_.size());
  if (!is_new) return known->second;
  const auto all_are = [&](const std::vector<bool>& kind) {
    return entry.form != Form::atom && entry.form != Form::negated_atom &&
           std::ranges::all_of(entry.operands, [&](Id operand) { return kind[operand]; });
  };
  is_eventual_.push_back(all_are(is_eventual_) || (entry.form == Form::until && entry.operands[0] == truth));
  is_universal_.push_back(all_are(is_universal_) || (entry.form == Form::release && entry.operands[0] == falsity));
  if (entry.form == Form::until && entry.operands[0] == truth) is_universal_.back() = is_universal_[entry.operands[1]];
  if (entry.form == Form::release && entry.operands[0] == falsity)
    is_eventual_.back() = is_eventual_[entry.operands[1]];
  entries_.push_back(std::move(entry));
  return known->second;
}

NormalForms::Id NormalForms::add(const Formula& formula, bool negated) {
  if (const auto known = added_.find({formula.identity(), negated}); known != added_.end()) return known->second;
  const bool flips = formula->form == Formula::Form::negation;
  std::vector<Id> operands;
  for (const Formula& operand : formula->operands) operands.push_back(add(operand, negated != flips));
  Id id = negated ? falsity : truth;
  switch (formula->form) {
    case Formula::Form::truth: break;
    case Formula::Form::atom:
      id = intern({negated ? Form::negated_atom : Form::atom,
                   static_cast<std::uint32_t>(std::ranges::find(atoms_, formula->atom) - atoms_.begin())});
      break;
    case Formula::Form::negation: id = operands[0]; break;
    case Formula::Form::conjunction: id = junction(negated ? Form::disjunction : Form::conjunction, operands); break;
    case Formula::Form::next:
      id = is_eventual_[operands[0]] && is_universal_[operands[0]] ? operands[0] : intern({Form::next, 0, operands});
      break;
    case Formula::Form::until: id = temporal(negated ? Form::release : Form::until, operands[0], operands[1]); break;
  }
  return added_[{formula.identity(), negated}] = id;
}

NormalForms::Id NormalForms::junction(Form form, std::vector<Id> operands) {
  const bool is_conjunction = form == Form::conjunction;
  const auto makes_needless = [&](Id a, Id b) { return is_conjunction ? implies(a, b) : implies(b, a); };
  std::vector<Id> kept;
  while (!operands.empty()) {
    const Id operand = operands.back();
    operands.pop_back();
    if (const Entry& entry = entries_[operand]; entry.form == form) {
      operands.insert(operands.end(), entry.operands.begin(), entry.operands.end());
      continue;
    }
    if (std::ranges::any_of(kept, [&](Id other) { return makes_needless(other, operand); })) continue;
    std::erase_if(kept, [&](Id other) { return makes_needless(operand, other); });
    kept.push_back(operand);
    for (std::size_t i = 0; i + 1 < kept.size(); ++i) {
      const auto both = factored(form, kept[i], operand);
      if (!both) continue;
      operands.push_back(*both);
      kept.pop_back();
      kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(i));
      break;
    }
  }
  std::ranges::sort(kept);
  return kept.size() == 1 ? kept.front() : intern({form, 0, std::move(kept)});
}

// One formula for "a and b" or "a or b", where that needs fewer states.
std::optional<NormalForms::Id> NormalForms::factored(Form form, Id a, Id b) {
  const Entry x = entries_[a];
  const Entry y = entries_[b];
  const bool is_conjunction = form == Form::conjunction;
  if (x.form != y.form) {
    const auto is_literal = [](const Entry& e) { return e.form == Form::atom || e.form == Form::negated_atom; };
    if (!is_literal(x) || !is_literal(y) || x.atom != y.atom) return std::nullopt;
    return is_conjunction ? falsity : truth;
  }
  if (x.form == Form::next) return intern({Form::next, 0, {junction(form, {x.operands[0], y.operands[0]})}});
  if (x.form != Form::until && x.form != Form::release) return std::nullopt;
  if ((x.form == Form::release) == is_conjunction) {
    if (x.operands[0] != y.operands[0]) return std::nullopt;
    return temporal(x.form, x.operands[0], junction(form, {x.operands[1], y.operands[1]}));
  }
  if (x.operands[1] == y.operands[1])
    return temporal(x.form, junction(form, {x.operands[0], y.operands[0]}), x.operands[1]);
  // <>[]p and <>[]q is <>([]p and []q); []<>p or []<>q is its dual.
  const Id bare = is_conjunction ? truth : falsity;
  const std::vector<bool>& lasts = is_conjunction ? is_universal_ : is_eventual_;
  if (x.operands[0] != bare || y.operands[0] != bare || !lasts[x.operands[1]] || !lasts[y.operands[1]])
    return std::nullopt;
  return temporal(x.form, bare, junction(form, {x.operands[1], y.operands[1]}));
}

NormalForms::Id NormalForms::temporal(Form form, Id a, Id b) {
  const bool is_just_b = form == Form::until ? is_eventual_[b] || implies(a, b) : is_universal_[b] || implies(b, a);
  if (is_just_b || (entries_[b].form == form && entries_[b].operands[0] == a)) return b;
  return intern({form, 0, {a, b}});
}

bool NormalForms::implies(Id a, Id b) {
  if (a == b || a == falsity || b == truth) return true;
  if (const auto known = implications_.find({a, b}); known != implications_.end()) return known->second;
  const bool result = implies_by_shape(a, b);
  implications_[{a, b}] = result;
  return result;
}

bool NormalForms::implies_by_shape(Id a, Id b) {
  const Entry& x = entries_[a];
  const Entry& y = entries_[b];
  const auto implies_b = [&](Id part) { return implies(part, b); };
  const auto follows_from_a = [&](Id part) { return implies(a, part); };
  if ((y.form == Form::conjunction || y.form == Form::release) && std::ranges::all_of(y.operands, follows_from_a))
    return true;
  if ((x.form == Form::disjunction || x.form == Form::until) && std::ranges::all_of(x.operands, implies_b)) return true;
  if (x.form == Form::conjunction && std::ranges::any_of(x.operands, implies_b)) return true;
  if (y.form == Form::disjunction && std::ranges::any_of(y.operands, follows_from_a)) return true;
  if (y.form == Form::until && follows_from_a(y.operands[1])) return true;
  if (x.form == Form::release && implies_b(x.operands[1])) return true;
  return x.form == y.form && x.form >= Form::next &&
         std::ranges::equal(x.operands, y.operands, [&](Id p, Id q) { return implies(p, q); });
}

}  // namespace hanrei::engine
