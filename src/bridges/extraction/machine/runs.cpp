#include "bridges/extraction/machine/runs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

// What outside code can do to a root, found out by running it.
namespace hanrei::extraction {
namespace {

void forget_heap(State& state) {
  state.heap.clear();
  state.outside.clear();
  state.assignments.clear();
  state.replaced.clear();
  state.root_cell = -1;
}

class Runner {
 public:
  explicit Runner(Study& study)
      : study_(study), executor_(*study.executor), schema_(*study.schema), survey_(schema_.survey) {}

  void run_all() {
    const Class& root = *schema_.root.type;
    run_initialisations();
    if (study_.has_learnt()) return;
    for (const Class* type : schema_.root.services.empty() ? std::vector{&root} : schema_.root.services) {
      for (const Method* method : open_methods(*type)) {
        if (!method->is_constructor()) run_method(*type, *method);
      }
    }
    for (const Class* entity : schema_.entities) {
      for (const Method* method : open_methods(*entity)) {
        const bool makes = method->is_constructor() || method->is_static();
        if ((makes ? schema_.findings.supplied : schema_.findings.escaped).contains(entity))
          run_method(*entity, *method);
      }
    }
    run_outside_changes(root);
    for (const Class* entity : schema_.entities) run_outside_changes(*entity);
  }

 private:
  [[nodiscard]] auto inside() const {
    return [this](const Class& type) { return schema_.is_inside(type); };
  }

  std::vector<const Method*> open_methods(const Class& type) {
    std::vector<const Method*> methods = survey_.methods_of(type);
    std::erase_if(methods, [&](const Method* method) {
      const bool only_describes =
          is_one_of(method->member.name, {"equals", "hashCode", "toString", "compareTo", "canEqual"}) &&
          !survey_.effects_of(*method).changes_fields();
      const bool is_program = method->is_static() && method->member.name == "main";
      return only_describes || is_program || !survey_.is_open(*method, inside());
    });
    return methods;
  }

  Value invoke(const Method& method, const Value& receiver) {
    Values arguments;
    if (!method.is_static()) arguments.push_back(receiver);
    const std::vector<JavaType> types = parameter_types(method);
    for (std::size_t i = 0; i < types.size(); ++i) {
      const Shape& shape = schema_.shape_of(types[i]);
      executor_.admit(shape);
      const std::string& name = method.parameter_names[i];
      arguments.push_back(executor_.any(
          shape, {Source::Role::argument, name.empty() ? fmt::format("arg{}", i + 1) : name, -1, i}, true));
    }
    return executor_.call(method, arguments);
  }

  void run_method(const Class& type, const Method& method) {
    const auto work = [&] {
      try {
        const Value receiver = method.is_static()        ? Value{}
                               : method.is_constructor() ? executor_.create(type.name)
                                                         : any_receiver(executor_, type);
        const Value result = invoke(method, receiver);
        executor_.escape(method.is_constructor() ? receiver : result, false);
      } catch (const Thrown& thrown) {
        forget_heap(executor_.state);
        // An assert that fails late is a finding of the invariant that it states.
        if (thrown.type != "java/lang/AssertionError") throw;
      }
      forget_heap(executor_.state);
      return Value{};
    };
    const std::string owner(simple_name(type.name));
    const std::string own_name(method.member.name);
    Run run{method.is_constructor()                               ? "new_" + owner
            : &type == schema_.root.type || !schema_.holds(&type) ? own_name
                                                                  : owner + "_" + own_name,
            &method};
    add_run(std::move(run), executor_.first_state(), work);
  }

  void add_run(Run run, const State& start, const Executor::Work& work) {
    executor_.entry_sources.clear();
    executor_.steps = study_.too_long.contains(run.method) ? most_steps : 0;
    try {
      run.outcomes = executor_.run_from(start, work);
    } catch (const TooHard& hard) {
      run.outcomes = anything(start, *run.method, hard.why);
    }
    if (executor_.steps >= most_steps) study_.too_long.insert(run.method);
    study_.runs.push_back(std::move(run));
  }

  Outcomes anything(State start, const Method& method, const std::string& reason) {
    return executor_.run_from(std::move(start), [&] {
      const std::string why = fmt::format("{} is not followed, because {}", method.signature(), reason);
      executor_.stack.push_back({&method, 0});
      executor_.approximate(why);
      for (std::size_t i = 0; i < schema_.variables.size(); ++i) executor_.forget_variable(i, why);
      executor_.stack.pop_back();
      return Value{};
    });
  }

  [[nodiscard]] State empty_world() const {
    State state = executor_.first_state();
    for (std::size_t i = 0; i < schema_.variables.size(); ++i) {
      const Variable& variable = schema_.variables[i];
      if (!variable.instances.empty() || variable.holding >= Variable::Holding::instances)
        state.variables[i] = no_members(state.variables[i]->type.element());
    }
    return state;
  }

