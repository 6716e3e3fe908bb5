#include "notations/promela/semantics/unreached.hpp"

#include <fmt/format.h>

#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::promela {

Diagnostics describe_unreached(const System& system, std::span<const std::uint8_t> marks) {
  const Sources& sources = system.spec->sources;
  std::set<Position> reached;
  std::vector<std::set<Position>> candidates(system.graphs.size());
  for (std::size_t proctype = 0; proctype < system.graphs.size(); ++proctype) {
    const Graph& graph = system.graphs[proctype];
    const auto add = [&](const Statement* statement, bool is_reached) {
      if (statement == nullptr || statement->is_implicit) return;
      (is_reached ? reached : candidates[proctype]).insert(statement->start.at);
    };
    for (const Statement* statement : graph.unreachable) add(statement, false);
    for (std::size_t i = 0; i < graph.transitions.size(); ++i)
      add(graph.transitions[i].statement, marks.empty() || marks[system.first_marks[proctype] + i] != 0);
  }
  Diagnostics notes;
  for (std::size_t proctype = 0; proctype < candidates.size(); ++proctype) {
    std::erase_if(candidates[proctype], [&](Position at) { return reached.contains(at); });
    if (candidates[proctype].empty()) continue;
    std::vector<std::string> lines;
    std::vector<Place> places;
    for (const Position at : candidates[proctype]) {
      const auto neighbour = reached.lower_bound({at.file, at.line, 0});
      if (neighbour == reached.end() || neighbour->file != at.file || neighbour->line != at.line)
        places.push_back(sources.place_of(at));
      if (std::string line = sources.line_of(at); lines.empty() || lines.back() != line)
        lines.push_back(std::move(line));
    }
    notes.push_back(
        {Severity::note, sources.place_of(*candidates[proctype].begin()),
         fmt::format("never run in {}: {}", quoted_text(system.spec->proctypes[proctype].name), listed(lines)),
         "unreached-statement", std::move(places)});
  }
  return notes;
}

}  // namespace hanrei::promela
