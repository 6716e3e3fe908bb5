#include <algorithm>

#include "bridges/extraction/library/models.hpp"

// The operations that all collections share, for each form of their contents.
namespace hanrei::extraction {
namespace {

using Form = Contents::Form;

constexpr const char* unknown_members = "the members of this collection are not known";

bool is_pure(const State& before, const Outcome& after) {
  const auto is_kept = [&](const auto& entry) { return same_cell(*entry.second, *after.state.heap.at(entry.first)); };
  const auto same_write = [](const auto& a, const auto& b) { return a.second.serial == b.second.serial; };
  return after.thrown.empty() && std::ranges::equal(before.variables, after.state.variables, eventb::same) &&
         std::ranges::all_of(before.heap, is_kept) &&
         std::ranges::equal(before.outside, after.state.outside, same_write);
}

Formula lost_count(Executor& executor, const std::string& why) {
  return executor.new_unknown(
      Type::integer(), {Source::Role::lost, "count", executor.note(why)},
      [](const Formula& count) { return Formulas{make(Op::member, {count, make(Op::naturals)})}; });
}

// Nothing unless the stage has no effect, and a formula says what it gives.
std::optional<Contents> comprehension_of(Executor& executor, const Contents& contents, const Stage& stage) {
  const Sweep sweep = executor.sweep_of(contents);
  const auto outcomes = executor.explored([&] {
    executor.assume(sweep.member);
    const Answer made = stage(sweep.element);
    if (!made) return Value{};
    const Value value = executor.dereference(*made);
    if (value.shape == nullptr || !value.shape->is_storable || value.is(Value::Kind::root)) throw TooHard{};
    return Value{Value::Kind::scalar, value.shape, executor.pack(value, *value.shape)};
  });
  if (!outcomes) return std::nullopt;
  const SymbolTest is_local = executor.local_to(sweep);
  const Formula itself = contents.entries ? nullptr : executor.pack(sweep.element, *contents.element);
  Contents result{Container::list, Form::symbolic, {}, {}, nullptr, contents.element};
  bool is_closed = true;
  bool is_subset = true;
  bool keeps_all = true;
  for (const Outcome& one : *outcomes) {
    if (!is_pure(executor.state, one)) return std::nullopt;
    executor.state.notes.insert(one.state.notes.begin(), one.state.notes.end());
    keeps_all &= one.result.term != nullptr;
    if (!one.result.term) continue;
    Formulas own(one.state.conditions.begin() + std::ssize(executor.state.conditions), one.state.conditions.end());
    std::erase_if(own, [&](const Formula& condition) { return contains_formula(conjuncts(sweep.member), condition); });
    own.insert(own.begin(), sweep.member);
    const Formula part = set_where(sweep.bound, all_of(own), one.result.term);
    if (result.members && result.members->type != part->type) return std::nullopt;
    is_closed &= !mentions_any(part, is_local) && one.state.free_choices == executor.state.free_choices;
    is_subset &= same_or_absent(one.result.term, itself);
    result.members = result.members ? build(Op::set_union, {result.members, part}) : part;
    result.element = one.result.shape;
  }
  if (!result.members) return Contents{};
  if (!is_closed && !is_subset) return std::nullopt;
  if (!is_closed) {
    result.members = executor.new_unknown(
        contents.members->type, {Source::Role::lost, "some", executor.note("a filter is not understood")},
        [&](const Formula& some) { return Formulas{make(Op::subset, {some, contents.members})}; });
  }
  if (is_subset && !contents.size) return result;
  result.size = keeps_all ? size_of(executor, contents)
                          : lost_count(executor, "it is not known how often a list holds each member");
  return result;
}

}  // namespace

bool stops_at_member(Executor& executor, const Contents& contents, Values& carried,
                     const std::function<bool(const Value&, Values&)>& body) {
  if (contents.form == Form::listed)
    return !std::ranges::all_of(contents.items, [&](const Value& item) { return body(item, carried); });
  const Sweep sweep = executor.sweep_of(contents);
  if (executor.summarise(carried, &sweep, [&](Values& locals) { return body(sweep.element, locals); })) return false;
  if (body(sweep.element, carried)) throw DeadEnd{};
  return true;
}

void for_each_member(Executor& executor, const Contents& contents, const std::function<void(const Value&)>& body) {
  Values nothing;
  stops_at_member(executor, contents, nothing, [&](const Value& member, Values& /*carried*/) {
    body(member);
    return true;
  });
}

Answer find_member(Executor& executor, const Contents& contents, const Test& test) {
  Values nothing;
  Value last;
  const bool is_found = stops_at_member(executor, contents, nothing, [&](const Value& member, Values& /*carried*/) {
    last = member;
    return !test(member);
  });
  return is_found ? Answer(last) : std::nullopt;
}

Answer some_member(Executor& executor, const Contents& contents, const Formula& position) {
  if (executor.decide(has_no_members(executor, contents))) return std::nullopt;
  if (contents.container == Container::list) executor.approximate("the order of a list is not kept");
  if (contents.form == Form::listed) return contents.items[executor.choose(contents.items.size())];
  const Sweep sweep = executor.sweep_of(contents, {}, position);
  if (sweep.member) executor.assume(sweep.member);
  return sweep.element;
}

Contents gathered(Executor& executor, const Contents& contents, const Stage& stage, Container container) {
  if (auto exact = contents.form == Form::symbolic ? comprehension_of(executor, contents, stage) : std::nullopt)
    return executor.contents_of(copy_of(executor, *exact, container));
  const Value result = executor.collection_of({container});
  for_each_member(executor, contents, [&](const Value& member) {
    if (const Answer made = stage(member)) add_member(executor, result, *made);
  });
  return executor.contents_of(result);
}

Value copy_of(Executor& executor, const Contents& contents, Container container) {
  Contents copy = contents;
  copy.container = container;
  if (container != Container::set || contents.container == Container::set)
    return executor.collection_of(std::move(copy));
  if (contents.form == Form::listed) {
    Value set = executor.collection_of({container});
    for (const Value& item : contents.items) add_member(executor, set, item);
    return set;
  }
  if (contents.form == Form::symbolic && !contents.element->has_exact_equality)
    return executor.collection_of(executor.blurred(copy));
  copy.size = nullptr;
  return executor.collection_of(std::move(copy));
}

Formula size_of(Executor& executor, const Contents& contents) {
  if (contents.form == Form::listed) return number(std::ssize(contents.items));
  if (contents.form == Form::unknown) return lost_count(executor, unknown_members);
  const bool is_map = contents.container == Container::map;
  return contents.size ? contents.size
                       : build(Op::cardinality, {is_map ? build(Op::domain, {contents.members}) : contents.members});
}

Formula has_no_members(Executor& executor, const Contents& contents) {
  return build(Op::equal, {size_of(executor, contents), number(0)});
}

Formula has_member(Executor& executor, const Contents& contents, const Value& value) {
  if (contents.form == Form::unknown) return executor.lost_truth(unknown_members);
  if (contents.form == Form::listed) {
    Formulas cases;
    for (const Value& item : contents.items) cases.push_back(executor.equal_values(value, item));
    return any_of(cases);
  }
  if (is_absent(executor, value)) return truth(false);
  const Value wanted = executor.dereference(value);
  if (!contents.element->has_exact_equality || contents.entries)
    return truth(find_member(executor, contents, [&](const Value& member) {
                   return executor.decide(executor.equal_values(wanted, member));
                 }).has_value());
  if (wanted.is(Value::Kind::object) && contents.element->is(Shape::Kind::instance)) return truth(false);
  return build(Op::member, {executor.pack(wanted, *contents.element), contents.members});
}

Formula add_member(Executor& executor, const Value& collection, const Value& value) {
  Contents contents = executor.contents_of(collection);
  const bool is_set = contents.container == Container::set;
  if (contents.form == Form::unknown) {
    executor.set_contents(collection, executor.blurred(contents, value));
    return is_set ? executor.lost_truth(unknown_members) : truth(true);
  }
  const Value now = executor.followed(collection);
  if (contents.form == Form::symbolic && is_absent(executor, value)) {
    if (now.slot == nullptr) throw TooHard{"it puts null into a collection"};
    executor.learn(&Findings::untracked, *now.slot->field);
  }
  const bool is_plain_set =
      is_set && contents.form == Form::symbolic && contents.element->has_exact_equality && !contents.size;
  const Formula is_there = is_set ? has_member(executor, contents, value) : truth(false);
  if (!is_plain_set && executor.decide(is_there)) return truth(false);
  if (contents.form == Form::listed) {
    contents.items.push_back(value);
  } else {
    const Formula item = executor.pack(executor.dereference(value), *contents.element);
    const bool is_apart = (is_set && (is_plain_set || contents.element->is(Shape::Kind::instance))) ||
                          executor.is_newer(item, contents.members) ||
                          executor.known(build(Op::member, {item, contents.members}))->op == Op::falsity;
    if (contents.size || !is_apart) contents.size = build(Op::add, {size_of(executor, contents), number(1)});
    contents.members = build(Op::set_union, {contents.members, singleton(item)});
  }
  executor.set_contents(collection, contents);
  return is_plain_set ? opposite(is_there) : truth(true);
}

void remove_member(Executor& executor, const Value& collection, const Value& member) {
  if (collection.view == Value::View::keys || collection.view == Value::View::entries) {
    remove_key(executor, view_of(collection, Value::View::whole),
               collection.view == Value::View::keys || member.parts.empty() ? member : member.parts[0]);
    return;
  }
  Contents contents = executor.contents_of(collection);
  if (contents.form == Form::listed) {
    const auto item = std::ranges::find_if(contents.items, [&](const Value& one) { return same_value(one, member); });
    if (item == contents.items.end()) throw TooHard{"it removes from a collection in a way that is not understood"};
    contents.items.erase(item);
  } else if (contents.form == Form::symbolic) {
    if (contents.size) {
      executor.assume(build(Op::greater, {contents.size, number(0)}));
      contents.size = build(Op::subtract, {contents.size, number(1)});
      executor.approximate("it is not known how often a list holds each member");
    }
    if (contents.size && executor.choose(2) == 1) {
      executor.assume(build(Op::greater, {contents.size, number(0)}));
    } else {
      contents.members =
          build(Op::set_difference, {contents.members, singleton(executor.pack(member, *contents.element))});
    }
  }
  executor.set_contents(collection, contents);
}

Formula remove_equal(Executor& executor, const Value& collection, const Value& value) {
  const Contents contents = executor.contents_of(collection);
  if (contents.form == Form::symbolic && contents.element->has_exact_equality && !contents.entries) {
    Formula is_there = has_member(executor, contents, value);
    if (contents.size ? !executor.decide(is_there) : executor.known(is_there)->op == Op::falsity) return truth(false);
    remove_member(executor, collection, executor.dereference(value));
    return is_there;
  }
  const Answer found = find_member(
      executor, contents, [&](const Value& member) { return executor.decide(executor.equal_values(value, member)); });
  if (found) remove_member(executor, collection, *found);
  return truth(found.has_value());
}

Formula remove_where(Executor& executor, const Value& collection, const Test& test) {
  const bool is_view = collection.view != Value::View::whole;
  const Value whole = view_of(collection, Value::View::whole);
  const Contents seen = executor.contents_of(is_view ? view_of(collection, Value::View::entries) : collection);
  const auto if_hit = [&](const Value& member) -> Answer {
    if (!is_view) return test(member) ? Answer(member) : std::nullopt;
    if (!member.is(Value::Kind::entry)) throw TooHard{"it changes a map through one of its views"};
    const bool is_hit = test(
        collection.view == Value::View::entries ? member : member.parts[collection.view == Value::View::keys ? 0 : 1]);
    return is_hit ? Answer(member.parts[0]) : std::nullopt;
  };
  const Contents hits = gathered(executor, seen, if_hit, Container::list);
  if (hits.form == Form::listed) {
    for (const Value& hit : hits.items)
      remove_member(executor, is_view ? view_of(whole, Value::View::keys) : whole, hit);
    return truth(!hits.items.empty());
  }
  Contents contents = executor.contents_of(whole);
  if (contents.form != Form::symbolic) {
    executor.set_contents(whole, executor.blurred(contents));
    return executor.lost_truth(unknown_members);
  }
  const Formula gone = executor.symbolic(hits, nullptr, is_view ? *contents.key : *contents.element).members;
  contents.members = is_view ? build(Op::domain_subtraction, {gone, contents.members})
                             : build(Op::set_difference, {contents.members, gone});
  if (contents.size) {
    const Formula left = lost_count(executor, "it is not known how often a list holds each member");
    executor.assume(build(Op::less_equal, {left, contents.size}));
    contents.size = left;
  }
  executor.set_contents(whole, contents);
  return opposite(is_empty(gone));
}

}  // namespace hanrei::extraction
