#pragma once

#include "guarded/guarded_model.hpp"
#include "notations/tables/symmetry/interchange.hpp"

namespace hanrei::tables {

// Renumbers interchangeable instances in the packed states of one model. For one thread.
class Renumberer {
 public:
  // The new number of each instance.
  using Permutation = std::vector<std::uint32_t>;

  // The model's variables are the system's, though it may have dropped some.
  Renumberer(const System& system, const Interchange& interchange, const guarded::GuardedModel& model);

  // It sorts the instances by their own values and by where they are named. So states that differ only in the
  // numbering get one form, unless instances name each other; then some keep two, which costs only room.
  const Permutation& sorting(const engine::Word* state);
  void apply(const Permutation& permutation, engine::Word* state);
  void sort(engine::Word* state);

 private:
  struct Bits {
    std::uint32_t word = 0;
    std::uint32_t shift = 0;
    engine::Word mask = 0;

    [[nodiscard]] engine::Word read(const engine::Word* state) const { return (state[word] >> shift) & mask; }
    void write(engine::Word* state, engine::Word value) const {
      state[word] = (state[word] & ~(mask << shift)) | (value << shift);
    }
  };

  // Where a stored value names an instance: all of it, or one argument in the code of a message.
  struct Digit {
    engine::Word first = 0;  // of the values that have it
    engine::Word span = 0;
    engine::Word stride = 1;
    engine::Word base = 0;
    engine::Word zero = 0;  // the digit of instance 0
  };

  struct Holder {
    Bits bits;
    std::size_t kind = 0;  // a position in digits_
    std::optional<std::uint32_t> owner;
    engine::Word salt = 0;  // the same for the same element of each owner
    Bits length;            // of its queue, where a free place names nobody
    std::optional<engine::Word> position;
  };

  void add_variable(const System& system, const Interchange& interchange, const guarded::GuardedModel& model,
                    std::uint32_t id);
  template <typename Visit>
  engine::Word with_names_replaced(const Holder& holder, const engine::Word* state, const Visit& visit) const;

  std::uint32_t count_;
  std::vector<Bits> own_;        // element by element, each for all instances
  std::vector<bool> is_holder_;  // by element
  std::vector<Holder> holders_;
  std::vector<std::vector<Digit>> digits_;
  std::vector<std::pair<engine::Word, std::uint32_t>> signatures_;
  Permutation permutation_;
  engine::State before_;
};

}  // namespace hanrei::tables
