#include "bridges/extraction/execution/interpreter.hpp"

#include <algorithm>

// The flow of control in one method: jumps, loops and handlers.
namespace hanrei::extraction {
namespace {

constexpr int most_unrolled = 64;

}  // namespace

Interpreter::Interpreter(Executor& executor, const Method& method, const Values& arguments, std::size_t first)
    : executor_(executor), method_(method), file_(*method.owner->file), at_(first) {
  const std::vector<std::string_view> types = method.parameters();
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    locals_.push_back(arguments[i]);
    const std::size_t position = i - (method.is_static() ? 0 : 1);
    if (position < types.size() && java::slots_of(java::kind_of(types[position])) == 2) locals_.emplace_back();
  }
  locals_.resize(std::max<std::size_t>(locals_.size(), method.code.max_locals));
  for (std::size_t i = 0; i < method.instructions.size(); ++i) {
    for (const std::size_t target : targets_of(i)) {
      if (target <= i) loops_[target] = i;
    }
  }
}

// Up to a return, or to the instruction `end`.
Value Interpreter::run(std::size_t end) {
  for (std::size_t from = SIZE_MAX; !result_ && at_ < end;) {
    if (loops_.contains(at_)) arrive({at_, loops_.at(at_)}, from != SIZE_MAX && from >= at_);
    from = at_;
    step();
  }
  return result_.value_or(Value{});
}

std::vector<std::size_t> Interpreter::targets_of(std::size_t index) const {
  const Instruction& instruction = method_.instructions[index];
  std::vector<std::size_t> targets;
  if (instruction.is_conditional() || instruction.op == Code::jump || instruction.op == Code::lookupswitch)
    targets.push_back(method_.index_of(instruction.operand));
  for (const auto& [key, target] : instruction.cases) targets.push_back(method_.index_of(target));
  return targets;
}

bool Interpreter::is_live(std::size_t start, int slot) const {
  std::set<std::size_t> seen;
  for (std::vector open{start}; !open.empty();) {
    const std::size_t index = open.back();
    open.pop_back();
    if (index >= method_.instructions.size() || !seen.insert(index).second) continue;
    const Instruction& one = method_.instructions[index];
    if ((is_between(one.op, Code::iload, Code::aload) || one.op == Code::iinc) && one.operand == slot) return true;
    for (const auto& handler : method_.code.handlers) {
      if (handler.begin <= one.pc && one.pc < handler.end) open.push_back(method_.index_of(handler.target));
    }
    if (is_between(one.op, Code::istore, Code::astore) && one.operand == slot) continue;
    std::ranges::copy(targets_of(index), std::back_inserter(open));
    if (one.op != Code::jump && one.op != Code::athrow && !java::code::is_return(one.op)) open.push_back(index + 1);
  }
  return false;
}

// From the header, on a copy. False if it leaves the loop.
bool Interpreter::run_round(const Loop& loop, Values& locals) const {
  Interpreter copy = *this;
  copy.locals_ = locals;
  for (std::size_t from = copy.at_; copy.step(), !copy.result_; from = copy.at_) {
    if (copy.at_ < loop.header || copy.at_ > loop.last) return false;
    if (copy.at_ == loop.header) break;
    if (loops_.contains(copy.at_)) copy.arrive({copy.at_, loops_.at(copy.at_)}, from >= copy.at_);
  }
  for (std::size_t i = 0; i < locals.size(); ++i) {
    if (!locals[i].is(Value::Kind::none)) locals[i] = copy.locals_[i];
  }
  return !copy.result_;
}

int Interpreter::iterator_of(const Loop& loop) const {
  for (std::size_t i = loop.header; i <= loop.last; ++i) {
    const Instruction& one = method_.instructions[i];
    if (one.op == Code::aload && local(one.operand).is(Value::Kind::iterator)) return local(one.operand).cell;
  }
  return -1;
}

// A loop is unrolled while it is certain whether it goes on, and is otherwise summarised.
bool Interpreter::is_certain(const Loop& loop, int iterator) const {
  if (iterator >= 0) return executor_.cell(iterator).contents.form == Contents::Form::listed;
  const auto outcomes = executor_.explored([&] {
    Values locals = locals_;
    return executor_.integer(number(run_round(loop, locals) ? 1 : 0));
  });
  return outcomes && std::ranges::count_if(*outcomes, [](const Outcome& one) { return one.thrown.empty(); }) <= 1;
}

