#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "bridges/extraction/extraction.hpp"
#include "harness/command.hpp"
#include "harness/random_design.hpp"
#include "notations/eventb/evaluation/counter_state.hpp"
#include "notations/eventb/project/machine.hpp"
#include "support/text.hpp"

// Random calls on a real JVM, by java/Driver.java. Each step must be one that the machine allows.
namespace hanrei::testing {
namespace {

using eventb::Formula;
using eventb::Op;
using eventb::Type;
using extraction::Leaf;
using extraction::Variable;
using Json = nlohmann::json;
using Formulas = std::vector<Formula>;

const std::filesystem::path subjects = HANREI_SOURCE "/tests/extraction/java";

extraction::Extraction extracted(const std::filesystem::path& folder, const Strings& roots) {
  const Budget budget;
  Diagnostics diagnostics;
  return extraction::extract(java::load_program({.paths = {folder}, .needs_main = false}, budget, diagnostics), roots,
                             budget, diagnostics);
}

std::vector<Json> steps_on_jvm(const extraction::Extraction& extraction, unsigned seeds) {
  const java::Program& program = *extraction.code->program();
  const Scratch folder;
  std::filesystem::create_directory(folder.path("domain"));
  for (const std::string& name : program.user_classes)
    folder.write(name + ".class", program.find_class(name).value_or(java::ClassBytes{}).bytes);
  std::string command = fmt::format("{} -ea -XX:TieredStopAtLevel=1 -cp . Driver {}",
                                    shell_word((program.java_home / "bin/java").string()), seeds);
  for (const extraction::ExtractedMachine& machine : extraction.machines) {
    std::string classes = java::dotted(machine.root->name);
    for (const extraction::Class* entity : machine.entities) classes += "," + java::dotted(entity->name);
    command += " " + shell_word(classes);
  }
  const Output output = shell(folder, command);
  EXPECT_EQ(output.status, 0) << output.out.substr(output.out.size() - std::min<std::size_t>(output.out.size(), 2000));
  std::vector<Json> steps;
  for (const std::string_view line : split(output.out, '\n')) {
    if (line.starts_with('{')) steps.push_back(Json::parse(line));
  }
  return steps;
}

class Judge {
 public:
  Judge(const extraction::Extraction& extraction, const extraction::ExtractedMachine& about) : about_(about) {
    Diagnostics diagnostics;
    machine_ = flatten(extraction.project, about.name, diagnostics);
  }

  // Empty if the step is allowed after the one before it.
  std::string objection_to(const Json& step) {
    if (step["kind"] == "start") begin_run();
    eventb::Substitution after;
    for (const Variable& variable : about_.variables) after[variable.name] = value_of(variable, step);
    const eventb::Substitution before = std::exchange(state_, after);
    if (step["kind"] == "start")
      return allows(machine_->events[0], {}, after, {}) ? "" : "no initialisation gives " + text_of(after);
    if (text_of(before) == text_of(after)) return "";
    ++changes;
    for (const extraction::Way& way : about_.ways) {
      if (step["method"] != (way.method != nullptr ? way.method->member.name : "")) continue;
      if (!allows(*machine_->find_event(way.event), before, after, arguments_of(way, step))) continue;
      taken.insert(way.event);
      return "";
    }
    return fmt::format("{}{} {}\n  from {}\n  to   {}", step["kind"].get<std::string>(), step["method"].dump(),
                       step["arguments"].dump(), text_of(before), text_of(after));
  }

  int changes = 0;
  std::set<std::string> taken;

 private:
  static std::string text_of(const eventb::Substitution& state) {
    std::string text;
    for (const auto& [name, value] : state) text += name + " = " + to_text(value) + "; ";
    return text;
  }

  void begin_run() {
    elements_.clear();
    for (const extraction::Name& name : about_.names) {
      using Meaning = extraction::Name::Meaning;
      if (name.meaning == Meaning::unit) constants_[name.name] = eventb::number(100);
      if (name.meaning == Meaning::enum_constant || name.meaning == Meaning::string)
        constants_[name.name] = element(machine_->scope().at(name.name), name.text);
    }
  }

