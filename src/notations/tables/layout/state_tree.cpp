#include "notations/tables/layout/state_tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "notations/tables/layout/vocabulary.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

bool remove_initial_mark(std::string_view& label) {
  std::string_view rest = label;
  const bool is_marked =
      remove_suffix(rest, {"(initial)", "(Initial)", "[initial]", "(init)", "(start)", "(Start)", "(default)", "(初期)",
                           "(初期状態)", "【初期】", "【初期状態】", "(開始)", "※初期状態"}) ||
      remove_prefix(rest, {"∇", "▽", "▼", "●"});
  const std::size_t open = label.rfind('(');
  if (!is_marked && open != std::string_view::npos && near_miss(label.substr(open), {{"(initial)"}}))
    rest = trim(label.substr(0, open));
  if (rest == label || rest.empty()) return false;
  label = rest;
  return true;
}

std::vector<std::string> nested_parts(const std::string& label) {
  std::string joined = label;
  for (const char* separator : {"::", " > ", "/"}) joined = replace_all(joined, separator, ".");
  std::vector<std::string> parts;
  for (const std::string_view part : split(joined, '.')) parts.emplace_back(trim(part));
  const bool is_path =
      std::ranges::none_of(parts, [](const std::string& part) { return part.empty() || parse_integer(part); });
  return is_path ? parts : std::vector{label};
}

}  // namespace

std::vector<std::string> names_in_label(std::string_view label) {
  remove_initial_mark(label);
  const std::string whole = single_line(label);
  std::vector<std::string> names{whole};
  const auto add_both = [&](std::string_view name, std::string_view other) {
    if (trim(name).empty() || trim(other).empty()) return;
    names = {single_line(name), whole, single_line(other)};
    if (is_id(names.front()) && !contains(label, ":")) std::swap(names.front(), names.back());
  };
  const std::size_t colon = label.find(':');
  const std::size_t open = label.rfind('(');
  const std::size_t gap = label.find_first_of(" \n");
  const std::size_t digits = std::min(label.find_first_not_of("0123456789"), label.size());
  if (std::string_view rest = label; remove_prefix(rest, {"#>"})) {
    add_both(rest, label);
  } else if (colon != std::string_view::npos && !contains(label, "::")) {
    add_both(label.substr(0, colon), label.substr(colon + 1));
  } else if (gap != std::string_view::npos && is_id(label.substr(0, gap))) {
    std::string_view id = label.substr(0, gap);
    remove_suffix(id, {"."});
    add_both(id, label.substr(gap));
  } else if (open != std::string_view::npos && open > 0 && label.ends_with(')')) {
    names.push_back(single_line(label.substr(0, open)));
    names.push_back(single_line(label.substr(open + 1, label.size() - open - 2)));
  } else if (digits > 0 && digits < label.size() && !is_ascii_letter(label[digits])) {  // "①待機", after NFKC
    names.emplace_back(label.substr(0, digits));
    names.push_back(single_line(label.substr(digits + (label[digits] == '.' ? 1 : 0))));
  }
  if (contains(label, "\n")) names.push_back(replace_all(label, "\n", ""));  // wrapped by hand
  return names;
}

void split_nested_names(std::vector<std::vector<Text>>& paths) {
  std::map<std::string, std::set<std::string>> labels_by_root;
  for (const auto& path : paths) {
    if (path.size() == 1) labels_by_root[nested_parts(path.front().text).front()].insert(path.front().text);
  }
  const bool nests = std::ranges::any_of(labels_by_root, [](const auto& root) { return root.second.size() > 1; });
  for (auto& path : paths) {
    if (path.size() != 1) continue;
    const Text label = path.front();
    const auto parts = nested_parts(label.text);
    if (labels_by_root[parts.front()].size() < 2 && !(nests && contains(label.text, "."))) continue;
    path.clear();
    for (const std::string& part : parts) path.push_back({part, label.place});
  }
}

StateId StateTree::add(const std::vector<Text>& path) {
  if (path.size() > deepest_nesting) {
    throw InputError(path.back().place, fmt::format("states are nested deeper than the limit of {}", deepest_nesting));
  }
  StateId state = add_child(std::nullopt, path.front());
  for (std::size_t depth = 1; depth < path.size(); ++depth) state = add_child(state, path[depth]);
  return state;
}

