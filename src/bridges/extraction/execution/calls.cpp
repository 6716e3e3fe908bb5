#include <fmt/format.h>

#include <algorithm>

#include "bridges/extraction/execution/executor.hpp"
#include "support/text.hpp"

// Which code a call runs, and what becomes of calls that are not followed.
namespace hanrei::extraction {
namespace {

constexpr std::size_t deepest_calls = 40;
constexpr std::size_t most_implementations = 12;
constexpr int deepest_reach = 6;

std::string title_of(const java::MemberName& name) {
  if (name.name == "<init>") return fmt::format("new {}()", simple_name(name.owner));
  return fmt::format("{}.{}()", simple_name(name.owner), name.name);
}

// It only looks at its arguments, and never gives null.
bool is_harmless(const java::MemberName& name) {
  return is_one_of(name.name, {"toString", "hashCode"}) ||
         is_one_of(name.owner, {"java/lang/String", "java/lang/StringBuilder", "java/lang/StringBuffer",
                                "java/lang/CharSequence", "java/lang/Math", "java/util/Objects", "java/util/UUID",
                                "java/util/Date", "java/util/Currency", "java/io/PrintStream", "java/lang/Enum"}) ||
         name.owner.ends_with("Logger") ||
         std::ranges::any_of(Words{"java/time/", "java/math/", "java/text/", "java/util/regex/"},
                             [&](std::string_view package) { return name.owner.starts_with(package); });
}

// What the JDK throws on ordinary arguments, and does not declare.
std::string_view usual_exception(const java::MemberName& name) {
  if (name.owner == "java/lang/String" && is_one_of(name.name, {"substring", "charAt"}))
    return "java/lang/StringIndexOutOfBoundsException";
  if (name.owner.starts_with("java/time/") && is_one_of(name.name, {"of", "parse", "withDayOfMonth", "withMonth"}))
    return "java/time/DateTimeException";
  if (name.owner.starts_with("java/math/") && name.name.ends_with("Exact")) return "java/lang/ArithmeticException";
  const bool reads_text = name.descriptor.starts_with("(Ljava/lang/String;") || name.owner == "java/lang/Enum";
  if (reads_text && name.owner.starts_with("java/math/")) return "java/lang/NumberFormatException";
  return reads_text && is_one_of(name.owner, {"java/lang/Enum", "java/util/UUID", "java/util/Currency"}) &&
                 is_one_of(name.name, {"valueOf", "fromString", "getInstance"})
             ? "java/lang/IllegalArgumentException"
             : "";
}

}  // namespace

bool Executor::reaches_state(const Value& value, int depth) {
  const Value one = followed(value);
  if (one.is(Value::Kind::root) || one.is(Value::Kind::repository) || one.slot != nullptr || depth > deepest_reach)
    return true;
  if (one.shape != nullptr && one.shape->type != nullptr && one.shape->type->is_own() &&
      !one.shape->is(Shape::Kind::composite) &&
      (one.shape->type == schema.root.type || schema.holds(one.shape->type) ||
       !survey.repositories_used_by(*one.shape->type).empty()))
    return true;
  Values inner = one.parts;
  if (one.cell >= 0) {
    const Cell& place = cell(one.cell);
    if (place.contents.element != nullptr && place.contents.element->is(Shape::Kind::instance)) return true;
    for (const auto& [field, part] : place.fields) inner.push_back(part);
    std::ranges::copy(place.contents.items, std::back_inserter(inner));
    inner.push_back(place.source);
  }
  return std::ranges::any_of(inner, [&](const Value& part) { return reaches_state(part, depth + 1); });
}

void Executor::may_throw(const Call& call) {
  std::vector<std::string_view> expected;
  if (const std::string_view usual = usual_exception(call.name); !usual.empty()) expected.push_back(usual);
  for (const Site& at : stack) {
    const std::uint16_t pc = at.method->instructions[at.instruction].pc;
    for (const auto& handler : at.method->code.handlers) {
      if (handler.type != 0 && handler.begin <= pc && pc < handler.end)
        expected.push_back(at.method->owner->file->class_name(handler.type));
    }
  }
  const Method* called = survey.code().method(call.name);
  const java::ClassFile* file = called != nullptr ? called->owner->file.get() : nullptr;
  if (const auto declared = file != nullptr ? file->attribute(called->member.attributes, "Exceptions") : std::nullopt) {
    java::ByteReader in(*declared);
    for (unsigned count = in.u2(); count > 0; --count) expected.push_back(file->class_name(in.u2()));
  }
  for (const std::string_view type : expected) {
    if (decide(lost_truth(title_of(call.name) + " may throw"))) fail(type);
  }
}

// A method of the collection itself, which gives no view of it, may change it now but not later.
void Executor::rework(Value collection, const std::string& why) {
  admit(*collection.slot->shape);
  disturb_iterators(collection, {});
  forget_slot(*collection.slot, why);
  collection.is_read_only = true;
  escape(collection);
}

Value Executor::foreign(const Call& call) {
  const bool is_plain = is_harmless(call.name);
  const bool constructs = call.name.name == "<init>";
  if (call.name.owner.starts_with("java/lang/reflect/") &&
      std::ranges::any_of(call.arguments, [&](const Value& one) { return reaches_state(one); })) {
    if (is_initialising) throw TooHard{"it uses reflection"};
    for (std::size_t i = 0; i < state.variables.size(); ++i) forget_variable(i, "reflection may change anything");
  }
  const bool stays = call.has_receiver() && call[0].slot != nullptr && call[0].is(Value::Kind::collection) &&
                     !call[0].is_read_only && java::result_of(call.name.descriptor).size() == 1 && !is_plain;
  if (stays) rework(call[0], title_of(call.name) + " is not followed");
  for (std::size_t i = constructs || stays ? 1 : 0; i < call.size() && !is_plain; ++i) escape(call[i]);
  if (!call.name.owner.ends_with("Builder") && !call.name.owner.ends_with("Logger")) may_throw(call);
  const std::string why = "the result of " + title_of(call.name) + " is not known";
  if (!is_plain && !call.name.owner.starts_with("java/") && !stack.empty())
    unfollowed.insert(unknowns.note({stack.back().place(), title_of(call.name) + " is not followed"}));
  if (constructs && call[0].is(Value::Kind::object) &&
      (call[0].shape->type == nullptr || !call[0].shape->type->is_own()))
    edit(call[0].cell).forward = lost(*call[0].shape, why);
  const Method* called = survey.code().method(call.name);
  const JavaType result =
      called != nullptr ? result_type(*called) : JavaType{std::string(java::result_of(call.name.descriptor))};
  if (result.descriptor == "V") return {};
  const Shape& shape = schema.shape_of(result);
  admit(shape);
  const std::string hint = call.name.name.starts_with("lambda") ? "unknown" : std::string(call.name.name);
  return any(shape, {Source::Role::lost, hint, note(why)}, !is_plain);
}

// All that the method may change takes any value, and it may throw.
Value Executor::not_followed(const Method& method, const Values& arguments) {
  const std::string why = fmt::format("{} is not followed, because {}", method.signature(), hardship_);
  const auto is_new_root = [&](const Value& one) { return one.is(Value::Kind::object) && one.cell == state.root_cell; };
  const Effects& effects = survey.effects_of(method);
  const bool is_pure = !stores_into_arrays(method) && effects.written.empty() && effects.initialised.empty() &&
                       !effects.changes_collections;
  if (!is_pure &&
      (std::ranges::any_of(arguments, is_new_root) || (is_initialising && effects.created.contains(schema.root.type))))
    throw TooHard{hardship_};
  if (method.is_constructor() && !arguments[0].shape->is(Shape::Kind::instance) && arguments[0].is(Value::Kind::object))
    edit(arguments[0].cell).forward = lost(*arguments[0].shape, why);
  approximate(why);
  for (const Value& argument : arguments) {
    if (!is_pure || method.result().size() > 1) escape(argument);
  }
  Effects all = effects;
  if (method.is_constructor()) all.written.insert(effects.initialised.begin(), effects.initialised.end());
  forget_effects(all, why);
  if (effects.created.contains(schema.root.type)) findings.is_shared = findings.makes_others = true;
  may_throw({java::Op::invokestatic, method.reference()});
  if (decide(lost_truth(why))) fail("java/lang/RuntimeException");
  if (method.result() == "V") return {};
  const Shape& shape = schema.shape_of(result_type(method));
  admit(shape);
  escape_through(method, method.result());
  return lost(shape, why, true);
}

Value Executor::call(const Method& method, const Values& arguments) {
  const auto run = [&] {
    if (stack.size() > deepest_calls || std::ranges::count(stack, &method, &Site::method) > 1)
      throw TooHard{"it is recursive"};
    return interpret(*this, method, arguments);
  };
  if (auto result = merged(run)) return *result;
  return not_followed(method, arguments);
}

Value Executor::apply(const Value& function, const Values& arguments, std::string_view result) {
  const Value lambda = dereference(function);
  if (!lambda.is(Value::Kind::lambda)) {
    static constexpr std::array descriptors{"()V", "()Z", "()I", "()Ljava/lang/Object;"};
    Call call{java::Op::invokeinterface,
              {"java/util/function/Function", "apply",
               descriptors[result.size() > 1 ? 3 : std::string_view("VZI").find(result)]},
              {lambda}};
    std::ranges::copy(arguments, std::back_inserter(call.arguments));
    if (lambda.is(Value::Kind::object) && reaches_state(lambda))
      throw TooHard{"it uses an object of its own as a function"};
    return foreign(call);
  }
  // The kinds of method handles: section 5.4.3.5 of the JVM Specification.
  constexpr int is_static = 6;
  constexpr int is_special = 7;
  constexpr int is_constructor = 8;
  Call call{lambda.tag == is_static                                    ? java::Op::invokestatic
            : lambda.tag == is_special || lambda.tag == is_constructor ? java::Op::invokespecial
                                                                       : java::Op::invokevirtual,
            lambda.target, lambda.parts};
  if (lambda.tag == is_constructor) call.arguments.insert(call.arguments.begin(), create(lambda.target.owner));
  std::ranges::copy(arguments, std::back_inserter(call.arguments));
  const std::vector<std::string_view> types = java::parameters_of(lambda.target.descriptor);
  const std::size_t first = call.has_receiver() ? 1 : 0;
  if (call.size() != types.size() + first) throw TooHard{"a lambda is called in a way that is not understood"};
  if (first == 1) call.arguments[0] = cast(call[0], "L" + std::string(lambda.target.owner) + ";");
  for (std::size_t i = 0; i < types.size(); ++i) {
    Value& argument = call.arguments[i + first];
    argument = cast(types[i].size() == 1 ? dereference(argument) : argument, types[i]);
  }
  const Value made = lambda.tag == is_constructor ? call[0] : Value{};
  const Value given = invoke(std::move(call));
  return lambda.tag == is_constructor ? followed(made) : given;
}

// The class of the object is not known. Each of the user's classes that matters to the state is tried, and then any
// other.
Value Executor::dispatch_on_token(const Call& call) {
  const Class* type = call[0].shape->type;
  if (type == nullptr || !type->is_own()) return foreign(call);
  const auto body_in = [&](const Class* one) { return survey.own_method(*one, call.name.name, call.name.descriptor); };
  std::vector<const Class*> classes = survey.implementations_of(*type);
  const Method* declared = body_in(type);
  if (declared != nullptr && !type->is_interface() && std::ranges::all_of(classes, [&](const Class* one) {
        return body_in(one) == declared && (one == type || !schema.is_inside(*one));
      }))
    return this->call(*declared, call.arguments);
  const bool has_state = std::ranges::any_of(call.arguments, [&](const Value& one) { return reaches_state(one); });
  std::erase_if(classes,
                [&](const Class* one) { return body_in(one) == nullptr || (!has_state && !schema.is_inside(*one)); });
  if (classes.size() > most_implementations) throw TooHard{title_of(call.name) + " has too many implementations"};
  for (const Class* one : classes) {
    if (!decide(lost_truth("it is not known which implementation " + title_of(call.name) + " runs"))) continue;
    Values arguments = call.arguments;
    arguments[0] = dereference(cast(call[0], one->descriptor()));
    return this->call(*body_in(one), arguments);
  }
  return foreign(call);
}

Value Executor::dispatch(const Call& call) {
  const Method* named = survey.code().method(call.name);
  const bool is_fixed = !call.has_receiver() || call.op == java::Op::invokespecial ||
                        (named != nullptr && has_flag(*named, java::flag::is_private));
  if (is_fixed)
    return named != nullptr && !named->instructions.empty() ? this->call(*named, call.arguments) : foreign(call);
  const Value& receiver = call[0];
  if (receiver.is(Value::Kind::lambda) && (named == nullptr || named->is_abstract()))
    return apply(receiver, {call.arguments.begin() + 1, call.arguments.end()});
  if (receiver.is_scalar(Shape::Kind::token)) return dispatch_on_token(call);
  const Class* type = receiver.shape != nullptr ? receiver.shape->type : nullptr;
  const auto body_in = [&](const Class* one) {
    return one != nullptr ? survey.own_method(*one, call.name.name, call.name.descriptor) : nullptr;
  };
  if (receiver.is_scalar(Shape::Kind::enumeration) &&
      std::ranges::any_of(survey.implementations_of(*type),
                          [&](const Class* one) { return body_in(one) != body_in(type); })) {
    const auto by_constant = [&] {
      const auto object = enum_object(receiver);
      const Method* body = object ? body_in(object->shape->type) : nullptr;
      if (body == nullptr) throw TooHard{"the constants of " + type->title() + " are not understood"};
      return interpret(*this, *body, call.arguments);
    };
    if (auto result = merged(by_constant)) return *result;
    throw TooHard{hardship_};
  }
  const Method* body = body_in(type);
  return body != nullptr ? this->call(*body, call.arguments) : foreign(call);
}

Value Executor::invoke(Call call) {
  for (Value& argument : call.arguments) argument = followed(argument);
  if (call.has_receiver()) call.arguments[0] = dereference(call[0]);
  if (auto result = library_call(*this, call)) return *result;
  return dispatch(call);
}

}  // namespace hanrei::extraction