  // Entities that a constructor is given may be in any state.
  void forget_preceding() {
    for (std::size_t i = 0; i < schema_.variables.size(); ++i) {
      const Variable& variable = schema_.variables[i];
      if (!schema_.findings.preceding.contains(variable.owner)) continue;
      if (variable.field != nullptr) executor_.admit(schema_.shape_of(type_of(*variable.field)));
      executor_.forget_variable(i,
                                "the " + variable.owner->title() + " that a constructor is given may be in any state");
    }
  }

  void run_initialisation(const Method& method) {
    const Class& root = *schema_.root.type;
    const auto work = [&] {
      forget_preceding();
      const Value receiver = method.is_static() ? Value{}
                             : method.is_constructor()
                                 ? executor_.create(root.name)
                                 : executor_.lost(schema_.shape_of(root.descriptor()),
                                                  "the state of the object that makes another is not known");
      invoke(method, receiver);
      if (executor_.state.root_cell < 0) throw DeadEnd{};
      executor_.stack.push_back({&method, 0});
      const std::shared_ptr<void> leave(nullptr, [&](void*) { executor_.stack.pop_back(); });
      executor_.publish({.kind = Value::Kind::object,
                         .shape = &schema_.shape_of(root.descriptor()),
                         .cell = executor_.state.root_cell});
      forget_heap(executor_.state);
      return Value{};
    };
    add_run({{}, &method, nullptr, true}, empty_world(), work);
  }

  void run_initialisations() {
    const Class& root = *schema_.root.type;
    executor_.is_initialising = true;
    for (const Method* method : open_methods(root)) {
      const bool may_make =
          survey_.effects_of(*method).created.contains(&root) && (method->is_static() || schema_.findings.makes_others);
      if (method->is_constructor() || may_make) run_initialisation(*method);
    }
    const auto constructor = std::ranges::find_if(root.methods, &Method::is_constructor);
    if (std::ranges::all_of(study_.runs, [](const Run& run) { return run.outcomes.empty(); }) &&
        constructor != root.methods.end())
      study_.runs.push_back({{},
                             &*constructor,
                             nullptr,
                             true,
                             anything(empty_world(), *constructor, "no way to make an instance was found")});
    executor_.is_initialising = false;
  }

  void run_outside_changes(const Class& owner) {
    if (&owner != schema_.root.type && !schema_.findings.escaped.contains(&owner) && schema_.findings.exposed.empty())
      return;
    Findings& findings = study_.findings;
    for (const Field* field : survey_.fields_of(owner)) {
      const Slot* slot = schema_.slot_of(owner, *field);
      if (slot == nullptr) continue;
      const bool is_reached = &owner == schema_.root.type || schema_.findings.escaped.contains(&owner);
      if (is_reached && survey_.is_read_outside(*field, inside())) {
        executor_.admit(*slot->shape);
        if (slot->shape->is(Shape::Kind::collection)) findings.exposed.insert(field);
      }
      if (is_reached && survey_.is_assignable(*field, inside())) {
        findings.exposed.insert(field);
        findings.unchecked.insert(field);
      }
      if (!schema_.findings.exposed.contains(field)) continue;
      executor_.admit(*slot->shape);
      const auto change = [&] {
        executor_.forget_slot(*slot, "outside code can change " + field->title());
        return Value{};
      };
      study_.runs.push_back({"outside_changes_" + std::string(field->member.name), nullptr, field, false,
                             executor_.run_from(executor_.first_state(), change)});
    }
  }

  Study& study_;
  Executor& executor_;
  Schema& schema_;
  Survey& survey_;
};

}  // namespace

Value any_receiver(Executor& executor, const Class& type) {
  const Shape& shape = executor.schema.shape_of(type.descriptor());
  if (&type == executor.schema.root.type && !executor.schema.findings.is_shared) return {Value::Kind::root, &shape};
  const Source source{Source::Role::argument, &type == executor.schema.root.type ? "receiver" : "self", -1, -1};
  const Value receiver = executor.any(shape, source, false);
  if (shape.is(Shape::Kind::instance))
    executor.assume(build(Op::member, {receiver.term, executor.schema.all_values(shape, executor.state.variables)}));
  return executor.dereference(receiver);
}

std::unique_ptr<Study> study(Survey& survey, const Root& root, const Budget& budget) {
  auto found = std::make_unique<Study>();
  do {
    found->runs.clear();
    found->executor.reset();
    found->schema = std::make_unique<Schema>(survey, root, found->findings);
    found->executor = std::make_unique<Executor>(*found->schema, found->findings, budget);
    Runner(*found).run_all();
  } while (found->has_learnt());
  return found;
}

}  // namespace hanrei::extraction
