#include "notations/tables/decisions/value_test.hpp"

#include <algorithm>
#include <array>

#include "notations/tables/layout/document.hpp"
#include "support/text.hpp"

namespace hanrei::tables {
namespace {

using guarded::Operator;
using Bounds = std::vector<ValueTest::Bound>;
using Sign = std::pair<std::string_view, Operator>;

constexpr auto leading_signs = std::to_array<Sign>({{"<=", Operator::less_equal},
                                                    {">=", Operator::greater_equal},
                                                    {"==", Operator::equal},
                                                    {"!=", Operator::not_equal},
                                                    {"<>", Operator::not_equal},
                                                    {"≦", Operator::less_equal},
                                                    {"≤", Operator::less_equal},
                                                    {"≧", Operator::greater_equal},
                                                    {"≥", Operator::greater_equal},
                                                    {"≠", Operator::not_equal},
                                                    {"<", Operator::less},
                                                    {">", Operator::greater},
                                                    {"=", Operator::equal}});

constexpr auto trailing_signs = std::to_array<Sign>({{"以上", Operator::greater_equal},
                                                     {"以下", Operator::less_equal},
                                                     {"以内", Operator::less_equal},
                                                     {"未満", Operator::less},
                                                     {"を超える", Operator::greater},
                                                     {"超過", Operator::greater},
                                                     {"超", Operator::greater},
                                                     {"より大きい", Operator::greater},
                                                     {"より多い", Operator::greater},
                                                     {"より小さい", Operator::less},
                                                     {"より少ない", Operator::less},
                                                     {"or more", Operator::greater_equal},
                                                     {"or less", Operator::less_equal}});

// The first sign in the text, and where it stands.
std::optional<std::pair<std::size_t, Sign>> find_sign(std::string_view text, std::span<const Sign> signs) {
  std::optional<std::pair<std::size_t, Sign>> first;
  for (const Sign& sign : signs) {
    if (const std::size_t at = text.find(sign.first); at != std::string_view::npos && (!first || at < first->first))
      first = {at, sign};
  }
  return first;
}

// A comma between digits, before exactly three more.
bool separates_thousands(std::string_view text, std::size_t at) {
  const std::size_t end = std::min(text.find_first_not_of("0123456789", at + 1), text.size());
  return text[at] == ',' && at > 0 && is_digit(text[at - 1]) && end == at + 4;
}

std::string without_thousands(std::string_view text) {
  // "100,200" alone is a list.
  const bool is_list = text.find_first_not_of("0123456789,") == std::string_view::npos && !contains(text, ",0");
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (is_list || !separates_thousands(text, at)) result += text[at];
  }
  return result;
}

// A number loses its currency and its unit; anything else stays as it is.
std::string operand_in(std::string_view text, std::string& unit) {
  text = trim(text);
  std::string_view rest = text;
  remove_prefix(rest, {"$", "¥", "€", "£"});
  const std::size_t end = std::min(rest.find_first_not_of("0123456789.", rest.starts_with('-') ? 1 : 0), rest.size());
  auto number = read_decimal(rest.substr(0, end));
  std::string_view tail = trim(rest.substr(end));
  if (!number || tail.find_first_of("0123456789+-*/()<>=&|") != std::string_view::npos ||
      (tail.size() > 1 && contains(tail, "%")))
    return std::string(text);
  if (remove_prefix(tail, {"万"})) number->digits *= 10'000;
  if (!tail.empty()) unit = tail;
  return number->show();
}

std::optional<Bounds> range_in(std::string_view text, std::string& unit) {
  for (const std::string_view dots : {"...", "..", "~", "〜", " to ", "-", "–"}) {
    const std::size_t at = text.find(dots, dots == "-" ? 1 : 0);
    if (at == std::string_view::npos) continue;
    std::string_view low = trim(text.substr(0, at));
    std::string_view high = trim(text.substr(at + dots.size()));
    const bool is_open_below = remove_prefix(low, {"(", "]"});
    const bool is_open_above = remove_suffix(high, {")", "["});
    remove_prefix(low, {"["});
    remove_suffix(high, {"]"});
    Bounds bounds;
    if (!low.empty())
      bounds.push_back({is_open_below ? Operator::greater : Operator::greater_equal, operand_in(low, unit)});
    if (!high.empty())
      bounds.push_back({is_open_above ? Operator::less : Operator::less_equal, operand_in(high, unit)});
    const auto numbers =
        std::ranges::count_if(bounds, [](const auto& bound) { return read_decimal(bound.operand).has_value(); });
    if (dots.starts_with("..") ? !bounds.empty() : numbers == 2 || (numbers == 1 && bounds.size() == 1 && dots != "-"))
      return bounds;
  }
  return std::nullopt;
}

// ">= 1 and < 5"
std::optional<Bounds> signs_before(std::string_view text, std::string& unit) {
  Bounds bounds;
  for (auto sign = find_sign(text, leading_signs); sign && sign->first == 0; sign = find_sign(text, leading_signs)) {
    text.remove_prefix(sign->second.first.size());
    const auto next = find_sign(text, leading_signs);
    std::string_view operand = trim(text.substr(0, next ? next->first : text.size()));
    remove_suffix(operand, {" and", "&&", "かつ"});
    bounds.push_back({sign->second.second, operand_in(operand, unit)});
    text.remove_prefix(next ? next->first : text.size());
  }
  return bounds.empty() ? std::nullopt : std::optional(bounds);
}

// "18歳以上65歳未満"
std::optional<Bounds> signs_after(std::string_view text, std::string& unit) {
  Bounds bounds;
  while (const auto sign = find_sign(text, trailing_signs)) {
    bounds.push_back({sign->second.second, operand_in(text.substr(0, sign->first), unit)});
    if (!read_decimal(bounds.back().operand)) return std::nullopt;
    text = trim(text.substr(sign->first + sign->second.first.size()));
    remove_prefix(text, {"かつ", "で", "、", ",", "~", "〜"});
  }
  remove_prefix(text, {"である", "の場合", "か"});
  remove_prefix(text, {"か", "?"});
  return bounds.empty() || !text.empty() ? std::nullopt : std::optional(bounds);
}

std::optional<Question> question_with_signs(std::string_view text) {
  auto sign = find_sign(text, leading_signs);
  if (!sign) return std::nullopt;
  Question question;
  Bounds bounds;
  if (std::string low = operand_in(text.substr(0, sign->first), question.test.unit); read_decimal(low)) {
    bounds.push_back({mirrored(sign->second.second), std::move(low)});
    text.remove_prefix(sign->first + sign->second.first.size());
    sign = find_sign(text, leading_signs);
  }
  question.subject = trim(text.substr(0, sign ? sign->first : text.size()));
  if (sign) {
    for (auto& bound : signs_before(text.substr(sign->first), question.test.unit).value_or(Bounds{}))
      bounds.push_back(std::move(bound));
  }
  const auto is_simple = [&](const ValueTest::Bound& bound) {
    const bool is_name = bounds.size() == 1 && (bound.op == Operator::equal || bound.op == Operator::not_equal);
    return read_decimal(bound.operand) ||
           (is_name && !bound.operand.empty() && !contains_any(bound.operand, {"+", "*", "|", "&"}));
  };
  if (!std::ranges::all_of(bounds, is_simple)) return std::nullopt;
  question.test.choices = {std::move(bounds)};
  return question;
}

}  // namespace

