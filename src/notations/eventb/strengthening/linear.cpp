#include "notations/eventb/strengthening/linear.hpp"

#include <algorithm>
#include <numeric>

namespace hanrei::eventb::strengthening {
namespace {

using Coefficients = std::vector<std::int64_t>;  // the first is the constant

constexpr std::int64_t largest_value = std::int64_t{1} << 20U;
constexpr std::int64_t largest_coefficient = std::int64_t{1} << 16U;

std::size_t terms_in(const Coefficients& equation) { return equation.size() - std::ranges::count(equation, 0); }

// a·x − b·y in its lowest terms, or all zeros if that is too large.
Coefficients combined(std::int64_t a, const Coefficients& x, std::int64_t b, const Coefficients& y) {
  Coefficients result(x.size());
  std::int64_t divisor = 0;
  for (std::size_t i = 0; i < x.size(); ++i) divisor = std::gcd(divisor, result[i] = a * x[i] - b * y[i]);
  for (std::int64_t& coefficient : result) coefficient /= std::max<std::int64_t>(divisor, 1);
  const bool is_large = std::ranges::any_of(result, [](std::int64_t c) { return std::abs(c) > largest_coefficient; });
  return is_large ? Coefficients(x.size()) : result;
}

// Karr's method: each row that breaks an equation of the basis is used to mend the others, and that one goes.
void admit(std::vector<Coefficients>& basis, const std::vector<std::int64_t>& row) {
  const auto residue = [&](const Coefficients& equation) {
    return std::inner_product(row.begin(), row.end(), equation.begin() + 1, equation[0]);
  };
  const auto broken = std::ranges::find_if(basis, [&](const Coefficients& equation) { return residue(equation) != 0; });
  if (broken == basis.end()) return;
  const Coefficients pivot = std::move(*broken);
  basis.erase(broken);
  for (Coefficients& equation : basis) equation = combined(residue(pivot), equation, residue(equation), pivot);
  std::erase_if(basis, [](const Coefficients& equation) { return terms_in(equation) == 0; });
}

Formula side_of(const Coefficients& equation, std::span<const Formula> terms, std::int64_t sign) {
  Formula sum;
  const auto add = [&](const Formula& term) { sum = sum ? make(Op::add, {sum, term}) : term; };
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const std::int64_t factor = sign * equation[i + 1];
    if (factor > 0) add(factor == 1 ? terms[i] : make(Op::multiply, {number(factor), terms[i]}));
  }
  if (sign * equation[0] > 0 || !sum) add(number(std::max<std::int64_t>(sign * equation[0], 0)));
  return sum;
}

}  // namespace

std::vector<Formula> linear_equations(std::span<const Formula> terms, std::span<const std::vector<std::int64_t>> rows) {
  constexpr std::size_t most_terms = 8;
  std::vector<Coefficients> basis(terms.size() + 1, Coefficients(terms.size() + 1));
  for (std::size_t i = 0; i < basis.size(); ++i) basis[i][i] = 1;
  for (const std::vector<std::int64_t>& row : rows) {
    if (std::ranges::all_of(row, [](std::int64_t value) { return std::abs(value) < largest_value; })) admit(basis, row);
  }
  // The basis is arbitrary, and a person would have written any short member of its span.
  std::vector<Coefficients> all = basis;
  for (std::size_t i = 0; i < basis.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      for (std::size_t k = 0; k <= terms.size(); ++k) {
        if (basis[i][k] != 0 && basis[j][k] != 0) all.push_back(combined(basis[j][k], basis[i], basis[i][k], basis[j]));
      }
    }
  }
  std::vector<Formula> equations;
  for (const Coefficients& equation : all) {
    const auto first = std::find_if(equation.begin() + 1, equation.end(), [](std::int64_t c) { return c != 0; });
    if (first == equation.end() || terms_in(equation) > most_terms) continue;
    const std::int64_t sign = *first > 0 ? 1 : -1;
    equations.push_back(make(Op::equal, {side_of(equation, terms, sign), side_of(equation, terms, -sign)}));
  }
  return equations;
}

}  // namespace hanrei::eventb::strengthening
