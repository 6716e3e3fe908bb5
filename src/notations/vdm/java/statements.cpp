#include <fmt/format.h>

#include <algorithm>

#include "notations/vdm/java/generator.hpp"
#include "support/text.hpp"

namespace hanrei::vdm::javagen {

bool Generator::statement(const Node& node) {
  switch (node.kind) {
    case Kind::block:
    case Kind::any_order: return block(node);
    case Kind::apply: return call_statement(node);
    case Kind::give: return give(node);
    case Kind::assign: assignment({&node}); return true;
    case Kind::atomic: assignment({node.parts.begin(), node.parts.end()}); return true;
    case Kind::for_range: return counting_loop(node);
    case Kind::for_set:
    case Kind::for_sequence:
    case Kind::loop: return loop(node);
    case Kind::exit:
      line("throw new Exit(" + (node.parts[0] == nullptr ? "Vdm.NOTHING" : as(*node.parts[0], {}).loose()) + ");");
      return false;
    case Kind::always: {
      open("try");
      const bool completes = body(*node.parts[1]);
      reopen("finally");
      const bool cleans_up = body(*node.parts[0]);
      close();
      return completes && cleans_up;
    }
    case Kind::trap:
    case Kind::tixe: return handlers(node);
    case Kind::error: return fail("an 'error' statement is reached");
    case Kind::skip: return true;
    case Kind::start: {
      const Code subject = expression(*node.parts[0]);
      if (subject.type.form == Form::object) {
        line(subject.then("startThread();", {}).text);
      } else if (subject.type.form == Form::set) {
        line(subject.then(fmt::format("forEach({0} -> ((VdmObject) {0}).startThread());", fresh("object")), {}).text);
      } else {
        line("((VdmObject) " + convert(subject, {}).at(Binding::unary) + ").startThread();");
      }
      return true;
    }
    case Kind::stop:
    case Kind::periodic:
      refuse(node.position, node.kind == Kind::stop ? "'stop'" : "a periodic thread", {});
      return true;
    default:
      line(not_executable(
               node.position,
               node.kind == Kind::specification ? "a specification statement has no body" : "this is not yet specified",
               {})
               .loose() +
           ";");
      return true;
  }
}

bool Generator::block(const Node& node) {
  std::unordered_set<const Definition*> assigned;
  any_node(node.definitions.empty() ? nullptr : &node, [&](const Node& part) {
    if (part.kind != Kind::assign) return false;
    const Node* target = part.parts[0];
    while (!target->parts.empty()) target = target->parts[0];
    assigned.insert(target->definition);
    return false;
  });
  for (const Definition* variable : node.definitions) {
    position_ = variable->position;
    out_ += line_comment(variable->comment);
    const bool has_value = variable->body != nullptr && variable->body->kind != Kind::undefined;
    const JavaType type = has_value ? java_type(*variable->type) : boxed(java_type(*variable->type));
    const std::string value = has_value ? conformed(*variable->body, *variable->type, type).loose() : "null";
    const bool changes = assigned.contains(variable);
    const Code code{fresh(variable->name), type};
    line(fmt::format("{}{} {} = {};", changes ? "" : "final ", spelled(type), code.text, value));
    locals_[variable] = {code, changes};
  }
  return std::ranges::all_of(node.parts, [&](const Node* part) { return body(*part); });
}

// A call that gives a value ends the operation with it.
bool Generator::call_statement(const Node& node) {
  const Code call = application(node);
  const Definition* callee = node.parts[0]->definition;
  if (node.type->kind == TypeKind::unit || (callee != nullptr && callee->is_constructor)) {
    line(call.text + ";");
    return true;
  }
  const bool may_be_nothing = call.type.form == Form::any && may_be(*node.type, {.kind = TypeKind::unit});
  const Code result = may_be_nothing ? declare("result", call) : call;
  if (may_be_nothing) open("if (" + result.text + " != Vdm.NOTHING)");
  if (frame_.result.form == Form::nothing) {
    if (!may_be_nothing) line(call.text + ";");
    line("return;");
  } else {
    const bool is_certain = frame_.declared == nullptr || is_within(*node.type, *frame_.declared);
    line("return " + convert(is_certain ? result : checked(result, *frame_.declared), frame_.result).loose() + ";");
  }
  if (may_be_nothing) close();
  return may_be_nothing;
}

bool Generator::give(const Node& node) {
  const Node* value = node.parts[0];
  if (&node == needless_return_) return true;
  if (frame_.result.form == Form::nothing) {
    if (value != nullptr && value->kind != Kind::self) {
      const Code code = expression(*value);
      code.type.form == Form::nothing ? line(code.text + ";") : static_cast<void>(declare("ignored", code));
    }
    line("return;");
    return false;
  }
  if (value != nullptr) return body(*value);
  if (frame_.result.form != Form::any) return fail("the operation returns no value");
  line("return Vdm.NOTHING;");
  return false;
}

bool Generator::loop(const Node& node) {
  if (node.kind != Kind::loop) {
    const int blocks = for_each(node.binds, nullptr);
    const Pattern& each = *node.binds[0].patterns[0];
    if (!node.types.empty() && each.kind == PatternKind::name)
      bind(*each.variable, checked(local(*each.variable), *node.types[0]));
    body(*node.parts[0]);
    close(blocks);
    return true;
  }
  const Code test = condition(*node.parts[0]);
  // Java refuses a loop that a constant makes pointless, and what follows one that a constant makes endless.
  const bool may_be_constant = !any_node(node.parts[0], [](const Node& part) {
    return part.kind == Kind::apply ||
           (part.definition != nullptr &&
            (part.definition->kind == DefinitionKind::variable || part.definition->assignable));
  });
  if (test.text != "true" && (may_be_constant || !pending_copies_.empty())) {
    const std::string copies = std::exchange(pending_copies_, {});
    open("while (true)");
    out_ += copies;
    open("if (" + negated(test).text + ")");
    line("break;");
    close();
  } else {
    open("while (" + test.text + ")");
  }
  body(*node.parts[1]);
  close();
  return test.text != "true";
}

bool Generator::counting_loop(const Node& node) {
  const Definition& counter = *node.binds[0].patterns[0]->variable;
  const JavaType type = java_type(*counter.type);
  const auto fixed = [&](const Node& part, const char* name, const JavaType& held) {
    const bool is_literal =
        part.kind == Kind::integer || (part.kind == Kind::minus && part.parts[0]->kind == Kind::integer);
    return is_literal ? as(part, held) : simple(name, as(part, held));
  };
  const Code first = calls_operation(&node) ? fixed(*node.parts[0], "first", type) : as(*node.parts[0], type);
  const Code last = fixed(*node.parts[1], "last",
                          {java_type(*node.parts[1]->type).form == Form::integer ? Form::integer : Form::real});
  const std::string step = node.parts[2] == nullptr ? "1L" : fixed(*node.parts[2], "step", type).text;
  const bool is_known = step.starts_with('-') || (is_digit(step[0]) && step[0] != '0');
  if (!is_known) {
    open("if (" + step + " == 0)");
    fail("the step of the loop is 0");
    close();
  }
  scopes_.emplace_back();
  const Code each{fresh(counter.name), type};
  const std::string goes_on = is_known
                                  ? fmt::format("{} {} {}", each.text, step.starts_with('-') ? ">=" : "<=", last.text)
                                  : fmt::format("{0} > 0 ? {1} <= {2} : {1} >= {2}", step, each.text, last.text);
  line(fmt::format("for ({0} {1} = {2}; {3}; {1}{4}) {{", spelled(type), each.text, first.loose(), goes_on,
                   step == "1L" ? "++" : " += " + step));
  locals_[&counter] = {each, true};
  body(*node.parts[3]);
  close();
  return true;
}

// All values are computed before any is stored, and invariants are checked after the last.
void Generator::assignment(const std::vector<const Node*>& assignments) {
  std::vector<Code> values;
  for (const Node* one : assignments) {
    const Node& target = *one->parts[0];
    const bool is_whole = target.kind == Kind::name;
    const JavaType type =
        one->parts[1]->kind == Kind::undefined ? boxed(java_type(*target.type)) : java_type(*target.type);
    const Code value = conformed(*one->parts[1], *target.type, type);
    const bool comes_first = assignments.size() > 1 || (!is_whole && calls_operation(one->parts[1]));
    values.push_back(comes_first ? declare(is_whole ? "new" + capitalized(target.text) : "value", value) : value);
  }
  std::set<std::string> to_check;
  for (std::size_t i = 0; i < values.size(); ++i) store(*assignments[i]->parts[0], values[i], to_check);
  for (const std::string& check : to_check) line(check);
}

void Generator::store(const Node& target, const Code& value, std::set<std::string>& to_check) {
  const Definition* definition = target.definition;
  if (target.kind == Kind::name && definition->kind == DefinitionKind::local) {
    const Code& held = locals_.at(definition).code;
    line(fmt::format("{} = {};", held.text, convert(value, held.type).loose()));
    return;
  }
  if (target.kind == Kind::name) {
    store_variable(*definition, std::nullopt, value, to_check);
    return;
  }
  const Node& outer = *target.parts[0];
  if (definition != nullptr) {
    if (!target.candidates.empty())
      refuse(target.position, "assigning to a variable of an object whose class is one of several", {});
    store_variable(*definition, simple("object", expression(outer)), value, to_check);
    return;
  }
  const Code whole = expression(outer);
  Code changed;
  if (target.kind == Kind::field) {
    const Code held = contains(whole.text, "(") || whole.type.form != Form::record ? simple("value", value) : value;
    changed = modified(whole, *outer.type,
                       {{target.text, [&](const Type& field) { return convert(held, java_type(field)); }}});
  } else if (whole.type.form == Form::map) {
    const Type& shape = unnamed(*outer.type);
    const Code key = shape.kind == TypeKind::map ? conformed(*target.parts[1], *shape.parts[0], whole.type.parts[0])
                                                 : as(*target.parts[1], whole.type.parts[0]);
    changed =
        whole.then(fmt::format("put({}, {})", key.loose(), convert(value, whole.type.parts[1]).loose()), whole.type);
  } else if (whole.type.form == Form::sequence) {
    changed = whole.then(fmt::format("put({}, {})", as(*target.parts[1], {Form::integer}).loose(),
                                     convert(value, whole.type.parts[0]).loose()),
                         whole.type);
  } else {
    changed = {
        fmt::format("Vdm.put({}, {}, {})", whole.text, as(*target.parts[1], {}).loose(), convert(value, {}).loose())};
  }
  store(outer, has_invariant(*outer.type) || unnamed(*outer.type).injective ? checked(changed, *outer.type) : changed,
        to_check);
}

void Generator::store_variable(const Definition& definition, const std::optional<Code>& object, const Code& value,
                               std::set<std::string>& to_check) {
  const MemberPlan& plan = plan_[definition];
  Code held = convert(value, plan.type);
  if (plan.is_in_guard) {
    if (contains(held.loose(), "(")) held = declare("new" + capitalized(definition.name), held);
    open("synchronized (History.LOCK)");
  }
  line(fmt::format("{} = {};", variable(definition, object).text, held.loose()));
  if (plan.is_in_guard) {
    line("History.LOCK.notifyAll();");
    close();
  }
  if (!plan.is_in_invariant || (!object && plan_[*member_].is_static)) return;
  to_check.insert(object ? convert(*object, {.form = Form::object, .object_class = definition.owner})
                               .then("checkInvariant();", {})
                               .text
                         : "checkInvariant();");
}

}  // namespace hanrei::vdm::javagen
