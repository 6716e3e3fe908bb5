#pragma once

#include <cstdint>
#include <string_view>

namespace hanrei::tables {

// The part of a decision table that a heading opens.
enum class Band : std::uint8_t { none, condition, action, result, unread };
Band band_of(std::string_view heading);

// What an entry is by its looks. A cross is "no" beside ticks, and "do it" without them.
enum class RuleMark : std::uint8_t { none, any, yes, no, tick, cross };
RuleMark rule_mark(std::string_view entry);

// "3", "R3", "Rule 3", "#3", "ケース3"
bool is_rule_name(std::string_view text);
// "Rules", "Discount decision table", "決定表"
bool is_rules_title(std::string_view title);
// "string" or "FEEL", in the header of a DMN table.
bool is_type_word(std::string_view text);
// "> 10", "[1..5]"
bool is_unary_test(std::string_view entry);

}  // namespace hanrei::tables
