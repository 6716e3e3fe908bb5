#pragma once

#include "notations/vdm/runtime/value.hpp"

// Integers are exact at any size. Other numbers are doubles, and a result that is infinite or no number is a fault.
namespace hanrei::vdm::exec {

Value integer(std::int64_t number);
Value integer_from_digits(const std::string& digits);
Value real(double number);
void release_big(Cell& cell) noexcept;

double to_double(const Value& number);
// Fails for what is not a whole number. One beyond 56 bits becomes the nearest that fits.
std::int64_t clamped_integer(const Value& number);
bool is_whole(const Value& number);
int compare_numbers(const Value& left, const Value& right);
std::string number_text(const Value& number);
// The same for equal numbers of one tag, and different for others.
std::string number_key(const Value& number);
Value number_from_key(Tag tag, const std::string& key);

Value identity(const Value& number);
Value negate(const Value& number);
Value absolute(const Value& number);
Value floor_of(const Value& number);
Value ceiling_of(const Value& number);
Value factorial(const Value& number);

Value add(Value&& left, const Value& right);
Value subtract(Value&& left, const Value& right);
Value multiply(Value&& left, const Value& right);
Value divide(Value&& left, const Value& right);
Value quotient(Value&& left, const Value& right);
Value remainder_of(Value&& left, const Value& right);
Value modulo(Value&& left, const Value& right);
Value raise(const Value& base, const Value& exponent);

}  // namespace hanrei::vdm::exec
