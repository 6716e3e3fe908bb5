#include <fmt/format.h>

#include <algorithm>

#include "bridges/extraction/execution/executor.hpp"

// A loop becomes what any number of its rounds may do: all that a round changes takes any value. Over a collection,
// searches, counts, flags, filters and updates of each member are then given their exact result.
namespace hanrei::extraction {
namespace {

constexpr int most_widenings = 12;
constexpr const char* not_a_pattern = "the loop matches no pattern over a collection";

// A local variable by its number, or a field of a cell.
using Register = std::pair<int, const Field*>;

// What any round may change.
struct Changes {
  struct Kind {
    const Shape* shape = nullptr;
    bool may_be_null = false;

    friend bool operator==(const Kind&, const Kind&) = default;
  };

  std::map<Register, Kind> registers;
  std::set<std::size_t> variables;
  std::map<int, const Shape*> collections;  // with what they hold
  std::set<int> iterators;
  std::set<int> handed_on;
  std::set<const Field*> outside;
  std::set<const Slot*> assignments;
  bool reorders = false;

  friend bool operator==(const Changes&, const Changes&) = default;
};

class Summary {
 public:
  Summary(Executor& executor, Values& locals, const Sweep* sweep, int iterator)
      : executor_(executor),
        locals_(locals),
        sweep_(sweep),
        iterator_(iterator),
        before_(executor.state),
        locals_before_(locals) {}

  // Leaves the executor after any number of rounds.
  void widen(const Executor::Round& round) {
    for (int count = 0; count < most_widenings; ++count) {
      forget();
      const auto outcomes = executor_.explored([&] { return run(round); });
      if (!outcomes) throw TooHard{"one of its loops is not understood"};
      rounds_.clear();
      std::ranges::copy_if(*outcomes, std::back_inserter(rounds_),
                           [](const Outcome& one) { return one.result.is(Value::Kind::entry); });
      const auto is_stale = [&](const Outcome& one) { return one.state.heap.at(iterator_)->is_stale; };
      if (iterator_ >= 0 && std::ranges::any_of(rounds_, is_stale)) throw TooHard{changed_under_way};
      const Changes known = changes_;
      for (const Outcome& one : rounds_) compare(one);
      if (changes_ == known) return;
    }
    throw TooHard{"one of its loops is not understood"};
  }

  // From there, to after one round for each member.
  void complete() {
    const auto advances = [&](const Outcome& one) {
      return iterator_ < 0 || one.state.heap.at(iterator_)->position == 1;
    };
    if (!sweep_->member || !std::ranges::all_of(rounds_, advances)) {
      if (may_refuse()) executor_.approximate("the members of this collection are not known");
      return;
    }
    State& state = executor_.state;
    for (const Outcome& one : rounds_) {
      const auto first = one.state.conditions.begin() + std::ssize(state.conditions);
      Formulas own(first, one.state.conditions.end());
      std::erase_if(own, [&](const Formula& condition) { return contains_formula(facts_of_member(), condition); });
      conditions_.push_back(at_start(all_of(own)));
      is_deterministic_ &= one.state.free_choices == before_.free_choices;
      state.notes.insert(one.state.notes.begin(), one.state.notes.end());
    }
    std::vector<Formulas> ways;
    for (const Formula& condition : conditions_) ways.push_back(conjuncts_of(condition));
    const Formula passes = all_of(executor_.schema.reasoner.either(std::move(ways)));
    const Formula kept = without(passes, executor_.local_to(*sweep_));
    if (!same(kept, passes)) executor_.approximate("a condition in the loop is not understood");
    executor_.assume(kept->op == Op::falsity
                         ? is_empty(sweep_->contents.members)
                         : make_binder(Op::for_all, sweep_->bound, {implies(sweep_->member, kept)}));
    close_variables();
    close_registers();
  }

  [[nodiscard]] Formulas facts_of_member() const {
    Formulas facts = sweep_ != nullptr && sweep_->member ? conjuncts(sweep_->member) : Formulas{};
    if (sweep_ != nullptr && sweep_->contents.size)
      facts.push_back(build(Op::greater, {sweep_->contents.size, number(0)}));
    return facts;
  }

