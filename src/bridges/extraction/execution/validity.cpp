#include <algorithm>

#include "bridges/extraction/execution/executor.hpp"

// What the constructors and factories of a value object make sure of, such as that an amount is not negative.
namespace hanrei::extraction {
namespace {

std::size_t creations_in(const Method& method) {
  return std::ranges::count_if(method.instructions, [&](const java::Instruction& at) {
    return at.op == java::Op::create && method.owner->file->class_name(at.operand) == method.owner->name;
  });
}

// Every instance comes from one of these.
std::vector<Executor::Work> makers_of(Executor& executor, const Shape& shape) {
  const Class& type = *shape.type;
  const auto run = [&executor, &shape](const Method& method) -> Executor::Work {
    return [&executor, &shape, &method] {
      Values arguments;
      if (!method.is_static())
        arguments.push_back(method.is_constructor() ? executor.create(shape.type->name)
                                                    : executor.any(shape, {}, false));
      for (const JavaType& one : parameter_types(method))
        arguments.push_back(executor.any(executor.schema.shape_of(one), {}, true));
      const Value result = executor.call(method, arguments);
      return method.is_constructor() ? arguments[0] : result;
    };
  };
  std::vector<Executor::Work> constructors;
  std::vector<Executor::Work> factories;
  std::size_t constants = 0;
  for (const Field& field : type.fields) {
    if (!field.is_static() || field.member.descriptor != shape.descriptor) continue;
    factories.emplace_back([&executor, &field] { return executor.get_static(field.reference()); });
    ++constants;
  }
  bool has_only_factories = true;
  for (const Method& method : type.methods) {
    if (method.is_constructor()) {
      const bool copies = method.member.descriptor == "(" + shape.descriptor + ")V";
      const bool is_open = executor.survey.is_open(method, [&](const Class& other) { return &other == &type; });
      has_only_factories &= !is_open && has_flag(method, java::flag::is_private);
      if (!copies && (is_open || executor.survey.is_instantiated_by(method))) constructors.push_back(run(method));
    } else if (method.member.name == "<clinit>") {
      has_only_factories &= creations_in(method) <= constants;
    } else if (creations_in(method) > 0) {
      has_only_factories &= method.result() == shape.descriptor;
      factories.push_back(run(method));
    }
  }
  return has_only_factories ? factories : constructors;
}

// What the path says about the placeholders alone, which its conditions equate with the leaves of the object.
Formulas projection_of(const State& state, const Formulas& placeholders) {
  Formula all = all_of(state.conditions);
  for (const Formula& part : state.conditions) {
    if (part->op == Op::equal && is_unknown(part->operands[1]) && contains_formula(placeholders, part->operands[0]))
      all = rewritten(all, {{part->operands[1]->name, part->operands[0]}});
  }
  all = without(all, [&](const Symbol& one) {
    return !one.name.starts_with('@') && !contains_formula(placeholders, identifier(one));
  });
  return conjuncts_of(all);
}

}  // namespace

Formula Executor::validity_of(const Shape& shape, const Formulas& leaves) {
  const auto [entry, is_new] = validities_.try_emplace(&shape, Formulas{}, truth(true));
  Formulas& placeholders = entry->second.first;
  Formula& validity = entry->second.second;
  for (std::size_t i = 0; is_new && i < leaves.size(); ++i)
    placeholders.push_back(unknowns.add({}, leaves[i]->type).identifier);
  std::vector<Formulas> ways;
  for (const Work& maker : is_new ? makers_of(*this, shape) : std::vector<Work>{}) {
    const auto make_one = [&] {
      const Formulas made = leaves_of(dereference(maker()), shape);
      for (std::size_t i = 0; i < made.size(); ++i) assume(build(Op::equal, {placeholders[i], made[i]}));
      // Paths are told apart by their results, and so are not merged.
      return Value{Value::Kind::scalar, &shape, all_of(state.conditions)};
    };
    try {
      for (const Outcome& outcome : run_from(first_state(), make_one)) {
        if (outcome.thrown.empty()) ways.push_back(projection_of(outcome.state, placeholders));
      }
    } catch (const TooHard&) {
      ways.emplace_back();
    }
  }
  if (!ways.empty()) validity = all_of(schema.reasoner.either(std::move(ways)));
  eventb::Substitution actual;
  for (std::size_t i = 0; i < leaves.size(); ++i) actual[placeholders[i]->name] = leaves[i];
  return rewritten(validity, actual);
}

}  // namespace hanrei::extraction
