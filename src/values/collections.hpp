#pragma once

#include <optional>
#include <utility>

#include "values/store.hpp"

// Finite sets and maps. Members and keys must not be provisional.
namespace hanrei::values {

Value make_set(Store& store, std::vector<Value> members);
bool is_member(const Store& store, Value member, Value set);
Value set_union(Store& store, Value left, Value right);

// Of two entries with one key, the later stays.
Value make_map(Store& store, std::vector<std::pair<Value, Value>> entries);
std::vector<std::pair<Value, Value>> entries_of(const Store& store, Value map);
std::optional<Value> look_up(const Store& store, Value map, Value key);

}  // namespace hanrei::values