 private:
  // Whether a round goes on only under a condition, other than that references are not null.
  [[nodiscard]] bool may_refuse() const {
    const auto is_presence = [&](const Symbol& symbol) {
      const Unknown* unknown = executor_.unknowns.find(symbol.name);
      return unknown != nullptr && unknown->content != nullptr;
    };
    std::vector<Formulas> ways;
    for (const Outcome& one : rounds_) {
      const Formula own = without(
          all_of({one.state.conditions.begin() + std::ssize(executor_.state.conditions), one.state.conditions.end()}),
          is_presence);
      ways.push_back(conjuncts_of(own));
    }
    return all_of(executor_.schema.reasoner.tidied(executor_.schema.reasoner.either(std::move(ways))))->op != Op::truth;
  }

  static const Value& read(const State& state, const Values& locals, const Register& where) {
    return where.second == nullptr ? locals[where.first] : state.heap.at(where.first)->fields.at(where.second);
  }

  void write(const Register& where, Value value) {
    (where.second == nullptr ? locals_[where.first] : executor_.edit(where.first).fields[where.second]) =
        std::move(value);
  }

  // As something that any value of its shape can stand for.
  Value settled(const Value& value) {
    Value one = executor_.followed(value);
    if (one.is(Value::Kind::ordering)) return executor_.integer(executor_.as_number(one));
    if (!one.is(Value::Kind::object) || one.shape->type == nullptr || one.cell == executor_.state.root_cell) return one;
    if (executor_.schema.holds(one.shape->type)) return executor_.publish(one);
    if (one.shape->is(Shape::Kind::composite)) return executor_.unpack(executor_.pack(one, *one.shape), *one.shape);
    executor_.escape(one);
    return executor_.followed(one);
  }

  Value run(const Executor::Round& round) {
    executor_.assume(all_of(facts_of_member()));
    const State start = executor_.state;
    Values locals = locals_;
    if (!round(locals)) return {};
    for (std::size_t i = 0; i < locals.size(); ++i) {
      if (!same_value(locals[i], locals_[i])) locals[i] = settled(locals[i]);
    }
    for (const auto& [number, old] : std::map(executor_.state.heap)) {
      const auto was = start.heap.find(number);
      if (number == iterator_ || (was != start.heap.end() ? was->second == old : number > start_)) continue;
      const Cell& cell = executor_.cell(number);
      if (cell.type == nullptr && !cell.forward && cell.source.is(Value::Kind::none) && cell.fields.empty()) {
        Contents vague = executor_.blurred(Contents(cell.contents));
        executor_.edit(number).contents = std::move(vague);
      }
      for (const auto& [field, value] : old->fields) {
        if (was == start.heap.end() || same_value(value, was->second->fields.at(field))) continue;
        Value now = settled(value);
        executor_.edit(number).fields[field] = std::move(now);
      }
    }
    return {.kind = Value::Kind::entry, .parts = std::move(locals)};
  }

  void note_change(const Register& where, const Value& value) {
    Changes::Kind& kind = changes_.registers[where];
    kind.may_be_null |= value.is(Value::Kind::null) || value.null != nullptr;
    if (value.is(Value::Kind::null)) return;
    const bool is_small = value.is(Value::Kind::ordering) || (value.shape != nullptr && value.shape->is_primitive() &&
                                                              !value.shape->is(Shape::Kind::token));
    const Shape* shape = is_small ? &executor_.schema.shape_of("I") : value.shape;
    const bool is_plain =
        is_small || value.is(Value::Kind::scalar) || value.is(Value::Kind::composite) || value.is(Value::Kind::object);
    const auto is_count = [](const Shape* one) { return one->is(Shape::Kind::integer) || one->is_primitive(); };
    if (is_plain && kind.shape != nullptr && kind.shape != shape && is_count(kind.shape) && is_count(shape)) {
      if (shape->is(Shape::Kind::token)) kind.shape = shape;
      return;
    }
    if (!is_plain || (kind.shape != nullptr && kind.shape != shape))
      throw TooHard{"a variable of one of its loops is not understood"};
    kind.shape = shape;
  }

