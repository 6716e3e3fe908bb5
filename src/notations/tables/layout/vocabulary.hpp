#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace hanrei::tables {

// Lower case, without spaces or a bracketed remark: the form in which headings are compared.
std::string key_of(std::string_view heading);

// What a heading says that a row or column holds.
enum class Heading : std::uint8_t { none, state, event, both, guard, action, next_state, number, remark };
Heading heading_of(std::string_view text);

// "S01", "3", "状態2"
bool is_id(std::string_view text);
bool is_dash(std::string_view text);
// "none", "なし" or a dash, in a column that may be left empty.
bool is_nothing(std::string_view text);
bool is_ditto(std::string_view text);
bool is_any_state(std::string_view text);
bool is_otherwise(std::string_view guard);
bool is_legend_title(std::string_view text);
// The start of a legend or of notes: not a row of the table.
bool is_annotation(std::string_view text);
bool is_entry_label(std::string_view text);
bool is_exit_label(std::string_view text);
bool is_start_label(std::string_view text);

// "2.1 Heater state table" names the table "Heater".
std::string table_name(std::string_view title);

}  // namespace hanrei::tables
