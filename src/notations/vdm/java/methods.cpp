// Functions, operations and constructors, with their contracts.
#include <fmt/format.h>

#include <algorithm>

#include "notations/vdm/java/generator.hpp"
#include "support/text.hpp"

namespace hanrei::vdm::javagen {
namespace {

Position start_of(const Node& node) {
  return node.parts.empty() || node.parts[0] == nullptr || node.parts[0]->begin > node.begin ? node.position
                                                                                             : start_of(*node.parts[0]);
}

// The signature that goes with one list of a curried function's parameters.
const Type& signature_of(const Definition& callable, std::size_t list) {
  const Type* signature = callable.type;
  for (; list > 0; --list) signature = &unnamed(*signature->parts.back());
  return *signature;
}

std::vector<std::string> parameter_names(const std::vector<Pattern*>& patterns) {
  std::vector<std::string> names;
  names.reserve(patterns.size());
  for (const Pattern* pattern : patterns)
    names.push_back(pattern->kind == PatternKind::name
                        ? pattern->name
                        : (pattern->kind == PatternKind::ignore ? "unused" : "argument"));
  return names;
}

bool may_return(const Node* statement, const Node* needless) {
  return any_node(statement, [&](const Node& part) {
    const bool is_call = part.kind == Kind::apply && part.is_statement && part.type->kind != TypeKind::unit;
    return (part.kind == Kind::give && &part != needless) ||
           (is_call && (part.parts[0]->definition == nullptr || !part.parts[0]->definition->is_constructor));
  });
}

// A `return` or `return self` that a body ends with.
const Node* last_return(const Node* statement) {
  while (statement != nullptr && (statement->kind == Kind::block || statement->kind == Kind::let) &&
         !statement->parts.empty())
    statement = statement->parts.back();
  const bool is_bare = statement != nullptr && statement->kind == Kind::give &&
                       (statement->parts[0] == nullptr || statement->parts[0]->kind == Kind::self);
  return is_bare ? statement : nullptr;
}

// A call of the runtime for a member of IO, CSV, MATH or VDMUtil, or nothing.
std::optional<Code> native_call(const Definition& callable, const std::string& arguments) {
  const std::string& name = callable.name;
  if (callable.owner->name == "MATH") {
    if (is_one_of(name, {"sin", "cos", "tan", "asin", "acos", "atan", "sqrt", "exp", "ln", "log"}))
      return Code{
          fmt::format("Vdm.finite(Math.{}({}))", name == "ln" ? "log" : (name == "log" ? "log10" : name), arguments),
          {Form::real}};
    if (name == "cot") return Code{"Vdm.divide(1, Math.tan(" + arguments + "))", {Form::real}};
    if (name == "acot") return Code{"Math.atan(Vdm.divide(1, " + arguments + "))", {Form::real}};
    if (name == "pi_f") return Code{"Math.PI", {Form::real}};
  }
  const bool is_csv = callable.owner->name == "CSV" && name != "ferror";
  if (is_one_of(name, {"print", "println", "printf", "srand"}))
    return Code{fmt::format("Library.{}({})", name, arguments), {Form::nothing}};
  if (!is_one_of(name, {"echo", "fecho", "ferror", "writeval", "fwriteval", "freadval", "flinecount", "seq_of_char2val",
                        "val2seq_of_char", "set2seq", "classname", "fac", "srand2", "rand"}))
    return std::nullopt;
  return Code{fmt::format("Library.{}({}{})", is_csv ? "csv" + capitalized(name) : name, arguments,
                          name == "freadval" || name == "seq_of_char2val" ? ", Quote.values()" : "")};
}

}  // namespace

std::string Generator::modifiers(const Definition& member) const {
  const MemberPlan& plan = plan_[member];
  const bool is_hidden = !plan.is_shared && plan.overriders.empty() && member.overridden.empty() && !plan.is_abstract &&
                         member.role == Role::written;
  const std::string access =
      member.access == Access::is_public
          ? "public "
          : (member.access == Access::is_protected ? "protected " : (is_hidden ? "private " : ""));
  return access + (plan.is_static ? "static " : "");
}

std::vector<Code> Generator::open_method(const std::string& prefix, const Definition& callable, const std::string& name,
                                         const std::vector<JavaType>& types) {
  scopes_.emplace_back();
  std::vector<Code> parameters;
  std::string list;
  for (const std::string& wanted : parameter_names(callable.parameters[0])) {
    parameters.push_back({fresh(wanted), types[parameters.size()]});
    list += fmt::format("{}{} {}", list.empty() ? "" : ", ", spelled(parameters.back().type), parameters.back().text);
  }
  position_ = callable.position;
  line(fmt::format("{}{}{}({}){}", prefix, prefix.empty() || prefix.ends_with(' ') ? "" : " ", name, list,
                   plan_[callable].is_abstract ? ";" : " {"));
  return parameters;
}

void Generator::method(const Definition& callable) {
  const MemberPlan& plan = plan_[callable];
  out_ += javadoc(callable.comment);
  if (!plan.is_static &&
      std::ranges::any_of(callable.overridden, [&](const Definition* other) { return !plan_[*other].is_static; }))
    line("@Override");
  std::string variables;
  for (const std::string& name : plan.is_native ? std::vector<std::string>() : callable.type_parameters)
    variables += (variables.empty() ? "<" : ", ") + spelled({.form = Form::variable, .variable = name});
  const std::string result = (variables.empty() ? "" : variables + "> ") + spelled(plan.type);
  std::vector<Code> parameters = open_method(modifiers(callable) + (plan.is_abstract ? "abstract " : "") + result,
                                             callable, plan.name, plan.parameters);
  if (plan.is_abstract) return;
  if (plan.has_history) {
    line(fmt::format("{}.enter({}::{});", history_name(callable), plan.is_static ? plan_[*class_].name : "this",
                     guard_name(callable)));
    open("try");
  }
  if (plan.inner_name.empty()) {
    implementation(callable, parameters);
  } else {
    line(fmt::format("{}{}({});", plan.type.form == Form::nothing ? "" : "return ", plan.inner_name,
                     listed_code(parameters)));
  }
  if (plan.has_history) {
    position_ = callable.position;
    reopen("finally");
    line(history_name(callable) + ".leave();");
    close();
  }
  close();
  if (plan.inner_name.empty()) return;
  out_ += "\n";
  parameters = open_method("final " + result, callable, plan.inner_name, plan.parameters);
  implementation(callable, parameters);
  close();
}

void Generator::constructor(const Definition& callable) {
  const MemberPlan& plan = plan_[callable];
  const ClassPlan& owner = plan_[*class_];
  out_ += javadoc(callable.comment);
  const bool is_inherited =
      callable.parameters[0].empty() && owner.has_subclasses && callable.access == Access::is_private;
  std::vector<Code> parameters =
      open_method(is_inherited ? "" : modifiers(callable), callable, owner.name, plan.parameters);
  const bool is_apart =
      !plan.inner_name.empty() ||
      (owner.has_invariant && (may_return(callable.body, last_return(callable.body)) || callable.body == nullptr));
  const std::string inner = "construct" + owner.name;
  bool completes = true;
  if (is_apart) {
    line(fmt::format("{}({});", inner, listed_code(parameters, true)));
  } else {
    completes = implementation(callable, parameters);
  }
  position_ = callable.position;
  if (completes) end_construction();
  close();
  if (!is_apart) return;
  out_ += "\n";
  parameters = open_method("final void", callable, inner, plan.parameters);
  implementation(callable, parameters);
  close();
}

void Generator::end_construction() {
  const ClassPlan& owner = plan_[*class_];
  if (!owner.has_invariant) return;
  if (owner.has_subclasses) open("if (getClass() == " + owner.name + ".class)");
  line("constructed();");
  if (owner.has_subclasses) close();
}

bool Generator::implementation(const Definition& callable, const std::vector<Code>& parameters) {
  const MemberPlan& plan = plan_[callable];
  frame_ = {plan.type};
  needless_return_ = plan.type.form == Form::nothing ? last_return(callable.body) : nullptr;
  return curried(callable, 0, parameters) && falls_off();
}

// At the end of a body that has not returned.
bool Generator::falls_off() {
  if (frame_.result.form == Form::nothing) return true;
  if (frame_.result.form != Form::any) return fail("the operation ends without a result");
  line("return Vdm.NOTHING;");
  return false;
}

bool Generator::with_parameters(const Definition& callable, std::size_t list, const std::vector<Code>& values,
                                std::size_t next, const Rest& rest) {
  if (next == values.size()) return rest();
  const Pattern& pattern = *callable.parameters[list][next];
  const auto go_on = [&] { return with_parameters(callable, list, values, next + 1, rest); };
  const bool is_plain = pattern.kind == PatternKind::name && !pattern.repeats &&
                        (plan_[callable].is_native || is_same(values[next].type, java_type(*pattern.variable->type)));
  if (!is_plain) return matched(pattern, values[next], go_on);
  locals_[pattern.variable] = {values[next]};
  return go_on();
}

bool Generator::curried(const Definition& callable, std::size_t list, const std::vector<Code>& values) {
  const Type& signature = signature_of(callable, list);
  for (std::size_t i = 0; i < values.size() && callable.role == Role::written; ++i) {
    if (is_implied_by_java(*signature.parts[i])) continue;
    if (const Code tested = checked(values[i], *signature.parts[i]); tested.text.starts_with("Contract"))
      line(tested.text + ";");
  }
  return with_parameters(callable, list, values, 0, [&] {
    if (list + 1 == callable.parameters.size()) {
      frame_.declared = callable.is_constructor ? nullptr : signature.parts.back();
      return contract_and_body(callable, values);
    }
    const JavaType inner = java_type(signature_of(callable, list + 1));
    const Code function = block_lambda(inner, parameter_names(callable.parameters[list + 1]),
                                       [&](const std::vector<Code>& more) { curried(callable, list + 1, more); });
    line("return " + convert(function, frame_.result).loose() + ";");
    return false;
  });
}

bool Generator::contract_and_body(const Definition& callable, const std::vector<Code>& parameters) {
  const std::string name = java_literal(callable.is_local ? callable.name : qualified_name(callable));
  if (callable.pre != nullptr) {
    position_ = start_of(*callable.pre);
    line(fmt::format("Contract.pre({}, {});", condition(*callable.pre).text, name));
  }
  const Node* content = callable.body;
  if (content == nullptr || content->kind == Kind::not_yet_specified || content->kind == Kind::left_to_subclasses)
    return unspecified(callable, parameters);
  if (callable.post == nullptr) return body(*content);
  position_ = start_of(*callable.post);
  for (const Definition* read : callable.old_reads) {
    Code old = variable(*read, std::nullopt);
    if (needs_snapshot(callable, *read)) old.text = "new Snapshot().of(" + old.text + ")";
    old_values_[read] = declare("old" + capitalized(read->name), old);
  }
  const bool has_result = frame_.result.form != Form::nothing;
  Code result = callable.is_constructor ? self() : Code{};
  if (has_result) {
    result = declare(
        callable.result != nullptr && callable.result->kind == PatternKind::name ? callable.result->name : "result",
        result_of_body(callable, parameters));
  } else if (may_return(content, needless_return_)) {
    line(result_of_body(callable, parameters).text + ";");
  } else if (!body(*content)) {
    return false;
  }
  const auto check = [&] {
    position_ = start_of(*callable.post);
    line(fmt::format("Contract.post({}, {});", condition(*callable.post).text, name));
    if (has_result) line("return " + result.text + ";");
    return !has_result;
  };
  return callable.result == nullptr ? check() : matched(*callable.result, result, check);
}

// A body that returns from several places gets a method of its own, so that the postcondition is checked in one.
Code Generator::result_of_body(const Definition& callable, const std::vector<Code>& parameters) {
  const Node* value = callable.body;
  while (value->kind == Kind::block && value->definitions.empty() && value->parts.size() == 1) value = value->parts[0];
  if (value->kind == Kind::give && value->parts[0] != nullptr && frame_.result.form != Form::nothing)
    value = value->parts[0];
  position_ = value->position;
  if (!value->is_statement) return conformed(*value, *frame_.declared, frame_.result);
  const MemberPlan& plan = plan_[callable];
  const std::string name = "bodyOf" + capitalized(plan.name);
  const auto outer_names = std::exchange(names_in_scope_, {});
  const auto outer_locals = locals_;
  after_member_ += "\n" + aside([&] {
                     const std::vector<Code> own =
                         open_method(std::string(plan.is_static ? "private static " : "private ") + spelled(plan.type),
                                     callable, name, plan.parameters);
                     with_parameters(callable, 0, own, 0, [&] { return body(*callable.body) && falls_off(); });
                     close();
                   });
  names_in_scope_ = outer_names;
  locals_ = outer_locals;
  return {fmt::format("{}({})", name, listed_code(parameters, true)), frame_.result};
}

bool Generator::unspecified(const Definition& callable, const std::vector<Code>& parameters) {
  position_ = callable.position;
  if (class_ != nullptr && test_support(callable, parameters)) return false;
  if (const auto call = plan_[callable].is_native ? native_call(callable, listed_code(parameters)) : std::nullopt) {
    line(frame_.result.form == Form::nothing ? call->text + ";"
                                             : "return " + convert(*call, frame_.result).loose() + ";");
    return frame_.result.form == Form::nothing;
  }
  const bool is_abstract = callable.body != nullptr && callable.body->kind == Kind::left_to_subclasses;
  const std::string name = qualified_name(callable);
  if (is_abstract) return fail(name + " is left to subclasses");
  const std::string reason = name + (callable.body == nullptr ? " is implicit" : " is not yet specified");
  not_executable(callable.position, reason, {});
  line("throw new UnsupportedOperationException(" + java_literal(reason) + ");");
  return false;
}

}  // namespace hanrei::vdm::javagen