  Formula element(const Type& type, const Json& identity) {
    std::vector<Json>& known = elements_[type.name()];
    if (std::ranges::count(known, identity) == 0) known.push_back(identity);
    return make_atom(Op::element, type, std::to_string(std::ranges::find(known, identity) - known.begin() + 1));
  }

  // Null if a reference on the way is.
  Formula scalar(const Leaf& leaf, const Type& type, Json value) {
    for (const extraction::Field* field : leaf.path)
      value = value.is_object() ? Json(value["fields"][std::string(field->member.name)]) : Json();
    if (value.is_null()) return nullptr;
    if (value.is_boolean()) return eventb::make(value == true ? Op::true_value : Op::false_value);
    if (type.is(Type::Kind::integer)) return eventb::number(value.get<std::int64_t>());
    return element(type, value.is_object() ? value[value.contains("ref") ? "ref" : "token"] : value);
  }

  Formula tuple(std::span<const Leaf> leaves, const Type& type, const Json& value) {
    if (leaves.size() == 1) return scalar(leaves[0], type, value);
    return eventb::make(Op::maplet, {tuple(leaves.first(leaves.size() - 1), type.left(), value),
                                     scalar(leaves.back(), type.right(), value)});
  }

  static Formula set_of(Formulas members, const Type& element) {
    std::ranges::sort(members, {}, [](const Formula& one) { return to_text(one); });
    members.erase(std::ranges::unique(members, eventb::same).begin(), members.end());
    return members.empty() ? make_atom(Op::empty_set, Type::set_of(element)) : eventb::make(Op::extension, members);
  }

  // What one object's field adds to its variable, as values of the type.
  Formulas contents(const Variable& variable, const Type& type, const Json& field) {
    using Holding = Variable::Holding;
    if (variable.holding == Holding::size) return {eventb::number(std::ssize(field))};
    if (field.is_null() && variable.holding != Holding::optional)
      throw std::logic_error(variable.name + " cannot hold null");
    if (!field.is_array()) return field.is_null() ? Formulas{} : Formulas{tuple(variable.values, type, field)};
    Formulas members;
    for (const Json& one : field) {
      members.push_back(variable.holding != Holding::map
                            ? tuple(variable.values, type, one)
                            : eventb::make(Op::maplet, {tuple(variable.keys, type.element().left(), one[0]),
                                                        tuple(variable.values, type.element().right(), one[1])}));
    }
    return variable.holding == Holding::map ? Formulas{set_of(members, type.element())} : members;
  }

  Formula value_of(const Variable& variable, const Json& step) {
    using Holding = Variable::Holding;
    const Type type = machine_->scope().at(variable.name);
    const auto field_of = [&](const Json& object) {
      return object["fields"][std::string(variable.field->member.name)];
    };
    if (variable.instances.empty() && variable.holding != Holding::instances) {
      const bool is_one =
          variable.holding == Holding::value || variable.holding == Holding::size || variable.holding == Holding::map;
      const Formulas all = contents(variable, is_one ? type : type.element(), field_of(step["state"]));
      return is_one ? all[0] : set_of(all, type.element());
    }
    Formulas members;
    for (const Json& entity : step["entities"]) {
      if (entity["class"] != java::dotted(variable.owner->name)) continue;
      if (variable.holding == Holding::instances) {
        members.push_back(element(type.element(), entity["ref"]));
        continue;
      }
      for (const Formula& one : contents(variable, type.element().right(), field_of(entity)))
        members.push_back(eventb::make(Op::maplet, {element(type.element().left(), entity["ref"]), one}));
    }
    return set_of(members, type.element());
  }

  eventb::Substitution arguments_of(const extraction::Way& way, const Json& step) {
    eventb::Substitution given;
    const auto& parameters = machine_->find_event(way.event)->parameters;
    for (const auto& [name, position, leaf] : way.arguments) {
      const Type& type = std::ranges::find(parameters, name, &eventb::Symbol::name)->type;
      if (const Formula value = scalar(leaf, type, position < 0 ? step["self"] : step["arguments"][position]))
        given[name] = value;
    }
    return given;
  }

