#include "notations/tables/layout/machine_table.hpp"

#include "notations/tables/layout/cell_line.hpp"
#include "notations/tables/layout/vocabulary.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {

std::size_t MachineTable::event(const Text& label) {
  const std::string written = single_line(label.text);
  const bool has_parameters = written.ends_with(')') && written.find(':', written.find('(')) != std::string::npos;
  const std::string name(has_parameters ? trim(std::string_view(written).substr(0, written.find('('))) : written);
  const auto [entry, is_new] = event_numbers_.try_emplace(name, events.size());
  if (is_new) events.push_back({written, label.place});
  Text& known = events[entry->second];
  if (has_parameters && known.text == name) known = {written, label.place};
  if (has_parameters && key_of(known.text + ".") != key_of(written + ".")) {
    throw InputError(label.place, "this event was given other parameters before, as " + quoted_text(known.text));
  }
  return entry->second;
}

std::pair<std::string, std::string> split_event_label(std::string_view label) {
  const std::size_t open = label.ends_with(']') ? label.find('[') : label.ends_with("】") ? label.find("【") : 0;
  if (open == 0 || open == std::string_view::npos) return {std::string(label), {}};
  return {std::string(trim(label.substr(0, open))), std::string(label.substr(open))};
}

void add_guard(GuardText& guard, std::string_view written) {
  if (is_nothing(written)) return;
  const std::string text = bare_guard(single_line(written));
  if (is_otherwise(text)) {
    guard.otherwise = true;
  } else if (!text.empty()) {
    guard.holds.push_back(text);
  }
}

}  // namespace hanrei::tables
