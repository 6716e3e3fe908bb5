#include <algorithm>

#include "bridges/extraction/library/models.hpp"

// The methods of all objects, checks of arguments, and the choice of a model.
namespace hanrei::extraction {
namespace {

// Objects, Guava's Preconditions and Verify, Spring's Assert and Commons Lang's Validate.
Answer check_call(Executor& executor, const Call& call) {
  const std::string_view name = call.name.name;
  if (is_one_of(name, {"checkArgument", "checkState", "verify", "isTrue", "state", "validState"})) {
    if (!executor.decide(executor.as_truth(call[0])))
      executor.fail(contains(lower_ascii(name), "state") ? "java/lang/IllegalStateException"
                                                         : "java/lang/IllegalArgumentException");
    return Value{};
  }
  if (name == "isNull" && call.name.descriptor.ends_with('V')) {
    if (!executor.test_null(call[0])) executor.fail("java/lang/IllegalArgumentException");
    return Value{};
  }
  if (name == "isNull" || name == "nonNull")
    return executor.boolean(truth(executor.test_null(call[0]) == (name == "isNull")));
  if (name == "requireNonNullElse") return executor.test_null(call[0]) ? call[1] : call[0];
  if (name == "equals" && call.size() == 2) return executor.boolean(executor.equal_values(call[0], call[1]));
  const bool wants_content = is_one_of(name, {"notEmpty", "notBlank", "hasText", "hasLength"});
  if (!wants_content && !is_one_of(name, {"requireNonNull", "checkNotNull", "verifyNotNull", "notNull"})) {
    if (call.name.owner != "java/util/Objects" && executor.decide(executor.lost_truth("this check is not understood")))
      executor.fail("java/lang/IllegalArgumentException");
    return std::nullopt;
  }
  if (executor.decide(call[0].is_null()))
    executor.fail(contains(call.name.owner, "springframework") ? "java/lang/IllegalArgumentException"
                                                               : "java/lang/NullPointerException");
  Value checked = executor.dereference(call[0]);
  if (wants_content && executor.decide(checked.is(Value::Kind::collection)
                                           ? has_no_members(executor, executor.contents_of(checked))
                                           : executor.lost_truth("the content of a string is not known")))
    executor.fail("java/lang/IllegalArgumentException");
  return checked;
}

// Of a literal in ASCII, which passes the checks of a value object that is made from it.
Answer literal_call(Executor& executor, const Call& call) {
  const std::string& text = executor.schema.meaning_of(call[0].term).text;
  const std::string_view name = call.name.name;
  if (!std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; })) return std::nullopt;
  if (name == "length") return executor.integer(number(std::ssize(text)));
  if (name == "isEmpty" || name == "isBlank")
    return executor.boolean(truth((name == "isBlank" ? trim(text) : text).empty()));
  return (name == "trim" || name == "strip") && trim(text) == text ? Answer(call[0]) : std::nullopt;
}

Value ordinal_of(Executor& executor, const Value& constant) {
  const std::vector<std::string> names = constant.shape->type->enum_constants();
  return executor.integer(
      number(std::ranges::find(names, executor.schema.meaning_of(executor.pick_constant(constant.term)).text) -
             names.begin()));
}

Answer enum_call(Executor& executor, const Call& call) {
  if (call.name.name == "ordinal" && call.size() == 1) return ordinal_of(executor, call[0]);
  if (call.name.name != "compareTo" || call.size() != 2 || !call[1].is_scalar(Shape::Kind::enumeration))
    return std::nullopt;
  const Value own = ordinal_of(executor, call[0]);
  return executor.integer(build(Op::subtract, {own.term, ordinal_of(executor, executor.dereference(call[1])).term}));
}

Value class_of(Executor& executor, const Value& object, const Class* type) {
  const bool is_exact =
      type != nullptr && (object.is(Value::Kind::root) || object.is(Value::Kind::object) ||
                          (type->is_own() && executor.survey.implementations_of(*type) == std::vector{type}));
  return is_exact
             ? Value{Value::Kind::type, object.shape}
             : executor.lost(executor.schema.shape_of("Ljava/lang/Class;"), "the class of this object is not known");
}

// Its constructor is not run. Whoever catches it gets what it may have kept.
void hand_to_exception(Executor& executor, const Call& call, const Class& type) {
  const auto may_keep = [](const Field* field) {
    return field->member.descriptor.size() > 1 && field->member.descriptor != "Ljava/lang/String;";
  };
  if (std::ranges::none_of(executor.survey.fields_of(type), may_keep)) return;
  for (std::size_t i = 1; i < call.size(); ++i) executor.escape(call[i], false);
}