StateId StateTree::add_child(std::optional<StateId> parent, const Text& label) {
  const std::vector<std::string> names = names_in_label(label.text);
  const auto [entry, is_new] = by_parent_.try_emplace({parent, names.front()}, states_.size());
  const StateId state = entry->second;
  if (is_new) {
    states_.push_back({names.front(), label.place, parent});
    (parent ? states_[*parent].children : roots_).push_back(state);
    std::string qualified = names.front();
    for (auto outer = parent; outer; outer = states_[*outer].parent) {
      qualified.insert(0, states_[*outer].name + ".");
      add_alias(state, qualified);
    }
  }
  for (const std::string& name : names) add_alias(state, name);
  if (std::string_view text = label.text; remove_initial_mark(text) || is_one_of(text, {"[*]", "(初期状態)"})) {
    marked_initial_.try_emplace(parent, state);
  }
  return state;
}

void StateTree::add_alias(StateId state, const std::string& alias) {
  if (alias.empty()) return;
  std::vector<StateId>& bearers = by_name_[alias];
  if (bearers.empty()) all_names_.push_back(alias);
  if (std::ranges::count(bearers, state) == 0) bearers.push_back(state);
}

void StateTree::number_leaves() {
  for (const StateId root : roots_) number(root);
}

void StateTree::number(StateId state) {
  states_[state].first_leaf = leaves_.size();
  if (states_[state].children.empty()) leaves_.push_back(state);
  for (const StateId child : states_[state].children) number(child);
  states_[state].last_leaf = leaves_.size() - 1;
}

std::optional<StateId> StateTree::find(std::string_view name, std::optional<StateId> from) const {
  auto entry = by_name_.find(std::string(name));
  if (entry == by_name_.end() && contains_any(name, {"/", "::", " > "})) {
    entry = by_name_.find(fmt::format("{}", fmt::join(nested_parts(std::string(name)), ".")));
  }
  if (entry == by_name_.end()) return std::nullopt;
  std::vector<StateId> bearers = entry->second;
  const auto narrow = [&](const auto& preferred) {
    if (std::ranges::any_of(bearers, preferred)) std::erase_if(bearers, std::not_fn(preferred));
  };
  narrow([&](StateId state) { return states_[state].name == name; });
  for (auto scope = from; scope && bearers.size() > 1; scope = states_[*scope].parent) {
    narrow([&](StateId state) { return states_[state].parent == scope; });
  }
  narrow([&](StateId state) { return !states_[state].parent; });
  return bearers.size() == 1 ? std::optional(bearers.front()) : std::nullopt;
}

StateId StateTree::require(const Text& name, std::string_view machine) const {
  if (const auto state = find(name.text)) return *state;
  if (const auto entry = by_name_.find(name.text); entry != by_name_.end()) {
    throw InputError(name.place, fmt::format("{} names several states of {}", quoted_text(name.text), machine),
                     "say which, as in " + quoted_text(display_name(entry->second.back())));
  }
  throw InputError(name.place, fmt::format("{} is not a state of {}", quoted_text(name.text), machine),
                   did_you_mean(name.text, all_names_));
}

std::string StateTree::display_name(StateId state) const {
  const State& named = states_[state];
  return named.parent && find(named.name) != state ? display_name(*named.parent) + "." + named.name : named.name;
}

std::vector<StateId> StateTree::lineage(StateId state) const {
  std::vector<StateId> line{state};
  while (const auto parent = states_[line.back()].parent) line.push_back(*parent);
  return line;
}

bool StateTree::encloses(StateId outer, StateId inner) const { return std::ranges::count(lineage(inner), outer) > 0; }

StateId StateTree::default_leaf(std::optional<StateId> state) const {
  if (state && states_[*state].children.empty()) return *state;
  if (const auto marked = marked_initial_.find(state); marked != marked_initial_.end())
    return default_leaf(marked->second);
  return default_leaf(state ? states_[*state].children.front() : roots_.front());
}

}  // namespace hanrei::tables
