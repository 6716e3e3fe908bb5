#include "guarded/assembler.hpp"

#include <algorithm>
#include <cassert>
#include <ranges>
#include <unordered_map>
#include <utility>

#include "guarded/routine_builder.hpp"

namespace hanrei::guarded {
namespace {

using Target = RoutineBuilder::Target;

// Calls cost a little at run time, but LLVM's time grows faster than the size of a function.
constexpr std::size_t longest_inline_routine = 1200;

class Assembler {
 public:
  Assembler(const Layout& layout, const Budget& budget) : layout_(layout), budget_(budget) {}

  Bytecode assemble(const Program& program, const Composition& composition) && {
    out_.marks = program.marks;
    out_.state_words = layout_.words();
    out_.steps = routine_for(composition.steps);
    if (!composition.last_resort.empty()) out_.last_resort = routine_for(composition.last_resort);
    if (!composition.ample.empty()) out_.ample = routine_for(composition.ample);
    for (const Block& steps : composition.resume) out_.resume.push_back(routine_for(steps));
    for (const Expr& predicate : program.predicates) out_.predicates.push_back(routine([&] { test(predicate); }));
    for (const Block& stage : program.start_up) out_.start_up.push_back(routine([&] { block(stage); }));
    return std::move(out_);
  }

  void operator()(const If& statement) {
    if (const auto known = statement.condition.constant()) {
      block(*known != 0 ? statement.then : statement.otherwise);
      return;
    }
    const Target otherwise = code_.new_target();
    branch(statement.condition, false, otherwise);
    block(statement.then);
    if (!statement.otherwise.empty()) code_.jump(end_of_statement_);
    code_.bind(otherwise);
    block(statement.otherwise);
  }

  void operator()(const Switch& statement) {
    if (const auto known = statement.value.constant()) {
      if (*known >= 0 && *known < std::ssize(statement.cases)) block(statement.cases[*known]);
      return;
    }
    std::vector<Target> targets;
    targets.reserve(statement.cases.size() + 1);
    for (const Block& body : statement.cases) targets.push_back(body.empty() ? end_of_statement_ : code_.new_target());
    targets.push_back(end_of_statement_);
    code_.select(value(statement.value), targets);
    for (std::size_t i = 0; i < statement.cases.size(); ++i) {
      if (statement.cases[i].empty()) continue;
      code_.bind(targets[i]);
      block(statement.cases[i]);
      code_.jump(end_of_statement_);
    }
  }

  void operator()(const Let& statement) {
    assert(statement.local.range.contains(statement.value->range));
    const Register local = fresh();
    value_into(local, statement.value);
    with_local(statement.local, local, statement.body);
  }

  void operator()(const Set& statement) {
    assert(statement.local.range.contains(statement.value->range));
    code_.add({.code = Code::move, .a = register_of(statement.local.id), .b = value(statement.value)});
  }

  void operator()(const ForEach& statement) {
    const Register counter = fresh();
    const Target again = code_.new_target();
    value_into(counter, statement.local.range.min);
    const Register end = statement.end ? value(*statement.end) : Register{};
    code_.bind(again);
    if (statement.end) code_.add({.code = Code::if_greater_equal, .b = counter, .c = end}, end_of_statement_);
    with_local(statement.local, counter, statement.body);
    code_.add({.code = Code::add, .a = counter, .b = counter, .c = constant(1)});
    code_.add({.code = Code::if_less_equal, .b = counter, .c = constant(statement.local.range.max)}, again);
  }

  void operator()(const Labelled& statement) {
    const Label outer = std::exchange(label_, statement.label);
    block(statement.body);
    label_ = outer;
  }

  void operator()(const First& statement) {
    assert(!taken_);
    taken_ = fresh();
    value_into(*taken_, 0);
    block(statement.body);
    taken_.reset();
  }

  void operator()(const Step& statement) {
    assert(!end_of_step_);
    if (taken_) {
      code_.add({.code = Code::if_not_equal, .b = *taken_, .c = constant(0)}, end_of_statement_);
      value_into(*taken_, 1);
    }
    end_of_step_ = end_of_statement_;
    step_label_ = label_;
    code_.add({.code = Code::begin});
    block(statement.body);
    emit(statement.holder);
    end_of_step_.reset();
  }

  void operator()(const Waiting& statement) { block(statement.body); }

  void operator()(const Flow& statement) {
    assert(stages_.empty());
    while (stages_.size() < statement.stages.size()) stages_.push_back(code_.new_target());
    stages_.push_back(end_of_statement_);
    first_choice_ = locals_.size();
    for (std::size_t i = 0; i < statement.stages.size(); ++i) {
      code_.bind(stages_[i]);
      block(statement.stages[i]);
      code_.jump(stages_.back());
    }
    first_choice_ = 0;
    stages_.clear();
  }

  void operator()(const Goto& statement) { code_.jump(statement.stage ? stages_[*statement.stage] : stages_.back()); }

  void operator()(const Suspend& statement) {
    emit(statement.holder);
    code_.jump(end_of_step_.value_or(end_of_statement_));
  }

