#include <algorithm>
#include <cassert>
#include <ranges>

#include "bridges/extraction/execution/executor.hpp"

// Branching, and merging what ends alike.
namespace hanrei::extraction {
namespace {

constexpr std::size_t most_paths = 600;
constexpr std::size_t most_outcomes = 96;

bool same_values(const Values& a, const Values& b) { return std::ranges::equal(a, b, same_value); }

bool same_effects(const State& a, const State& b) {
  const auto same_entry = [](const auto& x, const auto& y) {
    return x.first == y.first && same_cell(*x.second, *y.second);
  };
  return std::ranges::equal(a.variables, b.variables, eventb::same) && a.root_cell == b.root_cell &&
         a.assignments == b.assignments && a.replaced == b.replaced && std::ranges::equal(a.heap, b.heap, same_entry);
}

void add_cells(const Value& value, std::vector<int>& cells) {
  if (value.cell >= 0) cells.push_back(value.cell);
  for (const Value& part : value.parts) add_cells(part, cells);
}

void add_cells(const Cell& cell, std::vector<int>& cells) {
  for (const auto& [field, value] : cell.fields) add_cells(value, cells);
  for (const Value& item : cell.contents.items) add_cells(item, cells);
  for (const Value& key : cell.contents.keys) add_cells(key, cells);
  if (cell.forward) add_cells(*cell.forward, cells);
  add_cells(cell.source, cells);
  add_cells(cell.current, cells);
}

// A disjunction is placed where its first part was decided.
Site site_of(const Formula& condition, const Outcomes& outcomes, std::size_t first_new) {
  Formula first = condition;
  while (first->op == Op::disjunction || first->op == Op::conjunction) first = Formula(first->operands[0]);
  for (const Outcome& one : outcomes) {
    for (std::size_t i = first_new; i < one.state.conditions.size(); ++i) {
      const Formula& other = one.state.conditions[i];
      const bool has_same_subject =
          !other->operands.empty() && !first->operands.empty() && same(other->operands[0], first->operands[0]);
      if (has_same_subject || same(other, condition)) return one.state.decided_at[i];
    }
  }
  return {};
}

// Sets a variable for as long as it lives.
template <typename T>
class Restoring {
 public:
  Restoring(T& variable, T value) : variable_(variable), old_(std::exchange(variable, std::move(value))) {}
  Restoring(const Restoring&) = delete;
  Restoring& operator=(const Restoring&) = delete;
  ~Restoring() { variable_ = std::move(old_); }

  [[nodiscard]] const T& old() const { return old_; }

