#pragma once

#include "notations/vdm/runtime/value.hpp"

// The ways to take a collection apart, which patterns and binds try one after another.
namespace hanrei::vdm::exec {

// Gives way number `way`, from zero up: nil if that one is to be passed over, and undefined once there are no more.
using Generator = Value (*)(const Value& whole, std::int64_t way, int parameter);

// A parameter of the splits, in place of the size of the first part.
inline constexpr int any_size = -1;
inline constexpr int any_proper_size = -2;  // neither part is empty, if that can be

// A tuple of the members of a set, or of each key and value of a map, in some order.
Value arrangement(const Value& whole, std::int64_t way, int unused);
// A pair of sequences, or of disjoint sets or maps. The most even comes first.
Value split_sequence(const Value& whole, std::int64_t way, int first_size);
Value split_collection(const Value& whole, std::int64_t way, int first_size);
// In the order that the power set has them, without making that.
Value nth_subset(const Value& set, std::int64_t way, int unused);

}  // namespace hanrei::vdm::exec