  bool allows(const eventb::Event& event, const eventb::Substitution& before, const eventb::Substitution& after,
              eventb::Substitution values) {
    Formulas parts;
    std::set<std::string> assigned;
    for (const eventb::Labelled& guard : event.guards) parts.push_back(guard.formula);
    for (const eventb::Action& action : event.actions) {
      parts.push_back(before_after(action.assignment));
      for (const eventb::Symbol& target : action.assignment.targets) assigned.insert(target.name);
    }
    for (const auto& [name, value] : before) {
      if (!assigned.contains(name) && !same(value, after.at(name))) return false;
    }
    std::vector<eventb::Symbol> open = event.parameters;
    std::erase_if(open, [&](const eventb::Symbol& one) { return values.contains(one.name); });
    values.insert(before.begin(), before.end());
    values.insert(constants_.begin(), constants_.end());
    for (const auto& [name, value] : after) values[name + "'"] = value;
    std::map<std::string, std::size_t> sizes;
    for (const auto& [set, known] : elements_) sizes[set] = known.size() + (is_enum(set) ? 0 : 1);
    return eventb::truth_of(substitute(make_binder(Op::exists, open, {eventb::all_of(parts)}), values), sizes)
        .value_or(false);
  }

  [[nodiscard]] bool is_enum(const std::string& set) const {
    return std::ranges::any_of(machine_->axioms, [&](const eventb::Labelled& axiom) {
      return axiom.formula->op == Op::partition && axiom.formula->operands[0]->name == set;
    });
  }

  const extraction::ExtractedMachine& about_;
  std::shared_ptr<const eventb::Machine> machine_;
  std::map<std::string, std::vector<Json>> elements_;
  eventb::Substitution constants_;
  eventb::Substitution state_;
};

Strings objections(Judge& judge, const extraction::ExtractedMachine& machine, const std::vector<Json>& steps) {
  Strings all;
  for (const Json& step : steps) {
    if (step["root"] != java::dotted(machine.root->name)) continue;
    if (std::string objection = judge.objection_to(step); !objection.empty()) all.push_back(std::move(objection));
  }
  return all;
}

TEST(Differential, TheMachineAllowsEveryStepOfTheJvm) {
  const extraction::Extraction extraction = extracted(subjects, {"Wallet", "Ticket", "Stock", "Board", "Lending"});
  const std::vector<Json> steps = steps_on_jvm(extraction, seeds_to_try(30));
  for (const extraction::ExtractedMachine& machine : extraction.machines) {
    Judge judge(extraction, machine);
    const Strings found = objections(judge, machine, steps);
    std::set<std::string> shown;
    for (const std::string& objection : found) {
      if (shown.insert(objection.substr(0, objection.find(' '))).second)
        ADD_FAILURE() << machine.name << ": " << objection;
    }
    EXPECT_GE(judge.changes, least_expected(80)) << machine.name;
    EXPECT_GE(judge.taken.size(), 4) << machine.name;
  }
}

TEST(Differential, AMachineOfOtherCodeIsFoundOut) {
  struct Fault {
    std::string root, from, to, method;
  };
  const std::vector<Fault> faults{{"Board", "card.blocker == null", "card.blocker != null", "tick"},
                                  {"Lending", "loans++", "loans += 2", "lend"},
                                  {"Stock", "at.next() > bound", "at.next() >= bound", "thin"},
                                  {"Ticket", "State.OPEN, State.DROPPED", "State.OPEN", "move"},
                                  {"Wallet", "tries++;\n    if (limit", "if (limit", "pay"}};
  const Scratch changed;
  Strings roots;
  for (const Fault& fault : faults) {
    const std::string text = read_file(subjects / "domain" / (fault.root + ".java"), mebibyte);
    ASSERT_THAT(text, HasSubstr(fault.from));
    changed.write(fault.root + ".java", replace_all(text, fault.from, fault.to));
    roots.push_back(fault.root);
  }
  changed.write("Versioned.java", read_file(subjects / "domain/Versioned.java", mebibyte));
  const std::vector<Json> steps = steps_on_jvm(extracted(subjects, roots), 40);
  const extraction::Extraction other = extracted(changed.path(), roots);
  for (std::size_t i = 0; i < faults.size(); ++i) {
    Judge judge(other, other.machines[i]);
    EXPECT_THAT(objections(judge, other.machines[i], steps),
                ::testing::Contains(HasSubstr('"' + faults[i].method + '"')))
        << faults[i].root;
  }
}

}  // namespace
}  // namespace hanrei::testing
