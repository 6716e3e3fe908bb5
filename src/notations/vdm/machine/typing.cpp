#include <fmt/format.h>

#include "notations/vdm/machine/machine.hpp"
#include "notations/vdm/runtime/numbers.hpp"
#include "notations/vdm/runtime/showing.hpp"
#include "support/text.hpp"

// Whether a value has a type, and which values do.
namespace hanrei::vdm::exec {
namespace {

constexpr std::size_t most_enumerated = 1U << 20U;

struct NotFinite {
  const RunType* type;
};

// Every list with one item from each of the sets.
Value all_lists(const std::vector<Value>& sets, const RunType& type) {
  double count = 1;
  for (const Value& set : sets) count *= static_cast<double>(set.size());
  if (count > most_enumerated)
    give_up(fmt::format("the type {} has more than {} values", type.text, with_commas(most_enumerated)));
  Value lists = make_cell(Tag::sequence, static_cast<std::size_t>(count));
  std::vector<Value> items(sets.size());
  for (std::size_t number = 0; number < static_cast<std::size_t>(count); ++number) {
    std::size_t digits = number;
    for (std::size_t i = sets.size(); i-- > 0; digits /= sets[i].size()) items[i] = sets[i][digits % sets[i].size()];
    add_item(lists.cell(), make_list(type.record != nullptr ? Tag::record : Tag::tuple, items, type.record));
  }
  return lists;
}

Value all_maps(const Value& keys, Value values, const RunType& type) {
  const Value absent = nothing();
  values = concatenate(make_list(Tag::sequence, {&absent, 1}), make_list(Tag::sequence, values.items()));
  const Value lists = all_lists(std::vector(keys.size(), values), type);
  Value maps = make_cell(Tag::sequence, lists.size());
  for (const Value& list : lists.items()) {
    Value map = make_cell(Tag::map, keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (!list[i].is(Tag::nothing)) add_entry(map.cell(), keys[i], list[i]);
    }
    add_item(maps.cell(), std::move(map));
  }
  return maps;
}

Tag tag_of(TypeKind kind) {
  return kind == TypeKind::set        ? Tag::set
         : kind == TypeKind::map      ? Tag::map
         : kind == TypeKind::sequence ? Tag::sequence
                                      : Tag::tuple;
}

}  // namespace

bool Machine::meets_invariant(const Value& value, const RunType& type) {
  if (type.invariant == nullptr) return true;
  if (type.invariant_code == nullptr) type.invariant_code = &program.routine(*type.invariant);
  if (expect(call(*type.invariant_code, std::array{nil(), value}), Tag::boolean).payload() != 0) return true;
  broken_ = &type;
  breaker_ = value;
  return false;
}

bool Machine::has_parts(const Value& value, const RunType& type, int depth) {
  if (!value.is(tag_of(type.kind))) return false;
  check_depth(++depth);
  const auto all_have = [&](Values items, const RunType& part) {
    return std::ranges::all_of(items, [&](const Value& item) {
      return (item.is(Tag::integer) && item.word() >= part.least) || item.is(Tag::undefined) ||
             has_type(item, part, depth);
    });
  };
  if (type.kind == TypeKind::product) {
    if (value.size() != type.parts.size()) return false;
    for (std::size_t i = 0; i < value.size(); ++i) {
      if (!all_have({&value[i], 1}, *type.parts[i])) return false;
    }
    return true;
  }
  if (type.non_empty && value.size() == 0) return false;
  if (type.injective && range_of(value).size() != value.size()) return false;
  if (bare_type(value) == type.bare) return true;
  fuel_ = std::max(0, fuel_ - static_cast<int>(value.size() >> 3U));
  return all_have(value.items(), *type.parts[0]) &&
         (type.kind != TypeKind::map || all_have(value.map_values(), *type.parts[1]));
}

bool Machine::has_type(const Value& value, const RunType& type, int depth) {
  if (((type.tags >> static_cast<unsigned>(value.tag())) & 1U) != 0) return true;
  if (value.is_cell() && value.cell().passed == &type) return true;
  const auto has = [&](const RunType* part) { return has_type(value, *part, depth + 1); };
  switch (type.kind) {
    case TypeKind::nat1:
    case TypeKind::nat: return is_whole(value) && compare(value, small(type.kind == TypeKind::nat1 ? 1 : 0)) >= 0;
    case TypeKind::integer: return is_whole(value);
    case TypeKind::quote: return value.word() == type.quote.word();
    case TypeKind::record: return value.is(Tag::record) && value.cell().shape == type.record;
    case TypeKind::object:
      return value.is(Tag::object) && descends_from(*layout_of(value).object_class, *type.object_class);
    case TypeKind::choice:
    case TypeKind::optional: check_depth(depth); return std::ranges::any_of(type.parts, has);
    case TypeKind::named:
      if (!has(type.parts[0]) || !meets_invariant(value, type)) return false;
      if (type.invariant == nullptr) return true;
      break;
    case TypeKind::set:
    case TypeKind::sequence:
    case TypeKind::map:
    case TypeKind::product:
      if (value.is_cell() && bare_type(value) == &type) return true;
      if (!has_parts(value, type, depth)) return false;
      break;
    default: return false;
  }
  if (value.is_cell()) value.cell().passed = &type;
  return true;
}

// What has not been assigned may be passed around, and fails only when it is used.
void Machine::require(const Value& value, const RunType& type) {
  broken_ = nullptr;
  if (value.is(Tag::undefined) || has_type(value, type)) return;
  if (broken_ == nullptr) fail(fmt::format("{} is not of type {}", brief(value, world.objects), type.text));
  throw Fault{engine::Kind::invariant,
              fmt::format("{} breaks the invariant of {}", brief(breaker_, world.objects), broken_->text)};
}

void Machine::seal(const Value& record) {
  const RunType& type = *static_cast<const RecordShape*>(expect(record, Tag::record).cell().shape)->type;
  if (record.size() != type.parts.size())
    fail(fmt::format("{} has {}", type.text, counted(type.parts.size(), "field")));
  for (std::size_t i = 0; i < record.size(); ++i) require(record[i], *type.parts[i]);
  if (!meets_invariant(record, type)) {
    throw Fault{engine::Kind::invariant,
                fmt::format("{} breaks the invariant of {}", brief(record, world.objects), type.text)};
  }
}

void Machine::put(const Instruction& in) {
  const Value key = take(in.b, in.takes_b);
  Value element = take(in.c, in.takes_c);
  const RunType* known = at(in.a).is_cell() && in.sense ? bare_type(at(in.a)) : nullptr;
  if (known != nullptr &&
      (!has_type(element, *known->parts.back()) || (known->kind == TypeKind::map && !has_type(key, *known->parts[0]))))
    known = nullptr;
  put_element(at(in.a), key, std::move(element));
  at(in.a).cell().passed = known;
}

// Before its invariant is applied.
Value Machine::all_values(const RunType& type) {
  const bool is_finite =
      type.kind == TypeKind::nil || type.kind == TypeKind::boolean ||
      (type.kind >= TypeKind::quote && type.kind <= TypeKind::record && type.kind != TypeKind::sequence) ||
      type.kind == TypeKind::named;
  const auto [entry, is_new] = enumerated_.try_emplace(&type);
  if (entry->second.is(Tag::set)) return entry->second;
  if (!is_finite || !is_new) throw NotFinite{&type};
  std::vector<Value> parts;
  parts.reserve(type.parts.size() + 1);
  for (const RunType* part : type.parts) parts.push_back(all_values(*part));
  const Value none = nil();
  if (type.kind == TypeKind::optional || type.kind == TypeKind::nil) parts.push_back(make_list(Tag::set, {&none, 1}));
  Value all;
  switch (type.kind) {
    case TypeKind::boolean: all = make_list(Tag::set, std::array{boolean(false), boolean(true)}); break;
    case TypeKind::quote: all = make_list(Tag::set, {&type.quote, 1}); break;
    case TypeKind::set: all = power_set(parts[0]); break;
    case TypeKind::map: all = all_maps(parts[0], parts[1], type); break;
    case TypeKind::product:
    case TypeKind::record: all = all_lists(parts, type); break;
    default: all = union_of_all(make_list(Tag::set, parts));
  }
  Value members = make_cell(Tag::sequence, all.size());
  for (const Value& one : all.items()) {
    if (type.record != nullptr ? meets_invariant(one, type) : has_type(one, type)) add_item(members.cell(), one);
  }
  return enumerated_[&type] = to_set(std::move(members));
}

Value Machine::enumerate(const RunType& type, bool is_for_implicit) {
  const std::shared_ptr<void> forget_unfinished(nullptr, [&](void* /*none*/) {
    std::erase_if(enumerated_, [](const auto& entry) { return !entry.second.is(Tag::set); });
  });
  try {
    return all_values(type);
  } catch (const NotFinite& endless) {
    const std::string why = endless.type == &type ? " has too many values to try"
                                                  : " has too many values to try, because of " + endless.type->text;
    if (!is_for_implicit) give_up("a bind to a type tries all its values, and " + type.text + why + "; bind to a set");
    give_up(thread_->frames.back().routine->name + " has only a postcondition, and " + type.text + why +
            "; give it a body");
  }
}

}  // namespace hanrei::vdm::exec