// The copy has the very same parts.
Value shallow_copy(Executor& executor, const Call& call, const Class& type) {
  for (const Field* field : executor.survey.fields_of(type))
    executor.escape(executor.get_field(call[0], *field), false);
  return executor.foreign(call);
}

Answer object_call(Executor& executor, const Call& call) {
  const std::string_view name = call.name.name;
  const Value& receiver = call[0];
  const Class* type = receiver.shape != nullptr ? receiver.shape->type : nullptr;
  if (name == "<init>") {
    const bool is_exception = type != nullptr && executor.survey.code().is_subtype(*type, "java/lang/Throwable");
    if (is_exception) hand_to_exception(executor, call, *type);
    return is_exception || is_one_of(call.name.owner, {"java/lang/Object", "java/lang/Record", "java/lang/Enum"})
               ? Answer(Value{})
               : std::nullopt;
  }
  if (name == "equals" && call.name.descriptor == "(Ljava/lang/Object;)Z" && call.op != java::Op::invokespecial)
    return executor.boolean(executor.equal_values(receiver, call[1]));
  if ((name == "hashCode" || name == "toString") && call.size() == 1) {
    const Method* own = type != nullptr ? executor.survey.own_method(*type, name, call.name.descriptor) : nullptr;
    return own == nullptr || !executor.survey.effects_of(*own).changes_fields() ? Answer(executor.foreign(call))
                                                                                : std::nullopt;
  }
  if (name == "clone" && call.name.owner == "java/lang/Object" && type != nullptr)
    return shallow_copy(executor, call, *type);
  if (receiver.is_scalar(Shape::Kind::token) && is_constant(receiver.term)) return literal_call(executor, call);
  if (name == "getClass" && call.size() == 1) return class_of(executor, receiver, type);
  if (receiver.is_scalar(Shape::Kind::enumeration)) return enum_call(executor, call);
  if (receiver.is(Value::Kind::entry) && receiver.parts.size() == 2 && is_one_of(name, {"getKey", "getValue"}))
    return receiver.parts[name == "getKey" ? 0 : 1];
  if (receiver.is(Value::Kind::entry)) throw TooHard{"it changes a map through one of its entries"};
  return std::nullopt;
}

// A stand-in for the library's iterator shows whether a lambda has changed the source. A summarised loop that does so
// forgets its position.
Answer going_through(Executor& executor, const Value& source, const Call& call,
                     Answer (*model)(Executor&, const Call&)) {
  const int iterator = executor.allocate({.source = source});
  Answer answer = model(executor, call);
  if (executor.cell(iterator).is_stale || executor.cell(iterator).position != 0) throw TooHard{changed_under_way};
  executor.state.heap.erase(iterator);
  return answer;
}

}  // namespace

std::optional<Value> library_call(Executor& executor, const Call& call) {
  const std::string_view owner = call.name.owner;
  if (Answer answer = call.has_receiver() ? object_call(executor, call) : std::nullopt) return answer;
  if (call.has_receiver() && call[0].shape != nullptr && call[0].shape->is(Shape::Kind::repository) &&
      !call[0].is(Value::Kind::collection))
    return repository_call(executor, call);
  switch (call.has_receiver() ? call[0].kind : Value::Kind::none) {
    case Value::Kind::collection:
      return call.name.name == "forEach" ? going_through(executor, call[0], call, collection_call)
                                         : collection_call(executor, call);
    case Value::Kind::iterator: return iterator_call(executor, call);
    case Value::Kind::optional: return optional_call(executor, call);
    case Value::Kind::stream: return going_through(executor, call[0].parts[0], call, stream_call);
    default: break;
  }
  if (Answer answer = collection_factory(executor, call)) return answer;
  const Class* type = executor.survey.code().find(owner);
  if (type != nullptr && type->is_own()) return std::nullopt;
  if (Answer answer = number_call(executor, call)) return answer;
  if (call.has_receiver()) return std::nullopt;
  if (owner == "java/util/Optional") return optional_call(executor, call);
  if (owner.starts_with("java/util/stream/")) return stream_call(executor, call);
  const bool checks =
      call.size() > 0 && is_one_of(simple_name(owner), {"Objects", "Preconditions", "Verify", "Assert", "Validate"});
  return checks ? check_call(executor, call) : std::nullopt;
}

}  // namespace hanrei::extraction
