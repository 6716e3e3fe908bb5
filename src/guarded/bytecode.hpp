#pragma once

#include <optional>

#include "guarded/analysis.hpp"

namespace hanrei::guarded {

// Registers from zero up hold working values; register -1 - n holds constant n.
using Register = std::int32_t;

// All that the interpreter and the compiler know. `a`, `b` and `c` are registers.
enum class Code : std::uint8_t {
  // a = b OPERATOR c, in the order of Operator. If `checked` it may overflow, and then jumps to the target.
  add,
  subtract,
  multiply,
  divide,
  remainder,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,
  shift_right,
  // Jump to the target if b OPERATOR c.
  if_equal,
  if_not_equal,
  if_less,
  if_less_equal,
  if_greater,
  if_greater_equal,

  jump,
  select,       // jump to entry b of jump table `target`, or to its last entry if there is no such entry
  move,         // a = b
  lookup,       // a = element b of lookup table `target`
  load_source,  // a = `bits` bits at shift c of word b of the source state
  load_next,    // the same, of the successor
  store,        // the reverse, in the successor
  begin,        // the successor starts as a copy of the source
  emit,         // the successor is finished, by site `target`
  pass,         // a part of a fused step is finished, by site `target`
  fail,         // site `target` has met its fault, with the value a
  accept,       // a predicate is true
  mark,         // set mark `target` to `bits`
  test_mark,    // a = mark `target`
  call,         // run routine `target`
  stop
};

inline Code code_of(Operator op) { return static_cast<Code>(op); }
inline Operator operator_of(Code code) { return static_cast<Operator>(code); }
static_assert(static_cast<int>(Code::if_greater_equal) == static_cast<int>(Operator::greater_equal));

struct Instruction {
  Code code = Code::stop;
  std::uint8_t bits = 0;
  bool checked = false;
  bool small = false;  // both operands are natural numbers of 31 bits, which divide faster
  Register a = 0;
  Register b = 0;
  Register c = 0;
  std::uint32_t target = 0;
};

struct Routine {
  std::vector<Instruction> code;
  std::vector<std::vector<std::uint32_t>> jump_tables;
};

// A step's holder, if it has one, leaves the code in the high bits of its label.
inline constexpr unsigned label_bits = 22;
inline constexpr std::size_t most_holders = (std::size_t{1} << (32 - label_bits)) - 1;
inline Label with_holder(Label label, std::optional<std::uint32_t> holder) {
  return Label{static_cast<std::uint32_t>(label) | (holder ? (*holder + 1) << label_bits : 0)};
}
inline Label without_holder(Label label) { return Label{static_cast<std::uint32_t>(label) & ((1U << label_bits) - 1)}; }
inline std::optional<std::uint32_t> holder_of(Label label) {
  const std::uint32_t code = static_cast<std::uint32_t>(label) >> label_bits;
  return code == 0 ? std::nullopt : std::optional(code - 1);
}

// A place where a step ends or fails.
struct Site {
  Label label{};
  std::optional<FaultId> fault;
  bool is_fatal = true;
  std::vector<std::pair<std::uint32_t, Register>> locals;
};

struct Bytecode {
  std::vector<Routine> routines;  // a routine calls only earlier ones
  std::vector<Integer> constants;
  std::vector<LookupTable> lookup_tables;
  std::vector<Site> sites;
  std::uint32_t registers = 0;
  std::uint32_t marks = 0;
  std::size_t state_words = 0;

  Effort effort;  // of any one routine

  // The routines of a Composition, and of the Program.
  std::uint32_t steps = 0;
  std::optional<std::uint32_t> last_resort;
  std::optional<std::uint32_t> ample;
  std::vector<std::uint32_t> resume;
  std::vector<std::uint32_t> predicates;
  std::vector<std::uint32_t> start_up;
};

// The sites that have failed for the state at hand, each once.
class FailureList {
 public:
  explicit FailureList(std::span<const Site> sites) : all_(sites), seen_(sites.size()) { sites_.reserve(sites.size()); }

  // It never allocates, since an exception could not pass through compiled code.
  static void add(FailureList* list, std::uint32_t site) noexcept {
    if (!list->seen_[site]) list->sites_.push_back(site);
    list->seen_[site] = true;
    list->fatal_reports_ += list->all_[site].is_fatal ? 1 : 0;
  }
  [[nodiscard]] std::uint64_t fatal_reports() const { return fatal_reports_; }
  [[nodiscard]] std::span<const std::uint32_t> sites() const { return sites_; }
  void clear() {
    for (const std::uint32_t site : sites_) seen_[site] = false;
    sites_.clear();
  }

 private:
  std::span<const Site> all_;
  std::uint64_t fatal_reports_ = 0;
  std::vector<bool> seen_;
  std::vector<std::uint32_t> sites_;
};

}  // namespace hanrei::guarded