  void operator()(const Passed& /*statement*/) {
    code_.add({.code = Code::pass, .target = site(label_, std::nullopt)});
  }

  void operator()(const Assign& statement) {
    const Variable& variable = statement.variable;
    assert(end_of_step_ && (variable.is_tentative || variable.range.contains(statement.value->range)));
    assert((Interval{0, Integer{statement.variable.length} - 1}.contains(statement.index->range)));
    Instruction store = locate(statement.variable.id, statement.index);
    store.code = Code::store;
    store.a = value(within(statement.value, variable.range, engine::outgrowth(variable.id)) - variable.range.min);
    if (store.bits > 0) code_.add(store);
  }

  void operator()(const Fail& statement) {
    const Register culprit = value(statement.value);
    code_.jump(statement.is_fatal ? failure(statement.fault, culprit)
                                  : code_.failure(site(label_, statement.fault, false), culprit, end_of_statement_));
  }

  void operator()(const Mark& statement) {
    code_.add({.code = Code::mark, .bits = statement.value, .target = statement.id});
  }

  void operator()(const Unit& statement) {
    assert(!end_of_step_ && !taken_);
    if (code_.size() < longest_inline_routine) {
      block(statement.body);
      return;
    }
    auto outer_locals = std::exchange(locals_, {});
    const std::uint32_t callee = routine([&] { block(statement.body); });
    locals_ = std::move(outer_locals);
    code_.add({.code = Code::call, .target = callee});
  }

 private:
  template <typename Body>
  std::uint32_t routine(const Body& body) {
    RoutineBuilder outer = std::exchange(code_, {});
    body();
    out_.routines.push_back(std::exchange(code_, std::move(outer)).finish());
    return static_cast<std::uint32_t>(out_.routines.size() - 1);
  }

  std::uint32_t routine_for(const Block& steps) {
    out_.effort = larger(out_.effort, most_effort(steps));
    return routine([&] { block(steps); });
  }

  void emit(std::optional<std::uint32_t> holder) {
    assert(without_holder(step_label_) == step_label_ && holder.value_or(0) < most_holders);
    code_.add({.code = Code::emit, .target = site(with_holder(step_label_, holder), std::nullopt)});
  }

  template <typename Body>
  void as_statement(const Body& body) {
    const Target outer_end = std::exchange(end_of_statement_, code_.new_target());
    const Register outer_top = top_;
    body();
    code_.bind(std::exchange(end_of_statement_, outer_end));
    top_ = outer_top;
  }

  void block(const Block& statements) {
    for (const Statement& statement : statements) as_statement([&] { statement.visit(*this); });
  }

  void test(const Expr& predicate) {
    as_statement([&] {
      branch(predicate, false, end_of_statement_);
      code_.add({.code = Code::accept});
    });
  }

  void with_local(const Local& local, Register home, const Block& body) {
    locals_.emplace_back(local.id, home);
    block(body);
    locals_.pop_back();
  }

  [[nodiscard]] Register register_of(std::uint32_t local) const {
    const auto found = std::ranges::find(locals_ | std::views::reverse, local, &Binding::first);
    assert(found != locals_.rend());
    return found->second;
  }

  Register fresh() {
    out_.registers = std::max(out_.registers, static_cast<std::uint32_t>(top_ + 1));
    return top_++;
  }

  Register constant(Integer number) {
    const auto [entry, is_new] = constants_.try_emplace(number, -1 - static_cast<Register>(out_.constants.size()));
    if (is_new) out_.constants.push_back(number);
    return entry->second;
  }

  std::uint32_t site(Label label, std::optional<FaultId> fault, bool is_fatal = true) {
    if (out_.sites.size() % 64 == 0) budget_.check();
    Site& site = out_.sites.emplace_back(Site{label, fault, is_fatal});
    std::ranges::copy_if(std::span(locals_).subspan(first_choice_), std::back_inserter(site.locals),
                         [](const Binding& local) { return local.first < first_temporary; });
    return static_cast<std::uint32_t>(out_.sites.size() - 1);
  }

  Target failure(FaultId fault, Register culprit) {
    return code_.failure(site(label_, fault), culprit, end_of_step_.value_or(end_of_statement_));
  }

  // Jumps to the target if the condition's truth is `sense`.
  void branch(const Expr& condition, bool sense, Target target) {
    const Register outer_top = top_;
    const auto& operands = condition->operands;
    if (condition->form == Form::conjunction || condition->form == Form::disjunction) {
      const bool decisive = condition->form == Form::disjunction;
      const Target past = code_.new_target();
      for (std::size_t i = 0; i + 1 < operands.size(); ++i) {
        branch(operands[i], decisive, sense == decisive ? target : past);
      }
      branch(operands.back(), sense, target);
      code_.bind(past);
    } else if (condition->form == Form::binary && is_comparison(condition->op)) {
      const Code code = code_of(sense ? condition->op : opposite(condition->op));
      code_.add({.code = code, .b = value(operands[0]), .c = value(operands[1])}, target);
    } else {
      code_.add({.code = sense ? Code::if_not_equal : Code::if_equal, .b = value(condition), .c = constant(0)}, target);
    }
    top_ = outer_top;
  }

