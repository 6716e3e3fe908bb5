#pragma once

#include <optional>

#include "notations/eventb/formulas/formula.hpp"

// Rewrites that bring a predicate into the shapes that a search can use. They keep the order of evaluation.
namespace hanrei::eventb::concrete {

// Conjuncts, also those under a negation or in a product.
void add_conditions(const Formula& predicate, std::vector<Formula>& conditions);

// `name op value`, where op is =, ≤ or ≥.
struct Limitation {
  Op op;
  Formula value;
};

// What a condition says about an integer that stands in it once, under + and − alone.
std::vector<Limitation> limitations(const Formula& condition, const std::string& name);

}  // namespace hanrei::eventb::concrete