  void compare_cell(int number, const Cell& now) {
    const Cell& was = executor_.cell(number);
    if (same_cell(was, now)) return;
    if (now.forward && !was.forward) {
      if (was.type == nullptr || number == executor_.state.root_cell)
        throw TooHard{"one of its loops stores a collection"};
      changes_.handed_on.insert(number);
    } else if (!was.source.is(Value::Kind::none)) {
      changes_.iterators.insert(number);
    } else if (was.type == nullptr && was.fields.empty()) {
      const Shape*& element = changes_.collections[number];
      if (element != nullptr && now.contents.element != nullptr && element != now.contents.element)
        throw TooHard{"one of its loops fills a collection with different things"};
      if (now.contents.element != nullptr) element = now.contents.element;
    } else if (was.type == nullptr) {
      throw TooHard{"one of its loops changes a static field"};
    }
    for (const auto& [field, value] : now.fields) {
      if (same_value(value, was.fields.at(field))) continue;
      note_change({number, field}, value);
      note_change({number, field}, was.fields.at(field));
    }
  }

  void compare(const Outcome& round) {
    const State& state = executor_.state;
    changes_.reorders |= round.state.reordered != state.reordered;
    for (std::size_t i = 0; i < locals_.size(); ++i) {
      if (same_value(locals_[i], round.result.parts[i])) continue;
      note_change({i, nullptr}, round.result.parts[i]);
      note_change({i, nullptr}, locals_[i]);
    }
    for (std::size_t i = 0; i < state.variables.size(); ++i) {
      if (!same(state.variables[i], round.state.variables[i])) changes_.variables.insert(i);
    }
    for (const auto& [number, cell] : round.state.heap) {
      if (number != iterator_ && (number < start_ || state.heap.contains(number))) compare_cell(number, *cell);
    }
    for (const auto& [field, write] : round.state.outside) {
      if (!state.outside.contains(field) || state.outside.at(field).serial != write.serial)
        changes_.outside.insert(field);
    }
    for (const auto& [slot, serial] : round.state.assignments) {
      if (!state.assignments.contains(slot) || state.assignments.at(slot) != serial) changes_.assignments.insert(slot);
    }
  }

  void forget() {
    State& state = executor_.state;
    state = before_;
    locals_ = locals_before_;
    for (const int number : changes_.handed_on)
      settled({.kind = Value::Kind::object,
               .shape = &executor_.schema.shape_of(executor_.cell(number).type->descriptor()),
               .cell = number});
    for (const auto& [where, kind] : changes_.registers) {
      if (!changes_.handed_on.contains(where.first) || where.second == nullptr)
        write(where, settled(Value(read(state, locals_, where))));
    }
    for (const auto& [number, element] : changes_.collections) {
      Contents vague = executor_.blurred(Contents(executor_.cell(number).contents));
      if (element != nullptr) vague.element = element;
      executor_.edit(number).contents = std::move(vague);
    }
    if (!changes_.variables.empty() || changes_.reorders) state.reordered = executor_.serial();
    entered_ = state;
    locals_entered_ = locals_;
    for (const std::size_t variable : changes_.variables) executor_.forget_variable(variable, not_a_pattern);
    for (const auto& [where, kind] : changes_.registers) {
      if (changes_.handed_on.contains(where.first) && where.second != nullptr) continue;
      Value any = kind.shape != nullptr ? executor_.lost(*kind.shape, not_a_pattern, kind.may_be_null)
                                        : Value{Value::Kind::null};
      any.is_trusted = false;
      write(where, std::move(any));
    }
    for (const int number : changes_.iterators) executor_.edit(number).position = -1;
    for (const Field* field : changes_.outside) state.outside[field] = {executor_.serial()};
    for (const Slot* slot : changes_.assignments) state.assignments[slot] = executor_.serial();
  }

  // The new value that a round gives the function at the member, if that is all it does to it.
  [[nodiscard]] Formula at_member(const Formula& forgotten, const Formula& after) const {
    const bool fits = after->op == Op::overriding && same(after->operands[0], forgotten) &&
                      is_point(after->operands[1]) && sweep_->element.is(Value::Kind::scalar) &&
                      same(after->operands[1]->operands[0]->operands[0], sweep_->element.term);
    return fits ? after->operands[1]->operands[0]->operands[1] : nullptr;
  }

  [[nodiscard]] bool is_pointwise(std::size_t variable) const {
    const Formula& forgotten = executor_.state.variables[variable];
    return std::ranges::all_of(rounds_, [&](const Outcome& one) {
      return same(one.state.variables[variable], forgotten) || at_member(forgotten, one.state.variables[variable]);
    });
  }