  Register value(const Expr& expression) {
    if (const auto known = expression.constant()) return constant(*known);
    if (expression->form == Form::local) return register_of(expression->id);
    const Register result = fresh();
    value_into(result, expression);
    return result;
  }

  void value_into(Register result, const Expr& expression) {
    const Register outer_top = top_;
    const auto& operands = expression->operands;
    switch (expression->form) {
      case Form::constant:
      case Form::local: code_.add({.code = Code::move, .a = result, .b = value(expression)}); break;
      case Form::load: load_into(result, expression); break;
      case Form::lookup:
        code_.add({.code = Code::lookup,
                   .a = result,
                   .b = value(operands[0]),
                   .target = static_cast<std::uint32_t>(out_.lookup_tables.size())});
        out_.lookup_tables.push_back(expression->table);
        break;
      case Form::within: bounded_into(result, expression); break;
      case Form::conditional: either_into(result, operands[0], operands[1], operands[2]); break;
      case Form::idle:
        code_.add({.code = Code::test_mark, .a = result, .target = busy_mark});
        code_.add({.code = Code::shift_right, .a = result, .b = constant(1), .c = result});
        break;
      default:
        if (expression->form == Form::binary && !is_comparison(expression->op)) {
          arithmetic_into(result, expression);
        } else {
          either_into(result, expression, 1, 0);
        }
    }
    top_ = outer_top;
  }

  void either_into(Register result, const Expr& condition, const Expr& then, const Expr& otherwise) {
    const Target second = code_.new_target();
    const Target past = code_.new_target();
    branch(condition, false, second);
    value_into(result, then);
    code_.jump(past);
    code_.bind(second);
    value_into(result, otherwise);
    code_.bind(past);
  }

  void bounded_into(Register result, const Expr& expression) {
    const Interval range = expression->operands[0]->range;
    const Interval bounds = expression->bounds;
    value_into(result, expression->operands[0]);
    const Target fail = failure(FaultId{expression->id}, result);
    if (range.min < bounds.min) code_.add({.code = Code::if_less, .b = result, .c = constant(bounds.min)}, fail);
    if (range.max > bounds.max) code_.add({.code = Code::if_greater, .b = result, .c = constant(bounds.max)}, fail);
  }

  void arithmetic_into(Register result, const Expr& expression) {
    constexpr Interval small{0, std::numeric_limits<std::int32_t>::max()};
    const Expr& left = expression->operands[0];
    const Expr& right = expression->operands[1];
    const Instruction instruction{.code = code_of(expression->op),
                                  .checked = expression->checked,
                                  .small = small.contains(left->range) && small.contains(right->range),
                                  .a = result,
                                  .b = value(left),
                                  .c = value(right)};
    if (is_division(expression->op) && right->range.contains(0)) {
      code_.add({.code = Code::if_equal, .b = instruction.c, .c = constant(0)}, failure(division_by_zero, constant(0)));
    }
    if (instruction.checked) {
      code_.add(instruction, failure(integer_overflow, constant(0)));
    } else {
      code_.add(instruction);
    }
  }

  void load_into(Register result, const Expr& expression) {
    Instruction load = locate(expression->id, expression->operands[0]);
    load.code = end_of_step_ ? Code::load_next : Code::load_source;
    load.a = result;
    code_.add(load);
    if (const Integer least = expression->range.min; least != 0) {
      code_.add({.code = Code::add, .a = result, .b = result, .c = constant(least)});
    }
  }

  // The word, shift and width of an element.
  Instruction locate(std::uint32_t variable, const Expr& index) {
    const Layout::Field& field = layout_.field(variable);
    if (const auto known = index.constant()) {
      return {.bits = static_cast<std::uint8_t>(field.bits),
              .b = constant((*known / field.per_word) + field.word),
              .c = constant((*known % field.per_word * field.bits) + field.shift)};
    }
    // The index is needed twice but worked out once.
    const Local once{std::numeric_limits<std::uint32_t>::max(), index->range};
    locals_.emplace_back(once.id, value(index));
    const Instruction place{.bits = static_cast<std::uint8_t>(field.bits),
                            .b = value((Expr(once) / field.per_word) + field.word),
                            .c = value((Expr(once) % field.per_word * field.bits) + field.shift)};
    locals_.pop_back();
    return place;
  }

  using Binding = std::pair<std::uint32_t, Register>;

  const Layout& layout_;
  const Budget& budget_;
  Bytecode out_;
  RoutineBuilder code_;
  std::unordered_map<Integer, Register> constants_;
  std::vector<Binding> locals_;
  Register top_ = 0;
  Label label_{};
  Label step_label_{};
  std::vector<Target> stages_;    // of the Flow, and then its end
  std::size_t first_choice_ = 0;  // among the locals: each fused step has its own
  Target end_of_statement_{};
  std::optional<Target> end_of_step_;
  std::optional<Register> taken_;  // within First
};

}  // namespace

Bytecode assemble(const Program& program, const Composition& composition, const Layout& layout, const Budget& budget) {
  return Assembler(layout, budget).assemble(program, composition);
}

}  // namespace hanrei::guarded
