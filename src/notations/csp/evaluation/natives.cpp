#include <algorithm>
#include <array>

#include "notations/csp/evaluation/evaluator.hpp"
#include "support/unicode.hpp"
#include "values/collections.hpp"

namespace hanrei::csp {

enum class Evaluator::Native : std::uint8_t {
  // clang-format off
  integers, booleans, characters, processes, events, stop, skip, length, null, head, tail, elem, error, show,
  unite, inter, diff, unite_all, inter_all, member, card, empty, set, seq, subsets, sequences, maps, productions, extensions,
  map_from_list, map_to_list, map_lookup, map_member, map_update, map_delete,
  // clang-format on
  of_processes
};

void Evaluator::find_natives() {
  // clang-format off
  static constexpr std::array<std::string_view, static_cast<std::size_t>(Native::of_processes)> names{
    "Int", "Bool", "Char", "Proc", "Events", "STOP", "SKIP", "length", "null", "head", "tail", "elem", "error", "show",
    "union", "inter", "diff", "Union", "Inter", "member", "card", "empty", "set", "seq", "Set", "Seq", "Map", "productions",
    "extensions", "mapFromList", "mapToList", "mapLookup", "mapMember", "mapUpdate", "mapDelete"};
  // clang-format on
  for (const Definition& defined : program.definitions) {
    if (!is_in_prelude(defined.span)) break;
    natives_.push_back(static_cast<Native>(std::ranges::find(names, defined.name) - names.begin()));
  }
}

Value Evaluator::all_events() {
  std::vector<Value> channels;
  for (std::int64_t id = 0; id < std::ssize(program.definitions); ++id) {
    if (program.definitions[id].form == Definition::Form::channel && !program.definitions[id].is_generic)
      channels.push_back(sets.starting({Kind::symbol, id}));
  }
  return sets.describe(Sets::Form::either, channels);
}

Value Evaluator::call_native(DefinitionId definition, Values arguments) {
  const Native native = natives_[definition];
  std::vector<Value> given;
  for (const Value argument : arguments) given.push_back(force(argument));
  switch (native) {
    case Native::integers: return sets.range(-Value::largest_integer, Value::largest_integer);
    case Native::booleans: return sets.of({values::boolean(false), values::boolean(true)});
    case Native::characters:
    case Native::processes: return sets.describe(Sets::Form::everything, {values::integer(definition)});
    case Native::events: return all_events();
    case Native::stop: return term(Term::stop);
    case Native::skip: return term(Term::skip);
    case Native::length: return values::integer(std::ssize(list(given[0])));
    case Native::null: return values::boolean(open(given[0]).items.empty());
    case Native::head:
    case Native::tail: {
      const Opened opened = open(given[0]);
      if (opened.items.empty()) fail("the empty sequence has no " + program.definitions[definition].name);
      return force(native == Native::head ? opened.items[0] : drop(opened, 1));
    }
    case Native::elem:
      for (Opened opened = open(given[1]); !opened.items.empty(); opened = open(opened.rest)) {
        if (std::ranges::any_of(opened.items, [&](Value item) { return equal(item, given[0]); }))
          return values::boolean(true);
      }
      return values::boolean(false);
    case Native::error: {
      const Span caller = at_;
      std::string message;
      for (const Value letter : list(given[0])) message += to_utf8(checked(force(letter), Kind::character).number());
      at_ = caller;
      fail(message.empty() ? "the script reports an error" : message);
    }
    case Native::show: {
      std::vector<Value> letters;
      for (const char32_t letter : code_points(show(canonical(given[0]), mebibyte)))
        letters.emplace_back(Kind::character, letter);
      return store.make(Kind::sequence, letters);
    }
    case Native::of_processes:
      checked(given[0], own::process);
      for (Value& argument : given) argument = settled(argument);
      given.insert(given.begin(), values::integer(definition));
      return term(Term::applied, given);
    default: return native < Native::map_from_list ? call_set_native(native, given) : call_map_native(native, given);
  }
}

Value Evaluator::call_set_native(Native native, Values arguments) {
  const Value first = arguments[0];
  switch (native) {
    case Native::unite: return sets.unite(arguments);
    case Native::inter: return sets.intersect(first, arguments[1]);
    case Native::diff: return sets.subtract(first, arguments[1]);
    case Native::unite_all: return sets.unite(sets.members(first));
    case Native::inter_all: {
      const Values all = sets.members(first);
      if (all.empty()) fail("Inter needs one set or more");
      Value common = all[0];
      for (const Value set : all.subspan(1)) common = sets.intersect(common, set);
      return common;
    }
    case Native::member: return values::boolean(sets.contains(arguments[1], canonical(first)));
    case Native::card: return values::integer(sets.count(first));
    case Native::empty: return values::boolean(sets.is_empty(first));
    case Native::set: {
      const Values items = list(canonical(first));
      return sets.of({items.begin(), items.end()});
    }
    case Native::seq: return store.make(Kind::sequence, sets.members(first));
    case Native::subsets: return sets.describe(Sets::Form::subsets, arguments);
    case Native::sequences: return sets.describe(Sets::Form::sequences, arguments);
    case Native::maps: return sets.describe(Sets::Form::maps, arguments);
    case Native::productions: return sets.starting(canonical(first));
    default: break;
  }
  const Value start = canonical(first);
  const std::size_t known = store.atoms(start).size();
  std::vector<Value> ends;
  for (const Value& whole : sets.members(sets.starting(start))) {
    if (store.atoms(whole).size() > known) ends.push_back(joined(store.atoms(whole).subspan(known)));
  }
  return sets.of(std::move(ends));
}

Value Evaluator::call_map_native(Native native, Values arguments) {
  std::vector<std::pair<Value, Value>> entries;
  if (native == Native::map_from_list) {
    for (const Value entry : list(arguments[0])) {
      const Values pair = store.items(checked(force(entry), Kind::tuple));
      entries.emplace_back(canonical(pair[0]), pair[1]);
    }
    return make_map(store, std::move(entries));
  }
  const Value map = checked(arguments[0], Kind::map);
  if (native == Native::map_to_list) {
    std::vector<Value> pairs;
    for (const auto& [key, value] : entries_of(store, map)) pairs.push_back(store.make(Kind::tuple, {key, value}));
    return store.make(Kind::sequence, pairs);
  }
  const Value key = canonical(arguments[1]);
  if (native == Native::map_lookup || native == Native::map_member) {
    const auto found = look_up(store, map, key);
    if (native == Native::map_member) return values::boolean(found.has_value());
    if (!found) fail(show(key) + " is not a key of the map");
    return force(*found);
  }
  entries = entries_of(store, map);
  std::erase_if(entries, [&](const auto& entry) { return entry.first == key; });
  if (native == Native::map_update) entries.emplace_back(key, arguments[2]);
  return make_map(store, std::move(entries));
}

}  // namespace hanrei::csp
