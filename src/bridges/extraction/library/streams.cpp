#include <ranges>

#include "bridges/extraction/library/models.hpp"

// Stream and Optional.
namespace hanrei::extraction {
namespace {

Answer through_stages(Executor& executor, const Value& stream, Value member) {
  for (const Value& stage : stream.parts | std::views::drop(1)) {
    if (stage.tag == 0) {
      member = executor.apply(stage.parts[0], {member});
    } else if (!test_by(executor, stage.parts[0])(member)) {
      return std::nullopt;
    }
  }
  return member;
}

Answer first_through(Executor& executor, const Value& stream, const Test& test) {
  Answer last;
  const auto fits = [&](const Value& member) {
    last = through_stages(executor, stream, member);
    return last && test(*last);
  };
  return find_member(executor, executor.contents_of(stream.parts[0]), fits) ? last : std::nullopt;
}

Value folded(Executor& executor, const Value& stream, const Value& start,
             const std::function<Value(const Value&, const Value&)>& combine) {
  Values carried{start};
  stops_at_member(executor, executor.contents_of(stream.parts[0]), carried, [&](const Value& member, Values& so_far) {
    if (const Answer one = through_stages(executor, stream, member)) so_far[0] = combine(so_far[0], *one);
    return true;
  });
  return carried[0];
}

Answer result_of_stream(Executor& executor, const Call& call) {
  const std::string_view name = call.name.name;
  const Value& stream = call[0];
  const auto all = [&](Container container) {
    const Stage stage = [&](const Value& member) { return through_stages(executor, stream, member); };
    return gathered(executor, executor.contents_of(stream.parts[0]), stage, container);
  };
  if (name == "count") return executor.integer(size_of(executor, all(Container::list)));
  if (name == "toList") return executor.collection_of(all(Container::list), true);
  if (name == "collect" && call.size() == 2 && call[1].is(Value::Kind::entry))
    return executor.collection_of(all(static_cast<Container>(call[1].tag)));
  if (name == "distinct") return stream_of(executor.collection_of(all(Container::set)));
  if (name == "sorted") {
    const Contents contents = all(Container::list);
    return stream_of(
        executor.collection_of(contents.form == Contents::Form::listed ? executor.blurred(contents) : contents));
  }
  if (name == "min" || name == "max") {
    executor.approximate("any member may be the least or the greatest");
    return executor.optional_of(some_member(executor, all(Container::list)).value_or(Value{Value::Kind::null}));
  }
  if (name == "sum" && !call.name.descriptor.ends_with('D')) {
    return folded(executor, stream, executor.integer(number(0)), [&](const Value& sum, const Value& one) {
      return executor.integer(build(Op::add, {executor.as_number(sum), executor.as_number(one)}));
    });
  }
  if (name != "reduce" || call.size() != 3) return std::nullopt;
  return folded(executor, stream, call[1],
                [&](const Value& so_far, const Value& one) { return executor.apply(call[2], {so_far, one}); });
}

Answer present_optional(Executor& executor, const Call& call, const Value& content) {
  const std::string_view name = call.name.name;
  if (name.starts_with("get") || name.starts_with("orElse")) return content;
  if (name == "or") return call[0];
  if (name == "filter")
    return test_by(executor, call[1])(content) ? call[0] : executor.optional_of({Value::Kind::null});
  if (name == "stream") return stream_of(executor.collection_of({.items = {content}}));
  const Value result = executor.apply(call[1], {content}, name.starts_with("ifPresent") ? "V" : "Ljava/lang/Object;");
  return name == "map" ? executor.optional_of(result) : executor.cast(result, "Ljava/util/Optional;");
}

Answer empty_optional(Executor& executor, const Call& call) {
  const std::string_view name = call.name.name;
  if (name == "orElse") return call[1];
  if (name == "orElseGet") return executor.apply(call[1], {});
  if (name == "or") return executor.cast(executor.apply(call[1], {}), "Ljava/util/Optional;");
  if (name == "ifPresentOrElse") return executor.apply(call[2], {}, "V");
  if (name == "stream") return stream_of(executor.collection_of({}));
  if (name != "orElseThrow" && !name.starts_with("get")) return call[0];
  const Value thrown = call.size() == 2 ? executor.apply(call[1], {}) : Value{};
  executor.fail(thrown.is(Value::Kind::object) && thrown.shape->type != nullptr ? thrown.shape->type->name
                                                                                : "java/util/NoSuchElementException");
}

}  // namespace

Value stream_of(Value collection) {
  collection.is_read_only = true;
  return {.kind = Value::Kind::stream, .parts = {std::move(collection)}};
}

Answer stream_call(Executor& executor, const Call& call) {
  const std::string_view name = call.name.name;
  if (!call.has_receiver()) {
    if (!call.name.owner.ends_with("Collectors") || call.size() > 0 || !name.starts_with("to")) return std::nullopt;
    return Value{.kind = Value::Kind::entry,
                 .tag = static_cast<int>(name.ends_with("Set") ? Container::set : Container::list)};
  }
  Value stream = call[0];
  if (is_one_of(name, {"boxed", "parallel", "sequential", "unordered", "asLongStream"})) return stream;
  if (is_one_of(name, {"filter", "map", "mapToInt", "mapToLong", "mapToObj"})) {
    stream.parts.push_back({.kind = Value::Kind::entry, .tag = name == "filter" ? 1 : 0, .parts = {call[1]}});
    return stream;
  }
  if (name.ends_with("Match")) {
    const Test test = test_by(executor, call[1]);
    const bool is_found = first_through(executor, stream, [&](const Value& member) {
                            return test(member) != (name == "allMatch");
                          }).has_value();
    return executor.boolean(truth(is_found == (name == "anyMatch")));
  }
  if (name == "findFirst" || name == "findAny") {
    const Answer found = first_through(executor, stream, [](const Value& /*member*/) { return true; });
    if (found && name == "findFirst" && executor.contents_of(stream.parts[0]).container == Container::list)
      executor.approximate("the order of a list is not kept");
    return executor.optional_of(found.value_or(Value{Value::Kind::null}));
  }
  if (!name.starts_with("forEach")) return result_of_stream(executor, call);
  for_each_member(executor, executor.contents_of(stream.parts[0]), [&](const Value& member) {
    if (const Answer one = through_stages(executor, stream, member)) executor.apply(call[1], {*one}, "V");
  });
  return Value{};
}

Answer optional_call(Executor& executor, const Call& call) {
  const std::string_view name = call.name.name;
  if (!call.has_receiver()) {
    if (name == "ofNullable" && call[0].field != nullptr) executor.findings.tested.insert(call[0].field);
    return executor.optional_of(name == "empty" ? Value{Value::Kind::null}
                                : name == "of"  ? executor.dereference(call[0])
                                                : call[0]);
  }
  const Value& content = call[0].parts[0];
  if (name == "isPresent" || name == "isEmpty")
    return executor.boolean(name == "isEmpty" ? content.is_null() : opposite(content.is_null()));
  if (name == "orElse" && call[1].is(Value::Kind::null)) return content;
  if (!is_one_of(name, {"get", "getAsInt", "getAsLong", "orElse", "orElseGet", "orElseThrow", "or", "filter", "map",
                        "flatMap", "stream", "ifPresent", "ifPresentOrElse"}))
    return std::nullopt;
  return executor.decide(content.is_null()) ? empty_optional(executor, call)
                                            : present_optional(executor, call, executor.dereference(content));
}

}  // namespace hanrei::extraction
