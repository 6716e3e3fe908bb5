#pragma once

#include <set>

#include "notations/eventb/evaluation/compiler.hpp"

namespace hanrei::eventb::concrete {

inline constexpr std::size_t most_elements = 100'000;

// One choice of the carrier sets.
struct Carriers {
  Elements elements;
  // Identifiers that are known to differ. Elements are alike, so giving each a different one loses nothing.
  std::map<std::string, Word> pinned;
  std::vector<std::string> open;  // the sets that might have another size
};

// What hypotheses say about the sizes of carrier sets: by `partition`, by `S = {a, b}` and `a ≠ b`, and by `card`.
class CarrierFacts {
 public:
  CarrierFacts(std::vector<std::string> sets, std::span<const Formula> hypotheses);

  // A set that the facts and `sizes` leave open has `usual` elements, or as many as its names need.
  [[nodiscard]] Carriers choose(std::map<std::string, std::size_t> sizes, std::size_t usual) const;

 private:
  // The part that an identifier is in, of each partition or `≠`. Those in different parts differ.
  using Parts = std::map<const Node*, std::size_t>;

  // Identifiers in a set, and whether there is nothing else in it.
  struct Roll {
    std::vector<std::string> names;
    bool is_complete = false;
  };

  [[nodiscard]] Carriers with_sizes(const std::map<std::string, std::size_t>& sizes, std::size_t usual) const;
  [[nodiscard]] Roll roll_of(const Formula& set, int depth = 0) const;
  [[nodiscard]] Roll roll_of_union(std::span<const Formula> parts, int depth) const;
  void note_partition(const Formula& partition);
  [[nodiscard]] std::optional<std::size_t> stated_size(const std::string& set) const;
  [[nodiscard]] std::vector<std::string> distinct_among(const std::vector<std::string>& names) const;

  std::vector<std::string> sets_;
  std::vector<Formula> facts_;
  std::map<std::string, std::vector<std::string>> identifiers_;  // of each carrier set's type
  std::map<std::string, Parts> parts_;
};

// Makes definitions of the equations that give one of `names` a set which is better not listed.
void define_described_sets(Compiler& compiler, std::span<const Symbol> names, std::span<const Formula> hypotheses);

}  // namespace hanrei::eventb::concrete