  // A member that comes only once still has the fields that it had before the loop.
  [[nodiscard]] Formula at_start(Formula formula) const {
    for (const std::size_t variable : changes_.variables) {
      if (!sweep_->has_no_repeats() || !sweep_->element.is(Value::Kind::scalar) || !is_pointwise(variable)) continue;
      formula = replaced(formula, make(Op::apply, {executor_.state.variables[variable], sweep_->element.term}),
                         build(Op::apply, {entered_.variables[variable], sweep_->element.term}));
    }
    return formula;
  }

  // A new value, and for which members a round gives it.
  struct Case {
    Formula after;
    Formula when;
  };

  [[nodiscard]] std::vector<Case> cases_of(const Formula& forgotten, const Formulas& afters) const {
    std::vector<Case> cases;
    for (const Formula& after : afters) {
      if (same(after, forgotten) || std::ranges::any_of(cases, [&](const Case& one) { return same(one.after, after); }))
        continue;
      std::vector<Formulas> ways;
      for (std::size_t i = 0; i < afters.size(); ++i) {
        if (same(afters[i], after)) ways.push_back(conjuncts_of(conditions_[i]));
      }
      cases.push_back({after, ways.size() == afters.size()
                                  ? truth(true)
                                  : all_of(executor_.schema.reasoner.either(std::move(ways)))});
    }
    return cases;
  }

  // What the rounds of one case make of `so_far`: a count, or members that are added, removed or updated. Else null.
  [[nodiscard]] Formula accumulated(const Formula& so_far, const Formula& forgotten, const Case& one) const {
    const eventb::Node& after = *one.after;
    const auto all = [&](const Formula& value) {
      return set_where(sweep_->bound, all_of({sweep_->member, one.when}), value);
    };
    if (after.type.is(Type::Kind::integer)) {
      const auto step = value_of(build(Op::subtract, {one.after, forgotten}));
      Formula count = one.when->op == Op::truth ? sweep_->contents.size : nullptr;
      if (sweep_->has_no_repeats() && sweep_->member->op == Op::member)
        count = build(Op::cardinality, {all(sweep_->member->operands[0])});
      if (!step || !count) return nullptr;
      return build(*step < 0 ? Op::subtract : Op::add, {so_far, build(Op::multiply, {number(std::abs(*step)), count})});
    }
    const bool adds_or_removes = (after.op == Op::set_union || after.op == Op::set_difference) &&
                                 same(after[0], forgotten) && is_single(after[1]);
    if (!adds_or_removes && !at_member(forgotten, one.after)) return nullptr;
    const Formula change = at_start(after[1]->operands[0]);
    return mentions_any(change, executor_.local_to(*sweep_)) ? nullptr : build(after.op, {so_far, all(change)});
  }

  // Null unless all rounds that change it follow one pattern.
  Formula closed_form(const Formula& start, const Formula& forgotten, const Formulas& afters) {
    const SymbolTest is_local = executor_.local_to(*sweep_);
    const std::vector<Case> cases = cases_of(forgotten, afters);
    const auto is_clear = [&](const Case& one) {
      const bool commutes = one.after->op == cases[0].after->op || start->type.is(Type::Kind::integer);
      return commutes && (one.when->op == Op::truth || is_deterministic_) && !mentions_any(one.when, is_local);
    };
    if (!std::ranges::all_of(cases, is_clear)) return nullptr;
    const auto is_of_round = [&](const Symbol& one) {
      return is_local(one) || std::ranges::count(sweep_->bound, one) > 0;
    };
    if (cases.size() == 1 && !mentions_any(cases[0].after, is_of_round)) {
      const bool is_set =
          executor_.decide(make_binder(Op::exists, sweep_->bound, {all_of({sweep_->member, cases[0].when})}));
      return is_set ? cases[0].after : start;
    }
    Formula result = start;
    for (const Case& one : cases) result = result ? accumulated(result, forgotten, one) : nullptr;
    return result;
  }

