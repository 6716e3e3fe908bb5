#pragma once

#include <optional>
#include <string>
#include <vector>

#include "guarded/arithmetic.hpp"

namespace hanrei::tables {

// What an entry asks of a value: "gold, silver", "> 10", "[1..5)", "18歳以上65歳未満", "not 3".
struct ValueTest {
  struct Bound {
    guarded::Operator op = guarded::Operator::equal;
    std::string operand;
  };

  std::vector<std::vector<Bound>> choices;  // all the bounds of any of these
  bool is_negated = false;
  std::string unit;  // after its numbers
};

ValueTest read_value_test(std::string_view entry);

// A condition that compares one thing with constants: "1 <= x <= 50", "order total > $100", "年齢が18歳以上".
struct Question {
  std::string subject;
  ValueTest test;
};

std::optional<Question> read_question(std::string_view written);

// "1,000.50" is 100050 with two places.
struct Decimal {
  guarded::Integer digits = 0;
  int places = 0;

  [[nodiscard]] guarded::Integer with_places(int wanted) const;
  [[nodiscard]] std::string show() const;
};

std::optional<Decimal> read_decimal(std::string_view text);

}  // namespace hanrei::tables
