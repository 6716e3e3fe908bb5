#include <algorithm>

#include "notations/java/machine/code.hpp"

namespace hanrei::java {
namespace {

constexpr std::size_t most_liveness_work = std::size_t{1} << 30U;
constexpr std::size_t most_liveness_words = std::size_t{1} << 23U;

// A backward analysis that keeps references and numbers apart. So it also verifies: where a slot is written, it must
// not be awaited as the other kind.
class LivenessAnalysis {
 public:
  explicit LivenessAnalysis(const Code& code)
      : code_(code), words_((code.size + 63) / 64), refs_(words_), numbers_(words_) {
    if (words_ * code.operations.size() > most_liveness_words) throw DamagedClass("a method is too large to verify");
    live_ = {words_, std::vector<std::uint64_t>(words_ * code.operations.size())};
    live_.numbers = live_.refs;
  }

  Liveness run() && {
    std::size_t work = 0;
    for (bool has_changed = true; has_changed;) {
      work += code_.operations.size() * (words_ + code_.handlers.size());
      if (work > most_liveness_work) throw DamagedClass("a method is too tangled to verify");
      has_changed = false;
      for (std::size_t i = code_.operations.size(); i-- > 0;) has_changed |= update(i);
    }
    check_entry();
    return std::move(live_);
  }

 private:
  static std::uint64_t bit(std::size_t slot) { return std::uint64_t{1} << (slot % 64); }

  void add_row(std::size_t position) {
    for (std::size_t w = 0; w < words_; ++w) {
      refs_[w] |= live_.refs[position * words_ + w];
      numbers_[w] |= live_.numbers[position * words_ + w];
    }
  }

  void define(std::size_t slot, char kind) {
    if (((kind == 'L' ? numbers_ : refs_)[slot / 64] & bit(slot)) != 0)
      throw DamagedClass("a method takes a number for a reference, or a reference for a number");
    (kind == 'L' ? refs_ : numbers_)[slot / 64] &= ~bit(slot);
  }

  void add_successors(std::size_t position) {
    const Operation& operation = code_.operations[position];
    const Op op = operation.op;
    if (op == Op::lookupswitch) {
      const Code::Switch& table = code_.switches[operation.operand];
      add_row(position + table.otherwise);
      for (const auto& [key, distance] : table.cases) add_row(position + distance);
      return;
    }
    if (op == Op::jump || Instruction{op}.is_conditional()) add_row(position + operation.operand);
    if (op != Op::jump && op != Op::ireturn && op != Op::vreturn && op != Op::athrow) add_row(position + 1);
  }

  bool update(std::size_t position) {
    const Operation& operation = code_.operations[position];
    std::ranges::fill(refs_, 0);
    std::ranges::fill(numbers_, 0);
    add_successors(position);
    if (const char kind = code_.effects[position].defines; kind != 0) define(operation.a, kind);
    const std::size_t word = code_.locals / 64;
    const std::uint64_t awaited = refs_[word] & bit(code_.locals);
    for (const Code::Handler& handler : code_.handlers) {
      if (operation.pc >= handler.begin && operation.pc < handler.end) add_row(handler.target);
    }
    refs_[word] = (refs_[word] & ~bit(code_.locals)) | awaited;
    for (std::size_t i = position == 0 ? 0 : code_.effects[position - 1].uses_end; i < code_.effects[position].uses_end;
         ++i) {
      const auto [slot, is_ref] = code_.uses[i];
      (is_ref ? refs_ : numbers_)[slot / 64] |= bit(slot);
    }
    const auto refs = live_.refs.begin() + position * words_;
    const auto numbers = live_.numbers.begin() + position * words_;
    if (std::equal(refs_.begin(), refs_.end(), refs) && std::equal(numbers_.begin(), numbers_.end(), numbers))
      return false;
    std::ranges::copy(refs_, refs);
    std::ranges::copy(numbers_, numbers);
    return true;
  }

  // The last update was that of the first operation.
  void check_entry() {
    std::size_t slot = 0;
    if (!code_.method->is(flag::is_static)) define(slot++, 'L');
    for (const std::string_view type : parameters_of(code_.method->descriptor)) {
      define(slot, kind_of(type));
      slot += slots_of(kind_of(type));
    }
    for (std::size_t w = 0; w < words_; ++w) {
      if ((refs_[w] | numbers_[w]) != 0) throw DamagedClass("a method reads a local that it has not written");
    }
  }

  const Code& code_;
  std::size_t words_;
  std::vector<std::uint64_t> refs_;
  std::vector<std::uint64_t> numbers_;
  Liveness live_;
};

}  // namespace

Liveness analyse(const Code& code) { return LivenessAnalysis(code).run(); }

}  // namespace hanrei::java
