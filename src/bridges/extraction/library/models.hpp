#pragma once

#include "bridges/extraction/execution/executor.hpp"
#include "support/text.hpp"

// What library code does, said on symbolic values. A model gives nothing for a method that it does not know.
namespace hanrei::extraction {

using Answer = std::optional<Value>;

Answer number_call(Executor& executor, const Call& call);
Answer collection_factory(Executor& executor, const Call& call);
Answer collection_call(Executor& executor, const Call& call);
Answer map_call(Executor& executor, const Call& call);
Answer iterator_call(Executor& executor, const Call& call);
Answer optional_call(Executor& executor, const Call& call);
Answer stream_call(Executor& executor, const Call& call);
Answer repository_call(Executor& executor, const Call& call);

using Test = std::function<bool(const Value&)>;
// What a member becomes, unless it is left out.
using Stage = std::function<Answer(const Value&)>;

// Calls the body for the members until it gives false, and says whether it did. `carried` goes from round to round.
bool stops_at_member(Executor& executor, const Contents& contents, Values& carried,
                     const std::function<bool(const Value&, Values&)>& body);
void for_each_member(Executor& executor, const Contents& contents, const std::function<void(const Value&)>& body);
Answer find_member(Executor& executor, const Contents& contents, const Test& test);
// Any one, since order is not kept.
Answer some_member(Executor& executor, const Contents& contents, const Formula& position = {});
Contents gathered(Executor& executor, const Contents& contents, const Stage& stage, Container container);

Formula size_of(Executor& executor, const Contents& contents);
Formula has_no_members(Executor& executor, const Contents& contents);
Formula has_member(Executor& executor, const Contents& contents, const Value& value);
// These two say whether the collection has changed.
Formula add_member(Executor& executor, const Value& collection, const Value& value);
Formula remove_equal(Executor& executor, const Value& collection, const Value& value);
// One that it is known to hold.
void remove_member(Executor& executor, const Value& collection, const Value& member);
Formula remove_where(Executor& executor, const Value& collection, const Test& test);
void remove_key(Executor& executor, const Value& map, const Value& key);
// With the same members, for a new collection.
Value copy_of(Executor& executor, const Contents& contents, Container container);
Value stream_of(Value collection);

inline Test test_by(Executor& executor, const Value& function) {
  return [&executor, function](const Value& member) {
    return executor.decide(executor.as_truth(executor.apply(function, {member}, "Z")));
  };
}

// Whether it is null, which no collection in the state holds.
inline bool is_absent(Executor& executor, const Value& value) {
  return value.is_trusted ? executor.known(value.is_null())->op == Op::truth : executor.decide(value.is_null());
}

inline Value view_of(Value map, Value::View view) {
  map.view = view;
  return map;
}

}  // namespace hanrei::extraction
