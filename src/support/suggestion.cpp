#include "support/suggestion.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei {
namespace {

// Insertions, deletions, replacements and swaps of neighbours each count one (optimal string alignment).
std::size_t edit_distance(const std::u32string& a, const std::u32string& b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> previous(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string> near_miss(std::string_view typed, std::span<const std::string> names) {
  constexpr std::size_t longest_name = 200;
  constexpr std::size_t long_name = 7;
  const std::u32string slip = code_points(lower_ascii(typed));
  if (slip.empty() || slip.size() > longest_name) return std::nullopt;
  std::optional<std::string> best;
  std::size_t best_distance = 3;
  for (const std::string& name : names) {
    const std::u32string meant = code_points(lower_ascii(name));
    const auto [shorter, longer] = std::minmax({slip.size(), meant.size()});
    const std::size_t allowed = longer >= long_name ? 2 : 1;
    // One character is no slip for another of a different script.
    if (longer - shorter > allowed || (shorter == 1 && (slip[0] < 0x80) != (meant[0] < 0x80))) continue;
    if (const std::size_t distance = edit_distance(slip, meant); distance <= allowed && distance < best_distance) {
      best = name;
      best_distance = distance;
    }
  }
  return best;
}

std::string did_you_mean(std::string_view typed, std::span<const std::string> names) {
  if (const auto name = near_miss(typed, names)) return "did you mean " + quoted_text(*name) + "?";
  return names.empty() ? "" : "the choices are " + listed(names);
}

}  // namespace hanrei
