#pragma once

#include "notations/vdm/runtime/value.hpp"

// VDM's operators on sets, sequences and maps. Each tests the kinds of its operands. One that takes its left operand
// changes it in place if nothing else holds it.
namespace hanrei::vdm::exec {

using Unary = Value (*)(const Value&);
using Binary = Value (*)(Value&&, const Value&);
using Relation = bool (*)(const Value&, const Value&);

// The value, if it has this tag.
const Value& expect(const Value& value, Tag tag);
// The position of a member of a set or a key of a map, or -1.
std::ptrdiff_t position_in(const Value& collection, const Value& wanted);
inline const RunType* bare_type(const Value& collection) {
  return collection.cell().passed == nullptr ? nullptr : collection.cell().passed->bare;
}

// From a sequence: of members, or of a key, its value, and so on. The second operand is not used.
Value to_set(Value&& list, const Value& unused = {});
Value to_map(Value&& list, const Value& unused = {});

Value cardinality(const Value& set);
Value power_set(const Value& set);
Value union_of_all(const Value& sets);
Value intersection_of_all(const Value& sets);
Value set_range(Value&& low, const Value& high);
Value unite(Value&& left, const Value& right);
Value intersect(Value&& left, const Value& right);
Value set_minus(Value&& left, const Value& right);
bool is_in_set(const Value& member, const Value& set);
bool is_subset(const Value& left, const Value& right);
bool is_proper_subset(const Value& left, const Value& right);

Value head(const Value& sequence);
Value tail(const Value& sequence);
Value length(const Value& sequence);
Value elements(const Value& sequence);
Value indices(const Value& sequence);
Value reversed(const Value& sequence);
Value concatenation_of_all(const Value& sequences);
Value concatenate(Value&& left, const Value& right);
// `bounds` is a pair.
Value subsequence(Value&& sequence, const Value& bounds);
Value stretch(const Value& sequence, std::size_t first, std::size_t count);
bool is_in_elements(const Value& member, const Value& sequence);
bool is_in_indices(const Value& index, const Value& sequence);

Value domain(const Value& map);
Value range_of(const Value& map);
Value merge_all(const Value& maps);
Value inverse(const Value& map);
Value unite_maps(Value&& left, const Value& right);
Value override_with(Value&& left, const Value& right);  // of a map or a sequence
Value domain_to(Value&& set, const Value& map);
Value domain_by(Value&& set, const Value& map);
Value range_to(Value&& map, const Value& set);
Value range_by(Value&& map, const Value& set);
Value compose_maps(const Value& outer, const Value& inner);
Value iterate_map(const Value& map, std::int64_t times);
bool is_in_domain(const Value& key, const Value& map);

// Of a sequence or a map.
const Value& element_at(const Value& collection, const Value& key);
// Only a map may gain an element.
void put_element(Value& collection, const Value& key, Value element);

}  // namespace hanrei::vdm::exec
