#include "guarded/reduction/relevance.hpp"

#include <algorithm>

namespace hanrei::guarded {
namespace {

void for_each_top_block(auto& program, const auto& visit) {
  visit(program.steps);
  for (auto& process : program.processes) {
    for (auto& location : process.locations) {
      visit(location.steps);
      visit(location.last_resort);
    }
  }
}

// What could fail is still worked out.
void prune(Block& block, const std::vector<bool>& is_relevant) {
  Block kept;
  for (Statement& statement : block) {
    const auto* assignment = std::get_if<Assign>(&statement);
    if (assignment == nullptr || is_relevant[assignment->variable.id]) {
      for_each_block(statement, [&](Block& body) { prune(body, is_relevant); });
      kept.push_back(std::move(statement));
      continue;
    }
    for (const Expr& part : {assignment->index, assignment->value}) {
      if (part->may_fail) kept.emplace_back(Let{{first_temporary, part->range}, part, {}});
    }
  }
  block = std::move(kept);
}

class Relevance {
 public:
  Relevance(const Program& program, std::span<const engine::PredicateId> predicates)
      : is_relevant(program.variables.size()), sources_(is_relevant.size()) {
    for (const engine::PredicateId predicate : predicates)
      decides(program.predicates[static_cast<std::size_t>(predicate)]);
    for (const Process& process : program.processes) pending_.push_back(process.control.id);
    for_each_top_block(program, [&](const Block& block) { walk(block); });
    while (!pending_.empty()) {
      const std::uint32_t variable = pending_.back();
      pending_.pop_back();
      if (is_relevant[variable]) continue;
      is_relevant[variable] = true;
      pending_.insert(pending_.end(), sources_[variable].begin(), sources_[variable].end());
    }
  }

  std::vector<bool> is_relevant;

 private:
  static void add_loads(const Expr& expression, std::vector<std::uint32_t>& variables) {
    for_each_part(expression, [&](const Expr& part) {
      if (part->form == Form::load && (variables.empty() || variables.back() != part->id))
        variables.push_back(part->id);
    });
  }

  void decides(const Expr& expression) { add_loads(expression, pending_); }

  void walk(const Block& block) {
    for (const Statement& statement : block) {
      statement.visit([&]<typename Part>(const Part& part) {
        if constexpr (std::is_same_v<Part, Assign>) {
          for (const Expr& source : {part.index, part.value})
            add_loads(source, source->may_fail ? pending_ : sources_[part.variable.id]);
        } else if constexpr (std::is_same_v<Part, If>) {
          decides(part.condition);
        } else if constexpr (std::is_same_v<Part, ForEach>) {
          if (part.end) decides(*part.end);
        } else if constexpr (requires { part.value->range; }) {
          decides(part.value);
        }
      });
      for_each_block(statement, [&](const Block& body) { walk(body); });
    }
  }

  std::vector<std::vector<std::uint32_t>> sources_;  // of each variable's values
  std::vector<std::uint32_t> pending_;
};

}  // namespace

std::vector<bool> relevant_variables(const Program& program, std::span<const engine::PredicateId> predicates) {
  return Relevance(program, predicates).is_relevant;
}

bool keep_only(const std::vector<bool>& is_relevant, Program& program) {
  bool dropped = false;
  auto start = program.start.begin();
  for (Variable& variable : program.variables) {
    if (!is_relevant[variable.id] && (variable.range.size() > 1 || variable.is_tentative)) {
      variable.range = {};
      std::fill_n(start, variable.length, 0);
      dropped = true;
    }
    start += variable.length;
  }
  if (dropped) for_each_top_block(program, [&](Block& block) { prune(block, is_relevant); });
  return dropped;
}

}  // namespace hanrei::guarded
