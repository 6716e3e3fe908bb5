#include "guarded/interpreter.hpp"

#include <algorithm>
#include <utility>

namespace hanrei::guarded {
namespace {

using engine::Word;

struct BatchOutput {
  Word* next;
  Label* labels;
  std::size_t count;
  std::size_t state_words;
  FailureList* failures;

  void emit(const Site& site, const Integer* /*registers*/) {
    labels[count++] = site.label;
    next += state_words;
  }
  void fail(std::uint32_t number, const Site& /*site*/, const Integer* /*registers*/, Integer /*value*/) const {
    FailureList::add(failures, number);
  }
  void accept() { ++count; }
  void begin() const {}
  void pass(const Site& /*site*/, const Integer* /*registers*/) const {}
};

struct DetailedOutput {
  Word* next;
  std::size_t state_words;
  std::vector<Interpreter::Piece> pieces;
  std::vector<engine::Step> passed;

  static engine::Step step_at(const Site& site, const Integer* registers) {
    engine::Step step{.label = without_holder(site.label), .fault = site.fault};
    for (const auto& [local, home] : site.locals) step.choices.push_back({local, registers[home]});
    return step;
  }
  void begin() { passed.clear(); }
  void pass(const Site& site, const Integer* registers) { passed.push_back(step_at(site, registers)); }
  void emit(const Site& site, const Integer* registers) {
    engine::Step step = step_at(site, registers);
    step.target.assign(next, next + state_words);
    step.parts = std::exchange(passed, {});
    pieces.push_back({std::move(step), holder_of(site.label)});
  }
  void fail(std::uint32_t /*number*/, const Site& site, const Integer* registers, Integer value) {
    engine::Step step = step_at(site, registers);
    step.faulty_value = value;
    if (!passed.empty()) {
      std::vector<engine::Step> parts = site.is_fatal ? std::exchange(passed, {}) : passed;
      parts.push_back(step);
      step.parts = std::move(parts);
    }
    pieces.push_back({std::move(step), std::nullopt, site.is_fatal});
  }
  void accept() const {}
};

Word mask_of(const Instruction& instruction) { return (Word{1} << instruction.bits) - 1; }

}  // namespace

Interpreter::Interpreter(const Bytecode& bytecode)
    : bytecode_(bytecode), storage_(bytecode.constants.rbegin(), bytecode.constants.rend()) {
  constexpr std::size_t cache_line = 8;  // keeps another thread's registers off the same line
  storage_.resize(storage_.size() + bytecode.registers + cache_line);
}

std::size_t Interpreter::run(std::uint32_t routine, const Word* source, Word* words, Label* labels, std::size_t count,
                             std::uint8_t* marks, FailureList& failures) {
  BatchOutput output{words + (count * bytecode_.state_words), labels, count, bytecode_.state_words, &failures};
  execute(bytecode_.routines[routine], source, marks, output);
  return output.count;
}

std::vector<Interpreter::Piece> Interpreter::pieces(std::uint32_t routine, engine::StateView source) {
  engine::State next(bytecode_.state_words);
  std::vector<std::uint8_t> marks(bytecode_.marks);
  DetailedOutput output{next.data(), next.size()};
  execute(bytecode_.routines[routine], source.data(), marks.data(), output);
  return std::move(output.pieces);
}

template <typename Output>
void Interpreter::execute(const Routine& routine, const Word* source, std::uint8_t* marks, Output& output) {
  Integer* const r = storage_.data() + bytecode_.constants.size();
  const Instruction* const code = routine.code.data();
  for (const Instruction* next = code;;) {
    const Instruction& i = *next++;
    // Each case passes a constant, so that calculate() shrinks to one operation.
    const auto compute = [&](Operator op) __attribute__((always_inline)) {
      if (const auto result = calculate(op, r[i.b], r[i.c])) {
        r[i.a] = *result;
      } else {
        next = code + i.target;
      }
    };
    const auto jump_if = [&](Operator op) __attribute__((always_inline)) {
      if (calculate(op, r[i.b], r[i.c]) == 1) next = code + i.target;
    };
    switch (i.code) {
      case Code::add: compute(Operator::add); break;
      case Code::subtract: compute(Operator::subtract); break;
      case Code::multiply: compute(Operator::multiply); break;
      case Code::divide: compute(Operator::divide); break;
      case Code::remainder: compute(Operator::remainder); break;
      case Code::bit_and: compute(Operator::bit_and); break;
      case Code::bit_or: compute(Operator::bit_or); break;
      case Code::bit_xor: compute(Operator::bit_xor); break;
      case Code::shift_left: compute(Operator::shift_left); break;
      case Code::shift_right: compute(Operator::shift_right); break;
      case Code::if_equal: jump_if(Operator::equal); break;
      case Code::if_not_equal: jump_if(Operator::not_equal); break;
      case Code::if_less: jump_if(Operator::less); break;
      case Code::if_less_equal: jump_if(Operator::less_equal); break;
      case Code::if_greater: jump_if(Operator::greater); break;
      case Code::if_greater_equal: jump_if(Operator::greater_equal); break;
      case Code::jump: next = code + i.target; break;
      case Code::select: {
        const auto& table = routine.jump_tables[i.target];
        next = code + table[std::min(static_cast<std::size_t>(r[i.b]), table.size() - 1)];
        break;
      }
      case Code::move: r[i.a] = r[i.b]; break;
      case Code::lookup: r[i.a] = (*bytecode_.lookup_tables[i.target])[r[i.b]]; break;
      case Code::load_source: r[i.a] = static_cast<Integer>((source[r[i.b]] >> r[i.c]) & mask_of(i)); break;
      case Code::load_next: r[i.a] = static_cast<Integer>((output.next[r[i.b]] >> r[i.c]) & mask_of(i)); break;
      case Code::store: {
        Word& word = output.next[r[i.b]];
        word = (word & ~(mask_of(i) << r[i.c])) | static_cast<Word>(r[i.a]) << r[i.c];
        break;
      }
      case Code::pass: output.pass(bytecode_.sites[i.target], r); break;
      case Code::begin:
        output.begin();
        output.next[0] = source[0];
        if (output.state_words > 1) std::copy(source + 1, source + output.state_words, output.next + 1);
        break;
      case Code::emit: output.emit(bytecode_.sites[i.target], r); break;
      case Code::fail: output.fail(i.target, bytecode_.sites[i.target], r, r[i.a]); break;
      case Code::accept: output.accept(); break;
      case Code::mark: marks[i.target] = i.bits; break;
      case Code::test_mark: r[i.a] = marks[i.target]; break;
      case Code::call: execute(bytecode_.routines[i.target], source, marks, output); break;
      case Code::stop: return;
      default: __builtin_unreachable();
    }
  }
}

std::shared_ptr<Interpreter> InterpreterPool::lend() {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) idle_.push_back(&all_.emplace_back(bytecode_));
  Interpreter* const lent = idle_.back();
  idle_.pop_back();
  lock.unlock();
  return {lent, [this](Interpreter* returned) {
            const std::scoped_lock again(mutex_);
            idle_.push_back(returned);
          }};
}

}  // namespace hanrei::guarded
