#include "notations/vdm/machine/history.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace hanrei::vdm::exec {
namespace {

// One side of a comparison less the other.
struct LinearForm {
  std::map<int, int> weights;  // by counter
  std::int64_t constants = 0;  // the sum of their sizes
  bool has_others = false;
};

class CounterUses {
 public:
  explicit CounterUses(Program& program) : program_(program) {}

  std::vector<LinearForm> forms;

  void add(const Node& node) {
    if (node.kind >= Kind::less && node.kind <= Kind::not_equal) {
      LinearForm form;
      add_terms(*node.parts[0], 1, form);
      add_terms(*node.parts[1], -1, form);
      forms.push_back(std::move(form));
    } else if (node.kind == Kind::history) {
      // On its own it is compared with something unknown.
      for (const int counter : growing_counters(node)) forms.push_back({{{counter, 1}}, 0, true});
    } else {
      for (const Node* child : children(node)) add(*child);
    }
  }

 private:
  std::set<int> growing_counters(const Node& node) {
    std::set<int> counters;
    for (const Definition* operation : node.candidates) {
      if (history_named(node.text) <= History::fin)
        counters.insert(program_.counter(*operation, history_named(node.text)));
    }
    return counters;
  }

  void add_terms(const Node& node, int sign, LinearForm& form) {
    if (node.kind == Kind::add || node.kind == Kind::subtract) {
      add_terms(*node.parts[0], sign, form);
      add_terms(*node.parts[1], node.kind == Kind::add ? sign : -sign, form);
    } else if (node.kind == Kind::integer && node.text.size() < 10) {
      form.constants += parse_integer(node.text).value_or(0);
    } else if (node.kind == Kind::history && history_named(node.text) <= History::fin) {
      for (const int counter : growing_counters(node)) form.weights[counter] += sign;
    } else {
      form.has_others = true;
      add(node);
    }
  }

  Program& program_;
};

Histories::Rule rule_of(Program& program, int counter, const std::vector<LinearForm>& forms) {
  std::set<int> group{counter};
  std::set<const LinearForm*> used;
  for (std::size_t known = SIZE_MAX; known != used.size();) {
    known = used.size();
    for (const LinearForm& form : forms) {
      if (std::ranges::none_of(group, [&](int member) { return form.weights.contains(member); })) continue;
      used.insert(&form);
      for (const auto& term : form.weights) group.insert(term.first);
    }
  }
  const auto is_static = [&](int member) { return program.variables()[member].static_slot >= 0; };
  bool is_balanced = std::ranges::none_of(group, is_static) || std::ranges::all_of(group, is_static);
  bool is_bounded = group.size() == 1;
  std::int64_t ceiling = 0;
  for (const LinearForm* form : used) {
    int sum = 0;
    for (const auto& term : form->weights) sum += term.second;
    is_balanced &= sum == 0;
    is_bounded &= !form->has_others;
    ceiling = std::max(ceiling, form->constants + 1);
  }
  if (is_balanced) return {.together = {group.begin(), group.end()}};
  return {.ceiling = is_bounded ? ceiling : INT64_MAX};
}

}  // namespace

Histories::Histories(Program& program) {
  if (!program.mode().schedules) return;
  CounterUses uses(program);
  for (const Definition& definition : program.spec().definitions) {
    if (definition.kind == DefinitionKind::permission) uses.add(*definition.body);
  }
  for (const LinearForm& form : uses.forms) {
    for (const auto& term : form.weights) {
      if (!rules_.contains(term.first)) rules_[term.first] = rule_of(program, term.first, uses.forms);
    }
  }
}

const Histories::Rule* Histories::rule_for(int counter) const {
  const auto found = rules_.find(counter);
  return found == rules_.end() ? nullptr : &found->second;
}

}  // namespace hanrei::vdm::exec