void Interpreter::arrive(const Loop& loop, bool is_again) {
  int& rounds = rounds_[loop.header];
  if (!is_again) rounds = 0;
  if (rounds < 0) throw DeadEnd{};  // the summary includes this round
  executor_.stack.back().instruction = at_;
  const int iterator = iterator_of(loop);
  if (++rounds <= most_unrolled && is_certain(loop, iterator)) return;
  rounds = -1;
  for (std::size_t slot = 0; slot < locals_.size(); ++slot) {
    if (!is_live(loop.header, static_cast<int>(slot))) locals_[slot] = {};
  }
  const auto round = [&](Values& locals) { return run_round(loop, locals); };
  if (iterator < 0 || executor_.cell(iterator).position != 0 || executor_.cell(iterator).phase != Cell::Phase::loose) {
    executor_.summarise(locals_, nullptr, round);
    return;
  }
  const Sweep sweep = executor_.sweep_of(Contents(executor_.cell(iterator).contents), loop_variable(loop));
  Cell& cell = executor_.edit(iterator);
  cell.phase = Cell::Phase::within;
  cell.current = sweep.element;
  if (executor_.summarise(locals_, &sweep, round, iterator)) {
    executor_.edit(iterator).phase = Cell::Phase::done;
  } else if (sweep.contents.container == Container::list) {
    executor_.approximate("the order of a list is not kept");
  }
}

std::string Interpreter::loop_variable(const Loop& loop) const {
  const auto first = method_.instructions.begin() + loop.header;
  const auto store = std::find_if(first, method_.instructions.begin() + loop.last, [](const Instruction& one) {
    return is_between(one.op, Code::istore, Code::astore);
  });
  for (const auto& variable : file_.variables(method_.code)) {
    if (variable.slot == store->operand && variable.begin > store->pc && variable.begin <= store->pc + 4)
      return std::string(variable.name);
  }
  return {};
}

const Value& Interpreter::local(std::size_t slot) const {
  if (slot >= locals_.size()) throw TooHard{"its code is damaged"};
  return locals_[slot];
}

void Interpreter::push(Value value, char kind) {
  if (kind != 'V') operands_.push_back(std::move(value));
  if (java::slots_of(kind) == 2) operands_.emplace_back();
}

Value Interpreter::pop(char kind) {
  const std::size_t slots = java::slots_of(kind);
  if (operands_.size() < slots) throw TooHard{"its code is damaged"};
  Value top = std::move(operands_[operands_.size() - slots]);
  operands_.resize(operands_.size() - slots);
  return top;
}

Formula Interpreter::pop_number(char kind) { return executor_.as_number(pop(kind)); }

void Interpreter::push_number(const Formula& term, char kind) {
  push(size_of(term) <= largest_formula ? executor_.integer(term)
                                        : executor_.lost(executor_.schema.shape_of("I"), "a term is too long to keep"),
       kind);
}

void Interpreter::push_lost(char kind, const std::string& why) {
  push(executor_.lost(executor_.schema.shape_of(std::string(1, kind)), why), kind);
}

void Interpreter::jump(std::int32_t pc) { at_ = method_.index_of(pc); }

void Interpreter::step() {
  if (++executor_.steps > most_steps) throw TooHard{"it takes too many steps"};
  if (at_ >= method_.instructions.size()) throw TooHard{"its code is damaged"};
  const Instruction& instruction = method_.instructions[at_];
  executor_.stack.back().instruction = at_++;
  if (method_.code.handlers.empty()) {
    execute(instruction);
    return;
  }
  try {
    execute(instruction);
  } catch (const Thrown& thrown) {
    if (!handle(thrown, instruction.pc)) throw;
  }
}

bool Interpreter::handle(const Thrown& thrown, std::uint16_t pc) {
  const CodeBase& code = executor_.survey.code();
  const Class* type = code.find(thrown.type);
  const auto handler = std::ranges::find_if(method_.code.handlers, [&](const auto& one) {
    return one.begin <= pc && pc < one.end &&
           (one.type == 0 || (type != nullptr && code.is_subtype(*type, file_.class_name(one.type))));
  });
  if (handler == method_.code.handlers.end()) return false;
  operands_ = {
      executor_.lost(executor_.schema.shape_of("L" + thrown.type + ";"), "what an exception carries is not known")};
  jump(handler->target);
  return true;
}

Value interpret(Executor& executor, const Method& method, const Values& arguments, std::size_t first, std::size_t end) {
  executor.stack.push_back({&method, first});
  const std::shared_ptr<void> leave(nullptr, [&](void*) { executor.stack.pop_back(); });
  return Interpreter(executor, method, arguments, first).run(end);
}

}  // namespace hanrei::extraction
