#include "notations/vdm/runtime/numbers.hpp"

#include <fmt/format.h>
#include <gmpxx.h>

#include <array>
#include <charconv>
#include <cmath>
#include <functional>

#include "support/text.hpp"

namespace hanrei::vdm::exec {
namespace {

constexpr double most_bits = 1U << 26U;

mpz_class& big_in(const Cell& cell) { return *std::launder(reinterpret_cast<mpz_class*>(cell.items)); }
double real_in(const Cell& cell) { return *std::launder(reinterpret_cast<double*>(cell.items)); }

void check_bits(double bits) {
  if (bits > most_bits) give_up("an integer would have more than 20 million digits");
}

Value exact(mpz_class number) {
  if (number.fits_slong_p() && number.get_si() >= -Value::largest_small - 1 && number.get_si() <= Value::largest_small)
    return small(number.get_si());
  check_bits(static_cast<double>(mpz_sizeinbase(number.get_mpz_t(), 2)));
  Value big = make_cell(Tag::big, sizeof(mpz_class) / sizeof(Value));
  new (big.cell().items) mpz_class(std::move(number));
  return big;
}

mpz_class to_big(const Value& number) {
  if (!is_whole(number)) fail_as_not(number, "an integer");
  if (number.is(Tag::integer)) return {number.payload()};
  return number.is(Tag::big) ? big_in(number.cell()) : mpz_class(real_in(number.cell()));
}

bool is_exact(const Value& number) { return number.is(Tag::integer) || number.is(Tag::big); }

template <typename Operation>
Value calculate(const Value& left, const Value& right, Operation operation) {
  if (is_exact(left) && is_exact(right)) return exact(operation(to_big(left), to_big(right)));
  const double first = to_double(left);
  return real(operation(first, to_double(right)));
}

void check_divisor(const Value& divisor) {
  if (divisor.word() == 0) fail("division by zero");
}

Value divide_exactly(const Value& left, const Value& right, void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr)) {
  check_divisor(right);
  mpz_class result = to_big(left);
  operation(result.get_mpz_t(), result.get_mpz_t(), to_big(right).get_mpz_t());
  return exact(std::move(result));
}

}  // namespace

Value integer(std::int64_t number) {
  return number >= -Value::largest_small && number <= Value::largest_small ? small(number) : exact(mpz_class(number));
}

Value integer_from_digits(const std::string& digits) { return exact(mpz_class(digits, 10)); }

Value real(double number) {
  if (!std::isfinite(number))
    fail(std::isnan(number) ? "the result is not a number" : "the result is too large a real");
  if (std::abs(number) < 0x1p63 && number == std::trunc(number)) return integer(static_cast<std::int64_t>(number));
  Value value = make_cell(Tag::real, 1);
  new (value.cell().items) double(number);
  return value;
}

void release_big(Cell& cell) noexcept { std::destroy_at(&big_in(cell)); }

double to_double(const Value& number) {
  if (number.is(Tag::integer)) return static_cast<double>(number.payload());
  if (number.is(Tag::real)) return real_in(number.cell());
  if (!number.is(Tag::big)) fail_as_not(number, "a number");
  const mpz_class& big = big_in(number.cell());
  if (big.fits_slong_p()) return static_cast<double>(big.get_si());
  if (mpz_sizeinbase(big.get_mpz_t(), 2) > 1023) fail("the integer is too large for arithmetic with reals");
  return big.get_d();
}

bool is_whole(const Value& number) {
  return is_exact(number) || (number.is(Tag::real) && std::abs(real_in(number.cell())) >= 0x1p63);
}

std::int64_t clamped_integer(const Value& number) {
  if (number.is(Tag::integer)) return number.payload();
  return to_big(number) < 0 ? -Value::largest_small : Value::largest_small;
}

int compare_numbers(const Value& left, const Value& right) {
  if (left.is(Tag::integer) && right.is(Tag::integer)) return compare(left, right);

  if (!left.is_number()) fail_as_not(left, "a number");
  if (!right.is_number()) fail_as_not(right, "a number");
  if (is_exact(left) && is_exact(right)) return cmp(to_big(left), to_big(right));
  if (left.is(Tag::big)) return cmp(big_in(left.cell()), to_double(right));
  if (right.is(Tag::big)) return cmp(to_double(left), big_in(right.cell()));
  const double difference = to_double(left) - to_double(right);
  return difference < 0 ? -1 : difference > 0 ? 1 : 0;
}