guarded::Integer Decimal::with_places(int wanted) const {
  guarded::Integer scaled = digits;
  for (int i = places; i < wanted; ++i) scaled *= 10;
  return scaled;
}

std::string Decimal::show() const {
  std::string text = std::to_string(digits < 0 ? -digits : digits);
  if (places > 0) {
    if (std::ssize(text) <= places) text.insert(0, places + 1 - text.size(), '0');
    text.insert(text.size() - places, ".");
  }
  return digits < 0 ? "-" + text : text;
}

std::optional<Decimal> read_decimal(std::string_view text) {
  // These keep any number within 64 bits at any number of places.
  constexpr std::size_t most_digits = 13;
  constexpr std::size_t most_places = 4;
  const std::size_t point = std::min(text.find('.'), text.size());
  const std::string_view fraction = text.substr(std::min(point + 1, text.size()));
  if (point == 0 || point > most_digits || fraction.size() > most_places || text.ends_with('.')) return std::nullopt;
  const auto digits = parse_integer(std::string(text.substr(0, point)) + std::string(fraction));
  return digits ? std::optional(Decimal{*digits, static_cast<int>(fraction.size())}) : std::nullopt;
}

ValueTest read_value_test(std::string_view entry) {
  ValueTest test;
  const std::string plain = without_thousands(single_line(replace_all(entry, "\n", ", ")));
  std::string_view text = plain;
  if (text.ends_with(')') && remove_prefix(text, {"not(", "not ("})) {
    text.remove_suffix(1);
    test.is_negated = true;
  } else {
    test.is_negated = remove_prefix(text, {"not "}) || (text != "以外" && remove_suffix(text, {"以外"}));
  }
  if (!contains(text, ",")) {
    auto bounds = signs_before(text, test.unit);
    if (!bounds) bounds = signs_after(text, test.unit);
    if (!bounds && !text.starts_with('"')) bounds = range_in(text, test.unit);
    if (bounds) {
      test.choices = {std::move(*bounds)};
      return test;
    }
  }
  const std::vector<std::string> items = list_items(replace_all(replace_all(text, " or ", ","), "または", ","));
  for (const std::string& item : items) {
    auto bounds = signs_before(item, test.unit);
    if (!bounds) bounds = signs_after(item, test.unit);
    if (!bounds && !text.starts_with('"')) bounds = range_in(item, test.unit);
    test.choices.push_back(bounds.value_or(Bounds{{Operator::equal, item}}));
  }
  return test;
}

std::optional<Question> read_question(std::string_view written) {
  const std::string plain = without_thousands(single_line(written));
  std::string_view text = plain;
  remove_suffix(text, {"?"});
  if (contains_any(text, {"&&", "||", " and ", " or ", "または"}) && !find_sign(text, trailing_signs))
    return std::nullopt;
  if (auto question = question_with_signs(text)) return question->subject.empty() ? std::nullopt : question;
  const std::size_t digit = text.find_first_of("0123456789");
  if (digit == std::string_view::npos) return std::nullopt;
  Question question;
  auto bounds = signs_after(text.substr(digit), question.test.unit);
  if (!bounds && contains_any(text, {"~", "〜", ".."})) bounds = range_in(text.substr(digit), question.test.unit);
  std::string_view subject = trim(text.substr(0, digit));
  if (!bounds || subject.ends_with('-')) return std::nullopt;
  remove_suffix(subject, {"が", "は", ":", " is"});
  question.subject = subject.empty() ? question.test.unit : subject;
  question.test.choices = {std::move(*bounds)};
  return question.subject.empty() ? std::nullopt : std::optional(question);
}

}  // namespace hanrei::tables
