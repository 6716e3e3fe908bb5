#include "notations/eventb/evaluation/numbers.hpp"

#include <gmpxx.h>

namespace hanrei::eventb::concrete {
namespace {

constexpr std::size_t most_number_bits = std::size_t{1} << 20U;

std::size_t bits_in(const mpz_class& number) { return mpz_sizeinbase(number.get_mpz_t(), 2); }

// A large number is its sign, and then its digits in base 2^64.
mpz_class widened(const Heap& heap, Word number) {
  if (number < first_large) return {number};
  const Items items = heap.items(number - first_large);
  mpz_class wide;
  mpz_import(wide.get_mpz_t(), items.size() - 1, -1, sizeof(Word), 0, 0, &items[1]);
  return wide * items[0];
}

Word narrowed(Heap& heap, const mpz_class& number) {
  if (number.fits_slong_p() && fits_small(number.get_si())) return number.get_si();
  std::vector<Word> items(1 + (bits_in(number) + 63) / 64);
  items[0] = sgn(number);
  mpz_export(&items[1], nullptr, -1, sizeof(Word), 0, 0, number.get_mpz_t());
  return first_large + heap.intern(items);
}

}  // namespace

std::optional<Word> calculate(Heap& heap, Op op, Word a, Word b) {
  const mpz_class left = widened(heap, a);
  const mpz_class right = widened(heap, b);
  mpz_class result;
  switch (op) {
    case Op::add: result = left + right; break;
    case Op::subtract: result = left - right; break;
    case Op::multiply: result = left * right; break;
    case Op::divide: result = left / right; break;
    case Op::modulo: result = left % right; break;
    default:
      if (left <= 1) return right == 0 ? 1 : a;
      if (right * bits_in(left) > 2 * most_number_bits) return std::nullopt;
      mpz_pow_ui(result.get_mpz_t(), left.get_mpz_t(), right.get_ui());
  }
  if (bits_in(result) > most_number_bits) return std::nullopt;
  return narrowed(heap, result);
}

bool is_less_when_large(const Heap& heap, Word a, Word b) { return widened(heap, a) < widened(heap, b); }

Word number_from(Heap& heap, const std::string& digits) { return narrowed(heap, mpz_class(digits, 10)); }

std::string number_text(const Heap& heap, Word number) {
  const std::string text = widened(heap, number).get_str();
  return text.starts_with('-') ? "−" + text.substr(1) : text;
}

}  // namespace hanrei::eventb::concrete