// Reals are written as the other VDM tools write them: the fewest digits, and an exponent outside 0.001 to 10^7.
std::string number_text(const Value& number) {
  if (number.is(Tag::integer)) return std::to_string(number.payload());
  if (number.is(Tag::big)) return big_in(number.cell()).get_str();
  const double value = real_in(number.cell());
  if (std::abs(value) >= 1e-3 && std::abs(value) < 1e7) return fmt::format("{}", value);
  std::array<char, 32> buffer{};
  const std::string text(buffer.data(),
                         std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::scientific).ptr);
  const std::string digits = text.substr(0, text.find('e'));
  return fmt::format("{}{}E{}", digits, contains(digits, ".") ? "" : ".0", std::stoi(text.substr(digits.size() + 1)));
}

std::string number_key(const Value& number) {
  return number.is(Tag::big) ? big_in(number.cell()).get_str(62) : fmt::format("{:a}", real_in(number.cell()));
}

Value number_from_key(Tag tag, const std::string& key) {
  return tag == Tag::big ? exact(mpz_class(key, 62)) : real(std::strtod(key.c_str(), nullptr));
}

Value identity(const Value& number) {
  if (!number.is_number()) fail_as_not(number, "a number");
  return number;
}

Value negate(const Value& number) {
  return number.is(Tag::integer) ? integer(-number.payload()) : subtract(small(0), number);
}

Value absolute(const Value& number) {
  if (number.is(Tag::integer)) return integer(std::abs(number.payload()));
  return compare_numbers(number, small(0)) < 0 ? negate(number) : number;
}

Value floor_of(const Value& number) { return is_exact(number) ? number : real(std::floor(to_double(number))); }
Value ceiling_of(const Value& number) { return is_exact(number) ? number : real(std::ceil(to_double(number))); }

Value factorial(const Value& number) {
  const auto n = static_cast<double>(clamped_integer(number));
  check_bits(n * std::log2(n + 1));
  return exact(mpz_class::factorial(clamped_integer(number)));
}

Value add(Value&& left, const Value& right) {
  if (left.is(Tag::integer) && right.is(Tag::integer)) return integer(left.payload() + right.payload());
  return calculate(left, right, std::plus());
}
Value subtract(Value&& left, const Value& right) {
  if (left.is(Tag::integer) && right.is(Tag::integer)) return integer(left.payload() - right.payload());
  return calculate(left, right, std::minus());
}
Value multiply(Value&& left, const Value& right) { return calculate(left, right, std::multiplies()); }

Value divide(Value&& left, const Value& right) {
  check_divisor(right);
  if (left.is(Tag::integer) && right.is(Tag::integer)) {
    if (left.payload() % right.payload() == 0) return integer(left.payload() / right.payload());
  } else if (is_exact(left) && is_exact(right)) {
    mpq_class ratio(to_big(left), to_big(right));
    ratio.canonicalize();
    if (ratio.get_den() == 1) return exact(ratio.get_num());
    // GMP rounds towards zero, so the rest is added to get the nearest double.
    const Value nearly = real(ratio.get_d());
    return real(to_double(nearly) + mpq_class(ratio - to_double(nearly)).get_d());
  }
  const double dividend = to_double(left);
  return real(dividend / to_double(right));
}

Value quotient(Value&& left, const Value& right) { return divide_exactly(left, right, mpz_tdiv_q); }
Value remainder_of(Value&& left, const Value& right) { return divide_exactly(left, right, mpz_tdiv_r); }
Value modulo(Value&& left, const Value& right) { return divide_exactly(left, right, mpz_fdiv_r); }

Value raise(const Value& base, const Value& exponent) {
  if (is_exact(base) && exponent.is(Tag::integer) && exponent.payload() >= 0) {
    mpz_class result = to_big(base);
    check_bits(static_cast<double>(mpz_sizeinbase(result.get_mpz_t(), 2) - 1) * to_double(exponent));
    mpz_pow_ui(result.get_mpz_t(), result.get_mpz_t(), exponent.payload());
    return exact(std::move(result));
  }
  const double first = to_double(base);
  return real(std::pow(first, to_double(exponent)));
}

}  // namespace hanrei::vdm::exec
