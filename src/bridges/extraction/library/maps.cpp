#include <algorithm>

#include "bridges/extraction/library/models.hpp"

namespace hanrei::extraction {
namespace {

std::optional<std::size_t> position_of_key(Executor& executor, const Contents& map, const Value& key) {
  for (std::size_t i = 0; i < map.keys.size(); ++i) {
    if (executor.decide(executor.equal_values(key, map.keys[i]))) return i;
  }
  return std::nullopt;
}

Value value_at(Executor& executor, const Contents& map, const Value& key) {
  if (map.form == Contents::Form::listed) {
    const auto position = position_of_key(executor, map, key);
    return position ? map.items[*position] : Value{Value::Kind::null};
  }
  if (map.form == Contents::Form::unknown) {
    const Shape& shape = map.element != nullptr ? *map.element : executor.schema.shape_of("Ljava/lang/Object;");
    Value any = executor.lost(shape, "the entries of this map are not known", true);
    any.is_trusted = false;
    return any;
  }
  const Formula is_there =
      has_member(executor, {Container::set, map.form, {}, {}, nullptr, map.key, build(Op::domain, {map.members})}, key);
  if (executor.known(is_there)->op == Op::falsity) return {Value::Kind::null};
  const Formula at = executor.pack(executor.dereference(key), *map.key);
  // Earlier changes to the map are told apart from this key, so that the value is read from the variable itself.
  Formula members = map.members;
  while (members->op == Op::overriding && is_point(members->operands[1])) {
    const eventb::Node& pair = *members->operands[1]->operands[0];
    if (executor.decide(build(Op::equal, {at, pair[0]}))) return executor.unpack(pair[1], *map.element);
    members = Formula(members->operands[0]);
  }
  Value value = executor.unpack(build(Op::apply, {members, at}), *map.element);
  value.null = opposite(executor.known(is_there));
  return value;
}

void put_entry(Executor& executor, const Value& map, const Value& key, const Value& value) {
  Contents contents = executor.contents_of(map);
  if (contents.form == Contents::Form::unknown) {
    executor.escape(key);
    contents = executor.blurred(contents, value);
  } else if (contents.form == Contents::Form::symbolic) {
    const Slot* slot = executor.followed(map).slot;
    if (is_absent(executor, value) || is_absent(executor, key)) {
      if (slot == nullptr) throw TooHard{"it puts null into a map"};
      executor.learn(&Findings::untracked, *slot->field);
    }
    const Formula at = executor.pack(executor.dereference(key), *contents.key);
    contents.members = build(
        Op::overriding, {contents.members, point(at, executor.pack(executor.dereference(value), *contents.element))});
  } else if (const auto position = position_of_key(executor, contents, key)) {
    contents.items[*position] = value;
  } else {
    contents.keys.push_back(key);
    contents.items.push_back(value);
  }
  executor.set_contents(map, contents, key);
}

// merge() and the compute() family.
Answer computed(Executor& executor, const Call& call, const Value& old) {
  const std::string_view name = call.name.name;
  const bool is_new = executor.decide(old.is_null());
  if (name == (is_new ? "computeIfPresent" : "computeIfAbsent")) return old;
  Value value = name == "computeIfAbsent" ? executor.apply(call[2], {call[1]})
                : name != "merge"         ? executor.apply(call[2], {call[1], old})
                : is_new                  ? call[2]
                                          : executor.apply(call[3], {old, call[2]});
  if (is_absent(executor, value)) {
    remove_key(executor, call[0], call[1]);
  } else {
    put_entry(executor, call[0], call[1], value);
  }
  return value;
}

Answer at_key(Executor& executor, const Call& call, const Contents& contents) {
  const std::string_view name = call.name.name;
  Value old = value_at(executor, contents, call[1]);
  if (name == "get") return old;
  if (name == "getOrDefault") return executor.decide(old.is_null()) ? call[2] : old;
  if (name == "merge" || name.starts_with("compute")) return computed(executor, call, old);
  if (name == "remove") {
    remove_key(executor, call[0], call[1]);
  } else if (name == "put" || executor.decide(old.is_null()) == (name == "putIfAbsent")) {
    put_entry(executor, call[0], call[1], call[2]);
  }
  return old;
}

}  // namespace

void remove_key(Executor& executor, const Value& map, const Value& key) {
  Contents contents = executor.contents_of(map);
  if (contents.form == Contents::Form::symbolic) {
    if (is_absent(executor, key)) return;
    contents.members = build(Op::domain_subtraction,
                             {singleton(executor.pack(executor.dereference(key), *contents.key)), contents.members});
  } else if (const auto position = position_of_key(executor, contents, key)) {
    contents.keys.erase(contents.keys.begin() + *position);
    contents.items.erase(contents.items.begin() + *position);
  }
  executor.set_contents(map, contents);
}

Answer map_call(Executor& executor, const Call& call) {
  using View = Value::View;
  const std::string_view name = call.name.name;
  const Contents contents = executor.contents_of(call[0]);
  if (name == "size") return executor.integer(size_of(executor, contents));
  if (name == "isEmpty") return executor.boolean(has_no_members(executor, contents));
  if (name == "entrySet" && call[0].slot != nullptr && !call[0].is_read_only)
    executor.entry_sources.insert(call[0].slot->field);
  if (is_one_of(name, {"keySet", "values", "entrySet"}))
    return view_of(call[0], name == "keySet" ? View::keys : name == "values" ? View::values : View::entries);
  if (name == "containsKey" || name == "containsValue")
    return executor.boolean(has_member(
        executor, executor.contents_of(view_of(call[0], name == "containsKey" ? View::keys : View::values)), call[1]));
  if (is_one_of(name, {"get", "getOrDefault", "put", "putIfAbsent", "merge", "compute", "computeIfAbsent",
                       "computeIfPresent"}) ||
      (name == "remove" && call.size() == 2) || (name == "replace" && call.size() == 3))
    return at_key(executor, call, contents);
  if (name == "clear") {
    executor.set_contents(call[0], {Container::map});
    return Value{};
  }
  if (name != "forEach" && name != "putAll") return std::nullopt;
  const Value source = name == "forEach" ? call[0] : executor.dereference(call[1]);
  for_each_member(executor, executor.contents_of(view_of(source, View::entries)), [&](const Value& entry) {
    const Values pair = entry.is(Value::Kind::entry)
                            ? entry.parts
                            : Values{entry, executor.lost(*entry.shape, "the entries of this map are not known", true)};
    if (name == "forEach") {
      executor.apply(call[1], pair, "V");
    } else {
      put_entry(executor, call[0], pair[0], pair[1]);
    }
  });
  return Value{};
}

}  // namespace hanrei::extraction
