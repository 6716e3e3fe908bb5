#include <fmt/format.h>

#include <algorithm>

#include "bridges/extraction/library/models.hpp"
#include "bridges/extraction/machine/runs.hpp"

// The invariants that the code states. Each is a check that is run on any state; it holds where that does not throw.
namespace hanrei::extraction {
namespace {

using Code = java::Op;

constexpr std::string_view assertion_error = "java/lang/AssertionError";

const java::ElementValue* element_of(const java::Annotation& annotation, std::string_view name) {
  const auto found = std::ranges::find(annotation.names, name);
  return found == annotation.names.end() ? nullptr : &annotation.values[found - annotation.names.begin()];
}

Formula bound_of(const java::Annotation& annotation, std::string_view name) {
  const java::ElementValue* value = element_of(annotation, name);
  if (value == nullptr) return nullptr;
  if (value->tag != 's')
    return number(value->tag == 'J' ? static_cast<std::int64_t>(value->bits) : static_cast<std::int32_t>(value->bits));
  std::string_view digits = value->text;
  while (contains(digits, ".") && (digits.ends_with('0') || digits.ends_with('.'))) digits.remove_suffix(1);
  const auto whole = parse_integer(digits);
  return whole ? number(*whole) : nullptr;
}

// Of a value that is not null. Null if it is not understood.
Formula constraint_of(Executor& executor, const java::Annotation& annotation, const Value& value) {
  const std::string_view name = simple_name(annotation.type);
  if (name == "NotNull") return truth(true);
  if (is_one_of(name, {"AssertTrue", "AssertFalse"}))
    return name == "AssertTrue" ? executor.as_truth(value) : opposite(executor.as_truth(value));
  const bool is_size = value.is(Value::Kind::collection);
  if (!is_size && !(value.is(Value::Kind::scalar) && value.shape->is_number())) return nullptr;
  const Formula term = is_size ? size_of(executor, executor.contents_of(value)) : value.term;
  const auto compared = [&](Op op, const Formula& bound) {
    const bool has_unit = bound && value.is_scalar(Shape::Kind::decimal) && value_of(bound) != 0;
    return bound ? build(op, {term, has_unit ? build(Op::multiply, {bound, executor.schema.unit()}) : bound}) : nullptr;
  };
  if (name == "Size" || name == "Range") {
    Formulas bounds{compared(Op::greater_equal, bound_of(annotation, "min")),
                    compared(Op::less_equal, bound_of(annotation, "max"))};
    std::erase(bounds, nullptr);
    return all_of(bounds);
  }
  const java::ElementValue* inclusive = element_of(annotation, "inclusive");
  const bool is_strict = inclusive != nullptr && inclusive->bits == 0;
  const bool is_lower = name.ends_with("Min") || name == "NotEmpty" || name.starts_with("Positive");
  const bool has_bound = name.ends_with("Min") || name.ends_with("Max");
  const bool may_equal = has_bound ? !is_strict : name.ends_with("Zero");
  static constexpr std::array relations{Op::less, Op::less_equal, Op::greater, Op::greater_equal};
  return compared(relations[(is_lower ? 2 : 0) + (may_equal ? 1 : 0)],
                  has_bound ? bound_of(annotation, "value") : number(0));
}

bool starts_assert(const Method& method, std::size_t index) {
  return method.instructions[index].op == Code::getstatic && method.operand_of(index).name == "$assertionsDisabled" &&
         index + 1 < method.instructions.size() && method.instructions[index + 1].op == Code::ifne;
}

std::size_t end_of_assert(const Method& method, std::size_t index) {
  return method.index_of(method.instructions[index + 1].operand);
}

// Only asserts and the return come after it, and no branch passes it by.
bool is_last_word(const Method& method, std::size_t index) {
  const auto passes = [&](const java::Instruction& at) {
    return (at.is_conditional() || at.op == Code::jump) && at.operand > method.instructions[index].pc;
  };
  if (std::any_of(method.instructions.begin(), method.instructions.begin() + index, passes)) return false;
  while (starts_assert(method, index) && end_of_assert(method, index) > index) index = end_of_assert(method, index);
  return std::all_of(method.instructions.begin() + index, method.instructions.end(), [](const java::Instruction& at) {
    return at.op <= Code::aload || at.op == Code::getfield || java::code::is_return(at.op);
  });
}

class StatedFinder {
 public:
  StatedFinder(Study& study, std::vector<Approximation>& omissions)
      : study_(study), executor_(*study.executor), omissions_(omissions) {}

  std::vector<Stated> find() {
    std::vector<const Class*> owners = executor_.schema.entities;
    owners.insert(owners.begin(), executor_.schema.root.type);
    executor_.keeps_refusals = true;
    for (const Class* owner : owners) {
      for (const Field* field : executor_.survey.fields_of(*owner)) from_annotations(*owner, {field});
      for (const Method* method : executor_.survey.methods_of(*owner)) {
        if (!method->is_static()) from_asserts(*owner, *method);
      }
    }
    return std::move(found_);
  }

 private:
  // An assert that some method plainly makes false is a condition before or after a method, and no invariant.
  [[nodiscard]] bool is_refuted(const Formula& invariant) const {
    return std::ranges::any_of(study_.runs, [&](const Run& run) {
      return std::ranges::any_of(run.outcomes, [&](const Outcome& outcome) {
        eventb::Substitution after;
        for (std::size_t i = 0; i < outcome.state.variables.size(); ++i)
          after[executor_.schema.variables[i].name] = outcome.state.variables[i];
        const Formula then = rewritten(invariant, after);
        return outcome.thrown.empty() && then != invariant &&
               executor_.schema.reasoner.given(outcome.state.conditions, then)->op == Op::falsity;
      });
    });
  }

