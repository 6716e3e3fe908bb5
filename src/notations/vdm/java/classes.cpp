#include <fmt/format.h>

#include <algorithm>

#include "notations/vdm/java/generator.hpp"

namespace hanrei::vdm::javagen {
namespace {

std::vector<std::pair<Position, std::string_view>> untranslatable_in(const Class& subject) {
  std::vector<std::pair<Position, std::string_view>> found;
  if (subject.state != nullptr) found.emplace_back(subject.state->position, "the state of a VDM-SL module");
  for (const Definition* member : subject.definitions) {
    if (member->equality != nullptr) found.emplace_back(member->equality->position, "an 'eq' clause");
    if (member->is_async) found.emplace_back(member->position, "an async operation");
  }
  return found;
}

}  // namespace

// Writes one member, with no locals left from the last.
std::string Generator::written(const Definition& member, const std::function<void()>& write) {
  class_ = member.owner;
  member_ = &member;
  position_ = member.position;
  locals_.clear();
  names_in_scope_.clear();
  names_in_lambdas_.clear();
  scopes_.assign(1, {});
  needless_return_ = nullptr;
  const std::string text = aside(write);
  return text + std::exchange(after_member_, {});
}

// All but the members that are written only when they are wanted, and the closing brace.
std::string Generator::class_text(const Class& subject) {
  const ClassPlan& plan = plan_[subject];
  for (const auto& [position, construct] : untranslatable_in(subject)) refuse(position, construct, {});
  std::string text = javadoc(subject.comment) + origin_mark(subject.position);
  text += fmt::format("public {}class {} extends {} {{\n", plan.is_abstract ? "abstract " : "", plan.name,
                      plan.superclass == nullptr ? "VdmObject" : plan_[*plan.superclass].name);
  const Definition whole{.position = subject.position, .owner = subject.lineage.back()};
  for (const auto* list : {&subject.definitions, &subject.implied}) {
    for (const Definition* member : *list) {
      if (member->kind == DefinitionKind::type && member->type->definition == member)
        text += written(*member, [&] { record(*member); }) + "\n";
      if (plan_[*member].has_history && &gate_of(*member) == member)
        text += fmt::format("{}final History {} = new History({});\n", member->is_static ? "static " : "",
                            history_name(*member), plan_[*member].keeps_total);
    }
  }
  for (const Definition* member : plan.data) text += written(*member, [&] { data(*member); });
  text += "\n" + written(whole, [&] { default_constructor(subject); });
  for (const Definition* member : subject.definitions) {
    if (is_callable(member))
      text += "\n" + written(*member, [&] { member->is_constructor ? constructor(*member) : method(*member); });
    if (member->kind == DefinitionKind::thread) text += "\n" + written(*member, [&] { thread(*member); });
  }
  return text + "\n" + invariants(subject) + guards(subject) + copying(subject) +
         written(whole, [&] { start_up(subject); });
}

void Generator::thread(const Definition& definition) {
  out_ += javadoc(definition.comment);
  line("@Override");
  open("protected void thread()");
  frame_ = {{Form::nothing}};
  body(*definition.body);
  close();
}

// `new A()` is always allowed, and is how a subclass's object begins.
void Generator::default_constructor(const Class& subject) {
  const auto constructors = std::ranges::count(subject.definitions, true, &Definition::is_constructor);
  const bool is_written = std::ranges::any_of(subject.definitions, [](const Definition* member) {
    return member->is_constructor && member->parameters[0].empty();
  });
  if (is_written || (constructors == 0 && !plan_[subject].has_invariant) ||
      (constructors > 0 && !plan_[subject].is_made_bare && !plan_[subject].has_subclasses))
    return;
  if (!plan_[subject].has_invariant) {
    line("public " + plan_[subject].name + "() {}");
    return;
  }
  open("public " + plan_[subject].name + "()");
  end_construction();
  close();
}

std::string Generator::field_name(const Type& record, std::size_t index) const {
  const std::string& given = record.fields[index].name;
  const std::string name = given.empty() ? fmt::format("_{}", index + 1) : java_name(given);
  return name == "tag" || name == "fields" || plan_.is_class_name(name) ? name + "_" : name;
}

void Generator::record(const Definition& type) {
  const Type& shape = *type.type;
  const std::string& name = plan_[type].name;
  std::vector<Code> fields;
  std::vector<Code> compared;
  std::string list;
  ++local_class_depth_;
  for (std::size_t i = 0; i < shape.fields.size(); ++i) {
    fields.push_back({field_name(shape, i), java_type(*shape.parts[i])});
    names_in_scope_.insert(fields[i].text);
    if (!shape.fields[i].ignored) compared.push_back(fields[i]);
    list += fmt::format("{}{} {}", i == 0 ? "" : ", ", spelled(fields[i].type), fields[i].text);
  }
  out_ += javadoc(type.comment);
  open(fmt::format("public record {}({}) implements Compound", name, list));
  if (type.invariant != nullptr) {
    open(fmt::format("public {}({})", name, list));
    for (const Code& field : fields) line(fmt::format("this.{0} = {0};", field.text));
    want(*type.invariant);
    position_ = type.invariant->position;
    line(fmt::format("Contract.invariant({}(this), {});", member_of(*class_, plan_[*type.invariant].name),
                     java_literal(type.name)));
    close();
  }
  out_ += getter("String tag()", java_literal(type.name));
  out_ += getter("Object[] fields()", "new Object[] {" + listed_code(fields) + "}");
  if (compared.size() < fields.size())
    out_ += getter("Object[] comparedFields()", "new Object[] {" + listed_code(compared) + "}");
  if (plan_.takes_snapshots() && may_hold_objects(shape)) {
    const std::string snapshot = fresh("snapshot");
    for (Code& field : fields) field.text = fmt::format("{}.of({})", snapshot, field.text);
    out_ += getter("Compound copy(Snapshot " + snapshot + ")", fmt::format("new {}({})", name, listed_code(fields)));
  }
  close();
  --local_class_depth_;
}

void Generator::data(const Definition& member) {
  const MemberPlan& plan = plan_[member];
  const bool is_constant = member.kind == DefinitionKind::constant;
  const Definition& source = is_constant ? *member.origin : member;
  const auto initial = [&](const JavaType& type) {
    return source.type == nullptr ? as(*source.body, type) : conformed(*source.body, *source.type, type);
  };
  std::string value;
  if (is_constant && source.pattern->kind != PatternKind::name) {
    if (calls_operation(source.body)) refuse(source.position, "a pattern for a value that operations compute", {});
    value =
        " = " +
        computed(plan.type, [&] {
          Match match;
          plan_match(*source.pattern,
                     declare("matched", initial(java_type(source.type == nullptr ? *source.body->type : *source.type))),
                     nullptr, match);
          const Code part =
              std::ranges::find(match.names, &member, [](const auto& entry) { return entry.first; })->second;
          match.names.clear();
          const int blocks = enter(match);
          line("return " + convert(part, frame_.result).loose() + ";");
          close(blocks);
          if (blocks > 0) fail("the value does not match the pattern");
        }).text;
  } else if (source.body != nullptr && (is_constant || source.body->kind != Kind::undefined)) {
    value = " = " + initial(plan.type).loose();
  }
  out_ += javadoc(source.comment);
  const std::string_view nature = is_constant ? "final " : (plan.is_in_guard ? "volatile " : "");
  if (!plan.is_lazy) {
    line(fmt::format("{}{}{} {}{};", modifiers(member), nature, spelled(plan.type), plan.name, value));
    return;
  }
  out_ += line_comment("In a class of its own, so that it is ready whichever class is initialised first.");
  open(fmt::format("{}final class {}", modifiers(member), plan.name));
  line(fmt::format("public static {}{} value{};", nature, spelled(plan.type), value));
  close();
}

void Generator::type_test(const Definition& type) {
  out_ += javadoc(type.comment);
  const Code value{fresh("value")};
  open(fmt::format("public static boolean is_{}(Object {})", plan_[type].name, value.text));
  std::vector<Code> tests{test(value, *type.type)};
  if (type.invariant != nullptr)
    tests.push_back(member(*type.invariant, *type.invariant->body, std::nullopt, {}, std::vector{value}));
  line("return " + joined(tests, Binding::conjunction).text + ";");
  close();
}

std::string Generator::invariants(const Class& subject) {
  std::string checks;
  for (const Definition* rule : subject.definitions) {
    if (rule->kind != DefinitionKind::invariant) continue;
    checks += written(*rule, [&] {
      // It does not apply while a variable that it names has no value.
      std::vector<Code> either;
      std::set<const Definition*> seen;
      any_node(rule->body, [&](const Node& node) {
        const Definition* read = node.kind == Kind::name ? node.definition : nullptr;
        if (read != nullptr && read->kind == DefinitionKind::variable && plan_[*read].may_be_unset &&
            !plan_[*read].type.nullable && seen.insert(read).second)
          either.push_back({variable(*read, std::nullopt).text + " == null", {Form::boolean}, Binding::equality});
        return false;
      });
      either.push_back(condition(*rule->body));
      out_ += line_comment(rule->comment);
      line(fmt::format("Contract.invariant({}, {});", joined(either, Binding::disjunction).text,
                       java_literal(subject.name)));
    });
  }
  if (checks.empty()) return checks;
  const Class* above = plan_[subject].superclass;
  return fmt::format("@Override\nprotected void invariant() {{\n{}{}}}\n\n",
                     above != nullptr && plan_[*above].has_invariant ? "super.invariant();\n" : "", checks);
}

std::string Generator::copying(const Class& subject) const {
  std::string copies;
  for (const Definition* member : plan_[subject].data) {
    if (plan_.takes_snapshots() && !member->is_static && may_hold_objects(*member->type))
      copies += fmt::format("this.{0} = snapshot.of(this.{0});\n", plan_[*member].name);
  }
  return copies.empty() ? ""
                        : "@Override\nprotected void copyParts(Snapshot snapshot) {\nsuper.copyParts(snapshot);\n" +
                              copies + "}\n\n";
}

std::string Generator::guard_name(const Definition& guarded) const {
  const Definition& operation = gate_of(guarded);
  // Overloads have counters and guards of their own.
  std::size_t earlier = 0;
  for (const Class* ancestor : operation.owner->lineage) {
    earlier += std::ranges::count_if(ancestor->definitions, [&](const Definition* other) {
      return capitalized(other->name + " ") == capitalized(operation.name + " ") && plan_[*other].has_history &&
             (ancestor != operation.owner || other->id < operation.id);
    });
  }
  return "permits" + capitalized(java_name(operation.name)) + (earlier == 0 ? "" : "_" + std::to_string(earlier + 1));
}

std::string Generator::history_name(const Definition& operation) const {
  return "historyOf" + guard_name(operation).substr(std::string_view("permits").size());
}

Code Generator::guard(const Definition& rule, const Definition& operation) {
  if (operation.is_static && rule.owner != operation.owner)
    return refuse(rule.position, "a guard for an inherited static operation", {Form::boolean});
  const auto needs_object = [&](const Definition* used) {
    return used != nullptr && used->kind != DefinitionKind::local && !used->is_local && !plan_[*used].is_static;
  };
  const bool is_of_object =
      std::ranges::any_of(rule.operations, needs_object) || any_node(rule.body, [&](const Node& node) {
        return needs_object(node.definition) || std::ranges::any_of(node.candidates, needs_object);
      });
  if (operation.is_static && is_of_object)
    return refuse(rule.position, "a guard of a static operation that depends on an object", {Form::boolean});
  if (rule.kind == DefinitionKind::permission) return condition(*rule.body);
  std::vector<Code> idle;
  bool is_own_passed = rule.groups.size() == 1;
  for (const auto& group : rule.groups) {
    if (std::ranges::any_of(group, [&](const Definition* one) { return &gate_of(*one) == &operation; }) &&
        !std::exchange(is_own_passed, true))
      continue;
    for (const Definition* other : group)
      idle.push_back({history_name(*other) + ".active() == 0", {Form::boolean}, Binding::equality});
  }
  return joined(idle, Binding::conjunction);
}

std::string Generator::guards(const Class& subject) {
  std::string text;
  for (const Class* ancestor : subject.lineage) {
    for (const Definition* operation : ancestor->definitions) {
      if (!plan_[*operation].has_history || &gate_of(*operation) != operation) continue;
      std::vector<Code> all;
      std::string comments;
      Position position = operation->position;
      if (ancestor != &subject) all.push_back({"super." + guard_name(*operation) + "()", {Form::boolean}});
      for (const Definition* rule : subject.definitions) {
        if (std::ranges::none_of(rule->operations, [&](const Definition* one) { return &gate_of(*one) == operation; }))
          continue;
        written(*rule, [&] { all.push_back(guard(*rule, *operation)); });
        comments += line_comment(rule->comment);
        position = rule->position;
      }
      if (ancestor != &subject && all.size() == 1) continue;
      text += fmt::format("{}{}{}boolean {}() {{\n{}return {};\n}}\n\n", ancestor == &subject ? "" : "@Override\n",
                          origin_mark(position), operation->is_static ? "static " : "", guard_name(*operation),
                          comments, joined(all, Binding::conjunction).text);
    }
  }
  return text;
}

// VDM initialises every static variable before it does anything else.
void Generator::start_up(const Class& subject) {
  if (!plan_[subject].needs_start || entry_ == nullptr) return;
  out_ += javadoc("Makes Java initialise the static variables now.");
  open("static void initialize" + plan_[subject].name + "()");
  for (const Definition* member : plan_[subject].data) {
    if (plan_[*member].is_lazy) line("Vdm.cast(" + variable(*member, std::nullopt).text + ");");
  }
  close();
}

}  // namespace hanrei::vdm::javagen