  void close_variables() {
    Formulas closed = executor_.state.variables;
    for (const std::size_t variable : changes_.variables) {
      Formulas afters;
      for (const Outcome& one : rounds_) {
        afters.push_back(one.state.variables[variable]);
        if (!same(afters.back(), closed[variable]))
          executor_.state.assigned_at[variable] = one.state.assigned_at[variable];
      }
      if (Formula exact = closed_form(entered_.variables[variable], closed[variable], afters))
        closed[variable] = std::move(exact);
    }
    closed_ = std::move(closed);
  }

  void close_registers() {
    for (const auto& [where, kind] : changes_.registers) {
      if (kind.may_be_null || kind.shape == nullptr ||
          (where.second != nullptr && changes_.handed_on.contains(where.first)))
        continue;
      const auto term_of = [&](const Value& value) -> Formula {
        if (!value.is_scalar(Shape::Kind::boolean)) return value.is(Value::Kind::scalar) ? value.term : nullptr;
        return value.term->op == Op::truth || value.term->op == Op::falsity
                   ? number(value.term->op == Op::truth ? 1 : 0)
                   : nullptr;
      };
      Formulas terms{term_of(read(entered_, locals_entered_, where)), term_of(read(executor_.state, locals_, where))};
      for (const Outcome& one : rounds_) terms.push_back(term_of(read(one.state, one.result.parts, where)));
      if (std::ranges::any_of(terms, [&](const Formula& term) { return !term || term->type != kind.shape->sort; }))
        continue;
      if (const Formula exact = closed_form(terms[0], terms[1], {terms.begin() + 2, terms.end()}))
        write(where, {Value::Kind::scalar, kind.shape, exact});
    }
    executor_.state.variables = closed_;
  }

  Executor& executor_;
  Values& locals_;
  const Sweep* sweep_;
  int iterator_;
  int start_ = executor_.serial();
  State before_;
  Values locals_before_;
  State entered_;
  Values locals_entered_;
  Changes changes_;
  Outcomes rounds_;
  Formulas conditions_;  // of each of those, about the member
  Formulas closed_;
  bool is_deterministic_ = true;
};

}  // namespace

SymbolTest Executor::local_to(const Sweep& sweep) const {
  return [this, &sweep](const Symbol& symbol) {
    const Unknown* unknown = unknowns.find(symbol.name);
    return unknown != nullptr && unknown->source.birth >= sweep.start && std::ranges::count(sweep.bound, symbol) == 0;
  };
}

Sweep Executor::sweep_of(const Contents& contents, const std::string& hint, const Formula& position) {
  Sweep sweep{serial(), contents.form == Contents::Form::listed ? blurred(contents) : contents};
  const Shape* shape = contents.entries ? contents.key : sweep.contents.element;
  if (shape == nullptr) shape = &schema.shape_of("Ljava/lang/Object;");
  const bool is_users = shape->type != nullptr && shape->type->is_own();
  std::string name = !hint.empty() ? hint : is_users ? std::string(simple_name(shape->descriptor)) : "item";
  if (name[0] >= 'A' && name[0] <= 'Z') name[0] += 'a' - 'A';
  if (sweep.contents.form == Contents::Form::unknown) {
    sweep.element = any(*shape, {Source::Role::lost, name, note("the members of this collection are not known")},
                        !shape->is_storable);
    return sweep;
  }
  const std::string key =
      position ? fmt::format("{} at {} in {}", state.reordered, to_text(position), to_text(contents.members))
               : std::to_string(serial());
  sweep.element = any(key, *shape, {Source::Role::chosen, name}, false);
  for (const Formula& leaf : leaves_of(sweep.element, *shape)) {
    sweep.bound.push_back(symbol_of(leaf));
    if (shape->is(Shape::Kind::instance)) unknowns.at(leaf).definition.clear();
  }
  const Formula member = pack(sweep.element, *shape);
  sweep.member = build(Op::member, {member, contents.members});
  if (contents.entries)
    sweep.element = {.kind = Value::Kind::entry,
                     .parts = {sweep.element, unpack(build(Op::apply, {contents.entries, member}), *contents.element)}};
  return sweep;
}

bool Executor::summarise(Values& locals, const Sweep* sweep, const Round& round, int iterator) {
  Summary summary(*this, locals, sweep, iterator);
  summary.widen(round);
  if (sweep == nullptr) return false;
  if (choose(2) == 1) {
    summary.complete();
    return true;
  }
  assume(all_of(summary.facts_of_member()));
  return false;
}

}  // namespace hanrei::extraction