  [[nodiscard]] Formula invariant_against(const Outcome& failure) const {
    State state = failure.state;
    state.variables = executor_.schema.identifiers;
    const auto step = step_of(executor_, state, false);
    if (!step) return truth(true);
    Formulas parts = step->formulas();
    if (!step->notes.empty() || parts.empty()) return nullptr;
    const std::vector<Symbol> bound = unknowns_in(parts);
    parts = with_types(bound, parts);
    const Formula conclusion = opposite(parts.back());
    parts.pop_back();
    return make_binder(Op::for_all, bound, {implies(all_of(parts), conclusion)});
  }

  void check(const Class& owner, const std::string& name, const Place& place, bool is_certain,
             const std::function<void(const Value&)>& work) {
    const auto run = [&] {
      const Shape& shape = executor_.schema.shape_of(owner.descriptor());
      work(&owner == executor_.schema.root.type ? Value{Value::Kind::root, &shape} : any_receiver(executor_, owner));
      return Value{};
    };
    const auto omit = [&](const Place& where) {
      omissions_.push_back(
          {where, "what is stated here cannot be said of the state, and is no invariant of the machine"});
    };
    executor_.steps = 0;
    try {
      for (const Outcome& outcome : executor_.run_from(executor_.first_state(), run)) {
        if (outcome.thrown.empty() ||
            (outcome.thrown != assertion_error && (!is_certain || outcome.thrown == "java/lang/NullPointerException")))
          continue;
        const Place where = outcome.thrown_at.method != nullptr ? outcome.thrown_at.place() : place;
        const Formula invariant = invariant_against(outcome);
        if (!invariant && is_certain) omit(where);
        if (!invariant || invariant->op == Op::truth || (!is_certain && is_refuted(invariant))) continue;
        for (const Formula& part : conjuncts(invariant)) {
          if (std::ranges::none_of(found_, [&](const Stated& other) { return same(other.formula, part); }))
            found_.push_back({name, part, where});
        }
      }
    } catch (const TooHard&) {
      if (is_certain) omit(place);
    }
  }

  void from_annotations(const Class& owner, const std::vector<const Field*>& path) {
    const Field& field = *path.back();
    for (const java::Annotation& annotation : field.owner->file->annotations(field.member.attributes)) {
      const std::string_view kind = simple_name(annotation.type);
      if (!is_one_of(kind,
                     {"NotNull", "NotEmpty", "NotBlank", "Min", "Max", "DecimalMin", "DecimalMax", "Positive",
                      "PositiveOrZero", "Negative", "NegativeOrZero", "Size", "Range", "AssertTrue", "AssertFalse"}))
        continue;
      check(owner, fmt::format("{}_{}", path[0]->member.name, kind), place_of(field), true, [&](Value value) {
        for (const Field* step : path) {
          if (executor_.decide(value.is_null())) return;
          value = executor_.get_field(value, *step);
        }
        if (executor_.decide(value.is_null())) {
          if (kind.starts_with("Not")) executor_.fail(assertion_error);
          return;
        }
        const Formula holds = constraint_of(executor_, annotation, executor_.dereference(value));
        if (!executor_.decide(holds ? holds : executor_.lost_truth("not understood"))) executor_.fail(assertion_error);
      });
    }
    for (const auto& [part, shape] : executor_.schema.shape_of(type_of(field)).parts) {
      std::vector<const Field*> longer = path;
      longer.push_back(part);
      from_annotations(owner, longer);
    }
  }

  void from_asserts(const Class& owner, const Method& method) {
    const Effects& effects = executor_.survey.effects_of(method);
    const bool only_checks = method.parameters().empty() && !method.is_constructor() && effects.written.empty() &&
                             is_one_of(method.result(), {"V", "Z"});
    const bool is_named =
        only_checks && contains_any(lower_ascii(method.member.name), {"invariant", "repok", "checkrep"});
    std::vector<std::size_t> asserts;
    for (std::size_t i = 0; i < method.instructions.size(); ++i) {
      if (starts_assert(method, i)) asserts.push_back(i);
    }
    const bool is_checker = only_checks && !asserts.empty() &&
                            std::ranges::none_of(executor_.schema.variables, [&](const Variable& variable) {
                              return variable.field != nullptr && effects.may_change(*variable.field);
                            });
    if (is_named || is_checker) {
      check(owner, "assert", method.place(), is_named, [&](const Value& receiver) {
        const Value result = interpret(executor_, method, {receiver});
        if (is_named && !result.is(Value::Kind::none) && !executor_.decide(result.term))
          executor_.fail(assertion_error);
      });
      return;
    }
    for (const std::size_t index : asserts) {
      if (!is_last_word(method, index)) continue;
      check(owner, "assert", method.place(index), false, [&](const Value& receiver) {
        interpret(executor_, method, {receiver}, index, end_of_assert(method, index));
      });
    }
  }

  Study& study_;
  Executor& executor_;
  std::vector<Approximation>& omissions_;
  std::vector<Stated> found_;
};

}  // namespace

std::vector<Stated> stated_invariants(Study& study, std::vector<Approximation>& omissions) {
  return StatedFinder(study, omissions).find();
}

}  // namespace hanrei::extraction
