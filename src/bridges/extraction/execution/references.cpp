#include <algorithm>

#include "bridges/extraction/execution/executor.hpp"

// Null, casts and equality.
namespace hanrei::extraction {
namespace {

const Method* own_equals(const Survey& survey, const Value& value) {
  const Class* type = value.shape != nullptr ? value.shape->type : nullptr;
  return type != nullptr ? survey.own_method(*type, "equals", "(Ljava/lang/Object;)Z") : nullptr;
}

// Its class is the one of its shape, and no subclass.
bool has_exact_class(Survey& survey, const Value& value) {
  if (value.is(Value::Kind::object) || value.is(Value::Kind::root) || value.is(Value::Kind::composite)) return true;
  if (!value.is(Value::Kind::scalar) || value.shape->type == nullptr) return false;
  const Class& type = *value.shape->type;
  return (type.access & java::flag::is_final) != 0 ||
         (type.is_own() && survey.implementations_of(type) == std::vector{&type});
}

bool are_comparable(const Value& a, const Value& b) {
  return a.is(Value::Kind::scalar) && b.is(Value::Kind::scalar) && a.shape->kind == b.shape->kind &&
         (a.shape == b.shape || a.shape->is_primitive() || b.shape->is_primitive());
}

Formula equal_terms(const Value& a, const Value& b) {
  if (!a.shape->is(Shape::Kind::boolean)) return build(Op::equal, {a.term, b.term});
  return build(Op::equal, {build(Op::bool_of, {a.term}), build(Op::bool_of, {b.term})});
}

}  // namespace

bool Executor::test_null(const Value& value) {
  if (value.field != nullptr) findings.tested.insert(value.field);
  return decide(value.is_null());
}

Value Executor::dereference(const Value& value) {
  if (value.is(Value::Kind::none)) throw TooHard{"it reads a variable that has no value"};
  if (value.is_trusted && known(value.is_null())->op != Op::truth) {
    assume(opposite(value.is_null()));
  } else if (decide(value.is_null())) {
    fail("java/lang/NullPointerException");
  }
  Value there = followed(value);
  there.null = nullptr;
  there.as_set = nullptr;
  if (is_initialising || !there.is_scalar(Shape::Kind::token) || there.shape->type != schema.root.type) return there;
  Source source = source_within(there.term, nullptr, "it is not known whether this object is the root itself");
  source.hint += "_is_this";
  const bool is_root = decide(any("this " + to_text(there.term), schema.shape_of("Z"), source, false).term);
  return is_root ? Value{Value::Kind::root, there.shape} : there;
}

Value Executor::cast(const Value& value, std::string_view descriptor) {
  if (!value.is_scalar(Shape::Kind::token) || value.shape->descriptor == descriptor) return value;
  const Shape& shape = schema.shape_of(descriptor);
  if (shape.type != nullptr && value.shape->type != nullptr &&
      survey.code().is_subtype(*value.shape->type, shape.type->name))
    return value;
  if (descriptor == "Ljava/lang/Object;") return value;
  admit(shape);
  const Source source =
      source_within(value.term, nullptr, "what a cast to " + java::source_name(descriptor) + " gives is not known");
  // An entity must not be taken to exist where the reference is null.
  if (shape.is(Shape::Kind::instance) && decide(value.is_null())) return {Value::Kind::null};
  Value seen = any("as " + to_text(value.term), shape, source, false);
  seen.null = value.null;
  seen.is_trusted = value.is_trusted;
  return seen;
}

Formula Executor::is_instance(const Value& value, std::string_view class_name) {
  const Value now = followed(value);
  Formula is_there = opposite(now.is_null());
  if (now.is(Value::Kind::null)) return is_there;
  const Class* type = now.shape != nullptr ? now.shape->type : nullptr;
  if (type != nullptr && survey.code().is_subtype(*type, class_name)) return is_there;
  if (type != nullptr && has_exact_class(survey, now)) return truth(false);
  return all_of({is_there, lost_truth("the class of this object is not known")});
}

Formula Executor::same_reference(const Value& first, const Value& second) {
  if (first.is(Value::Kind::null) || second.is(Value::Kind::null))
    return truth(test_null(first.is(Value::Kind::null) ? second : first));
  if (decide(first.is_null())) return second.is_null();
  if (decide(second.is_null())) return truth(false);
  const Value a = dereference(first);
  const Value b = dereference(second);
  if (a.is(Value::Kind::type) && b.is(Value::Kind::type)) return truth(a.shape == b.shape);
  if (are_comparable(a, b) && (a.shape->is(Shape::Kind::enumeration) || a.shape->is(Shape::Kind::instance)))
    return equal_terms(a, b);
  if (a.is(Value::Kind::object) && b.is(Value::Kind::object)) return truth(a.cell == b.cell);
  const auto is_exactly_known = [&](const Value& one) {
    return one.is(Value::Kind::root) ||
           (one.is(Value::Kind::object) && (schema.holds(one.shape->type) || one.cell == state.root_cell));
  };
  if (a.is(Value::Kind::root) && b.is(Value::Kind::root)) return truth(true);
  if ((is_exactly_known(a) || is_exactly_known(b)) && a.shape == b.shape) return truth(false);
  if (are_comparable(a, b) && a.shape->is(Shape::Kind::token) && a.shape->type != nullptr && a.shape->type->is_own() &&
      has_exact_class(survey, a) && own_equals(survey, a) == nullptr)
    return equal_terms(a, b);
  const Formula is_same = lost_truth("== on objects is known only to imply equals()");
  return are_comparable(a, b) ? all_of({equal_terms(a, b), is_same}) : is_same;
}

Formula Executor::equal_objects(const Value& a, const Value& b) {
  const Method* equals = own_equals(survey, a);
  const bool is_value = a.shape != nullptr && a.shape == b.shape && a.shape->is_storable && !a.is(Value::Kind::root) &&
                        (a.shape->is(Shape::Kind::token) || a.shape->is(Shape::Kind::composite));
  const bool are_both_made = a.is(Value::Kind::object) && b.is(Value::Kind::object);
  if (is_value && a.shape->has_exact_equality && !are_both_made && !b.is(Value::Kind::root) &&
      (a.cell != state.root_cell || a.cell < 0) && (b.cell != state.root_cell || b.cell < 0))
    return build(Op::equal, {pack(a, *a.shape), pack(b, *a.shape)});
  if (are_comparable(a, b) && a.shape->is(Shape::Kind::decimal))
    return all_of({equal_terms(a, b), lost_truth("equals() of BigDecimal depends on the scale, which is not kept")});
  if (are_comparable(a, b) && a.shape->has_exact_equality && a.shape->is_storable) return equal_terms(a, b);
  if (a.is(Value::Kind::optional) && b.is(Value::Kind::optional)) return equal_values(a.parts[0], b.parts[0]);
  if (!has_exact_class(survey, a) || !a.shape->type->is_own()) return lost_truth("the result of equals() is not known");
  return equals != nullptr ? as_truth(call(*equals, {a, b})) : same_reference(a, b);
}

Formula Executor::equal_values(const Value& first, const Value& second) {
  const auto compare = [&] {
    if (decide(first.is_null())) return boolean(second.is_null());
    return boolean(decide(second.is_null()) ? truth(false) : equal_objects(dereference(first), dereference(second)));
  };
  const auto answer = merged(compare);
  return answer ? answer->term : lost_truth("the result of equals() is not known");
}

}  // namespace hanrei::extraction