 private:
  T& variable_;
  T old_;
};

}  // namespace

bool same_value(const Value& a, const Value& b) {
  return a.kind == b.kind && a.shape == b.shape && a.cell == b.cell && a.slot == b.slot && a.tag == b.tag &&
         a.view == b.view && a.is_read_only == b.is_read_only && same_or_absent(a.term, b.term) &&
         same_or_absent(a.null, b.null) && a.target.name == b.target.name && a.target.owner == b.target.owner &&
         a.target.descriptor == b.target.descriptor && same_values(a.parts, b.parts);
}

bool same_cell(const Cell& a, const Cell& b) {
  if (&a == &b) return true;
  const Contents& x = a.contents;
  const Contents& y = b.contents;
  const auto same_field = [](const auto& one, const auto& other) {
    return one.first == other.first && same_value(one.second, other.second);
  };
  return std::ranges::equal(a.fields, b.fields, same_field) &&
         same_value(a.forward.value_or(Value{}), b.forward.value_or(Value{})) && a.is_shared == b.is_shared &&
         a.position == b.position && a.phase == b.phase && a.is_stale == b.is_stale &&
         a.has_fixed_size == b.has_fixed_size && same_value(a.current, b.current) && x.form == y.form &&
         x.element == y.element && same_values(x.items, y.items) && same_values(x.keys, y.keys) &&
         same_or_absent(x.members, y.members) && same_or_absent(x.size, y.size);
}

Executor::Executor(Schema& schema, Findings& findings, const Budget& budget)
    : schema(schema), survey(schema.survey), findings(findings), budget_(budget) {}

State Executor::first_state() const { return {schema.identifiers, std::vector<Site>(schema.identifiers.size())}; }

bool Executor::has_changed() const {
  return !is_initialising && !std::ranges::equal(state.variables, schema.identifiers, eventb::same);
}

Site Executor::site() const {
  const auto is_domains = [&](const Site& one) {
    const Class& owner = *one.method->owner;
    return &owner == schema.root.type || schema.holds(&owner) ||
           (schema.is_inside(owner) && !survey.fields_of(owner).empty());
  };
  const auto inside_out = std::views::reverse(stack);
  const auto found = std::ranges::find_if(inside_out, is_domains);
  return found != inside_out.end() ? *found : stack.empty() ? Site{} : stack.back();
}

void Executor::fail(std::string_view exception) const {
  throw Thrown{std::string(exception), site()};
}  // NOLINT(misc-throw-by-value-catch-by-reference)

void Executor::learn(std::set<const Field*> Findings::* kind, const Field& field) {
  // The path may be dropped only because it will be run again with another schema.
  if ((schema.findings.*kind).contains(&field))
    throw TooHard{"what it stores in " + field.title() + " is not understood"};
  (findings.*kind).insert(&field);
  throw DeadEnd{};
}

Executor::Turn& Executor::turn(const std::function<Turn()>& first_time) {
  Trail& trail = *trail_;
  if (trail.next == trail.turns.size()) trail.turns.push_back(first_time());
  return trail.turns[trail.next++];
}

int Executor::serial() {
  return static_cast<int>(turn([&] {
                            unknowns.add({}, Type::boolean());
                            return Turn{static_cast<std::size_t>(unknowns.count() - 1), 0};
                          }).taken);
}

std::size_t Executor::choose(std::size_t count) {
  if (count == 0) throw DeadEnd{};
  if (count > 1) ++state.free_choices;
  return turn([&] { return Turn{0, count}; }).taken;
}

void Executor::assume(const Formula& predicate) {
  const Formula left = known(predicate);
  if (left->op == Op::falsity) throw DeadEnd{};
  if (left->op == Op::truth) return;
  std::ranges::copy(conjuncts(left), std::back_inserter(state.conditions));
  state.decided_at.resize(state.conditions.size(), site());
}

bool Executor::decide(const Formula& predicate) {
  const Formula left = known(predicate);
  if (left->op == Op::truth || left->op == Op::falsity) return left->op == Op::truth;
  const bool holds = turn([] { return Turn{0, 2}; }).taken == 0;
  assume(holds ? left : opposite(left));
  return holds;
}

Formula Executor::known(const Formula& predicate) {
  if (predicate->op != Op::truth && predicate->op != Op::falsity) steps += state.conditions.size() * size_of(predicate);
  return schema.reasoner.given(state.conditions, predicate);
}

Formula Executor::pick_constant(const Formula& term) {
  const Formulas candidates = schema.reasoner.candidates(state.conditions, term);
  if (candidates.empty()) throw DeadEnd{};
  const Formula& picked = candidates[turn([&] { return Turn{0, candidates.size()}; }).taken];
  assume(build(Op::equal, {term, picked}));
  return picked;
}

bool Executor::may_be_caught() const {
  return std::ranges::any_of(stack, [](const Site& at) {
    const std::uint16_t pc = at.method->instructions[at.instruction].pc;
    return std::ranges::any_of(at.method->code.handlers,
                               [&](const auto& handler) { return handler.begin <= pc && pc < handler.end; });
  });
}

void Executor::collect_garbage(Outcome& outcome, int first_new) const {
  auto& heap = outcome.state.heap;
  std::vector<int> open{outcome.state.root_cell};
  add_cells(outcome.result, open);
  for (const auto& [number, cell] : heap) {
    if (number < first_new || permanent_.contains(number)) open.push_back(number);
  }
  for (const auto& [field, write] : outcome.state.outside) add_cells(write.value, open);
  for (const auto& [assignment, number] : outcome.state.replaced) open.push_back(number);
  std::set<int> reached;
  while (!open.empty()) {
    const auto found = heap.find(open.back());
    open.pop_back();
    if (found != heap.end() && reached.insert(found->first).second) add_cells(*found->second, open);
  }
  std::erase_if(heap, [&](const auto& entry) { return !reached.contains(entry.first); });
}

Outcomes Executor::explore(const Work& work) {
  Trail trail;
  const Restoring own_trail(trail_, &trail);
  const Restoring start(state, State{});
  const int first_new = unknowns.count();
  const std::size_t depth = stack.size();
  Outcomes outcomes;
  for (std::size_t paths = 1;; ++paths) {
    budget_.check();
    if (paths > most_paths) throw TooHard{"it has too many paths"};
    state = start.old();
    steps += state.heap.size() + state.conditions.size() + state.variables.size() / 4;
    trail.next = 0;
    try {
      Value result = work();
      collect_garbage(outcomes.emplace_back(Outcome{std::move(state), std::move(result)}), first_new);
    } catch (const Thrown& thrown) {
      assert(stack.size() == depth);
      if (keeps_refusals || has_changed() || may_be_caught())
        collect_garbage(outcomes.emplace_back(Outcome{std::move(state), {}, thrown.type, thrown.site}), first_new);
    } catch (const DeadEnd&) {  // NOLINT(bugprone-empty-catch): no run takes this path
    }
    while (!trail.turns.empty() && trail.turns.back().taken + 1 >= trail.turns.back().count) trail.turns.pop_back();
    if (trail.turns.empty()) return outcomes;
    ++trail.turns.back().taken;
  }
}

Outcome Executor::join(Outcomes alike, bool are_truths) {
  Outcome joined = alike[0];
  if (alike.size() == 1) return joined;
  const std::ptrdiff_t common = std::ssize(state.conditions);
  std::vector<Formulas> ways;
  std::vector<Formulas> true_ways;
  for (const Outcome& one : alike) {
    ways.emplace_back(one.state.conditions.begin() + common, one.state.conditions.end());
    if (one.state.reordered != joined.state.reordered)
      joined.state.reordered = Unknowns::number_of(unknowns.add({}, Type::boolean()).identifier->name);
    joined.state.notes.insert(one.state.notes.begin(), one.state.notes.end());
    joined.state.free_choices = std::max(joined.state.free_choices, one.state.free_choices);
    for (const auto& [field, write] : one.state.outside) joined.state.outside.try_emplace(field);
    if (!are_truths || one.result.term->op == Op::falsity) continue;
    true_ways.push_back(ways.back());
    if (one.result.term->op != Op::truth) true_ways.back().push_back(one.result.term);
  }
  for (auto& [field, write] : joined.state.outside) {
    const auto agrees = [&, key = field, serial = write.serial](const Outcome& one) {
      return one.state.outside.contains(key) && one.state.outside.at(key).serial == serial;
    };
    if (std::ranges::all_of(alike, agrees)) continue;
    write = {unknowns.count()};
    unknowns.add({}, Type::boolean());
  }
  joined.state.conditions.resize(common);
  joined.state.decided_at.resize(common);
  for (const Formula& condition : schema.reasoner.either(std::move(ways))) {
    if (size_of(condition) > largest_formula) {
      joined.state.notes.insert(note("a condition is too long to keep"));
      ++joined.state.free_choices;
      continue;
    }
    joined.state.conditions.push_back(condition);
    joined.state.decided_at.push_back(site_of(condition, alike, common));
  }
  if (!are_truths) return joined;
  const Formula result = all_of(schema.reasoner.either(std::move(true_ways)));
  joined.result = size_of(result) <= largest_formula && joined.state.free_choices == state.free_choices
                      ? boolean(schema.reasoner.given(joined.state.conditions, result))
                      : make_any(schema.shape_of("Z"),
                                 {Source::Role::lost, "unknown", note("a condition is too long to keep")}, false);
  return joined;
}

Outcomes Executor::merge(Outcomes outcomes) {
  // Without a free choice the conditions exclude each other, and so they can tell a boolean result.
  const bool are_truths = std::ranges::all_of(outcomes, [&](const Outcome& one) {
    return !one.thrown.empty() || (one.result.is_scalar(Shape::Kind::boolean) && !one.result.null &&
                                   one.state.free_choices == state.free_choices);
  });
  std::vector<Outcomes> groups;
  for (Outcome& one : outcomes) {
    auto group = std::ranges::find_if(groups, [&](const Outcomes& others) {
      const bool is_same_check = !keeps_refusals || others[0].thrown_at.place() == one.thrown_at.place();
      return others[0].thrown == one.thrown && is_same_check &&
             (are_truths || same_value(others[0].result, one.result)) && same_effects(others[0].state, one.state);
    });
    if (group == groups.end()) group = groups.emplace(group);
    group->push_back(std::move(one));
  }
  if (groups.size() > most_outcomes) throw TooHard{"it has too many paths"};
  Outcomes joined;
  joined.reserve(groups.size());
  for (Outcomes& group : groups) {
    const bool returns = group[0].thrown.empty();
    joined.push_back(join(std::move(group), are_truths && returns));
  }
  return joined;
}

Outcomes Executor::run_from(State start, const Work& work) {
  const Restoring own_state(state, std::move(start));
  const Restoring own_stack(stack, {});
  return merge(explore(work));
}

std::shared_ptr<const Outcomes> Executor::explored(const Work& work) {
  return turn([&] {
           try {
             return Turn{0, 1, std::make_shared<const Outcomes>(merge(explore(work)))};
           } catch (const TooHard& hard) {
             hardship_ = hard.why;
             return Turn{};
           }
         })
      .outcomes;
}

std::optional<Value> Executor::merged(const Work& work) {
  const auto outcomes = explored(work);
  if (!outcomes) return std::nullopt;
  if (outcomes->empty()) throw DeadEnd{};
  const Outcome& taken = (*outcomes)[turn([&] { return Turn{0, outcomes->size()}; }).taken];
  state = taken.state;
  if (!taken.thrown.empty()) throw Thrown{taken.thrown, taken.thrown_at};
  return taken.result;
}

}  // namespace hanrei::extraction
