#include "engine/large/size_advice.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

namespace hanrei::engine {
namespace {

constexpr std::string_view exhibit_name = "largest";
constexpr std::size_t most_parts = 6;
constexpr Seconds time_to_describe{0.5};

// A variable, with all its elements or instances.
struct Part {
  double bits = 0;
  std::size_t members = 0;
  std::size_t most_values = 0;
  bool is_numeric = true;
  bool is_collection = true;
  std::string example;
};

// "at[3]" and "Client[2].x" become "at[]" and "Client[].x".
std::string without_indices(std::string_view name) {
  std::string general;
  bool is_in_index = false;
  for (const char c : name) {
    is_in_index &= c != ']';
    if (!is_in_index) general += c;
    is_in_index |= c == '[';
  }
  return general;
}

std::map<std::string, Part> parts_in(const Model& model, std::span<const State> sample) {
  std::map<std::string, std::map<std::string, std::size_t>> counts;
  const Budget clock;
  double states = 0;
  for (; !sample.empty() && clock.elapsed() < time_to_describe; sample = sample.subspan(1), ++states) {
    for (const auto& [name, value] : model.describe_state(sample.front())) ++counts[name][value];
  }
  std::map<std::string, Part> parts;
  for (const auto& [name, values] : counts) {
    if (values.size() < 2) continue;
    Part& part = parts[without_indices(name)];
    ++part.members;
    part.most_values = std::max(part.most_values, values.size());
    for (const auto& [value, count] : values) {
      const double share = static_cast<double>(count) / states;
      part.bits -= share * std::log2(share);
      if (value.empty()) continue;
      part.is_numeric &= value.find_first_not_of("-0123456789") == std::string::npos;
      part.is_collection &= value.find_first_of("[{<") == 0;
    }
    if (part.example.empty()) part.example = name;
  }
  return parts;
}

std::string advice_for(const Part& part) {
  constexpr std::size_t many_values = 8;
  if (part.is_collection) return "make it shorter, or give its items fewer values";
  if (part.is_numeric && part.most_values > many_values)
    return "narrow its range, or keep only the values that conditions tell apart";
  if (part.members > 2) return "try fewer of them first; most faults need only two or three";
  return "leave it out or merge its values, if what is checked does not depend on them";
}

}  // namespace

void explain_size(const Model& model, std::span<const State> sample, Result& result) {
  if (sample.empty() || std::ranges::count(result.exhibits, exhibit_name, &Exhibit::name) > 0) return;
  std::multimap<double, Exhibit::Row, std::greater<>> rows;
  try {
    for (const auto& [name, part] : parts_in(model, sample)) {
      const bool is_one = part.members == 1;
      rows.emplace(part.bits, Exhibit::Row{{is_one ? part.example : fmt::format("{} ({} of them)", name, part.members),
                                            fmt::format("{}{}", part.most_values, is_one ? "" : " each"),
                                            fmt::format("{:.1f}", part.bits), advice_for(part)}});
    }
  } catch (const LimitReached&) {
    rows.clear();
  }
  Exhibit exhibit{std::string(exhibit_name),
                  "What varies most among the last states searched; a bit less about halves the space",
                  {"part", "values", "bits", "try"}};
  for (auto& [bits, row] : rows) {
    if (exhibit.rows.size() < most_parts) exhibit.rows.push_back(std::move(row));
  }
  result.exhibits.push_back(std::move(exhibit));
  result.diagnostics.push_back(
      {Severity::note,
       {},
       "for a space this large, --hunt looks for a fault without storing it, --checkpoint lets "
       "a search go on later, and mpirun shares one among machines",
       "too-large"});
}

}  // namespace hanrei::engine
