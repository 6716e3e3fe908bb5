#include "notations/promela/semantics/original_text.hpp"

#include <fmt/format.h>

#include "notations/promela/semantics/promela_model.hpp"
#include "notations/promela/syntax/parser.hpp"

namespace hanrei::promela {
namespace {

// A process that is gone is in the last state, if any is.
engine::Diagram diagram_of(const Proctype& proctype, const Graph& graph, const Sources& sources) {
  const auto state_of = [&](std::uint32_t location) {
    return (location == Graph::absent ? static_cast<std::uint32_t>(graph.locations.size()) : location) - 1;
  };
  engine::Diagram diagram{.name = proctype.name, .initial = state_of(Graph::start)};
  for (const Transition& transition : graph.transitions) {
    diagram.arrows.push_back(
        {{}, state_of(transition.target), std::string(transition.text), sources.place_of(transition.start.at)});
  }
  std::map<std::string, int> uses;
  for (std::uint32_t number = Graph::start; number < graph.locations.size(); ++number) {
    const Position at = graph.locations[number].at;
    const auto label = graph.label_of(number);
    const std::string name = label                               ? std::string(*label)
                             : number == graph.end               ? "(end)"
                             : at.file == proctype.start.at.file ? fmt::format("line {}", at.line)
                                                                 : sources.line_of(at);
    diagram.states.push_back(++uses[name] == 1 ? name : fmt::format("{} ({})", name, uses[name]));
    for_each_transition(graph.locations[number].choice, [&](std::uint32_t transition) {
      diagram.arrows[transition].sources.push_back(state_of(number));
    });
  }
  if (std::ranges::count(graph.transitions, Graph::absent, &Transition::target) > 0)
    diagram.states.emplace_back("(gone)");
  return diagram;
}

class OriginalText final : public engine::Original {
 public:
  OriginalText(std::shared_ptr<const System> system, engine::Request request)
      : system_(std::move(system)), spec_(*system_->spec), request_(std::move(request)) {}

  [[nodiscard]] engine::Listing listing() const override {
    engine::Listing listing;
    for (const auto& [name, text] : spec_.sources.files()) {
      if (!name.empty()) listing.files.push_back({name, std::string(text)});
    }
    return listing;
  }

  [[nodiscard]] std::vector<engine::Diagram> diagrams() const override {
    std::vector<engine::Diagram> diagrams;
    diagrams.reserve(spec_.proctypes.size());
    for (std::size_t i = 0; i < spec_.proctypes.size(); ++i)
      diagrams.push_back(diagram_of(spec_.proctypes[i], system_->graphs[i], spec_.sources));
    for (engine::Diagram& diagram : diagrams) diagram.is_there_at_start = false;
    for (const Spec::Start& start : spec_.active) diagrams[start.proctype].is_there_at_start = true;
    return diagrams;
  }

  // The model is read again with the expression after it, so that its macros and names are known.
  [[nodiscard]] std::string evaluate(const std::string& expression, const engine::Model& model,
                                     engine::StateView state) const override {
    engine::Request request = request_;
    request.conditions = {expression};
    Diagnostics ignored;
    const auto spec = read_spec(request, Budget(), ignored);
    if (spec->sources.files() != spec_.sources.files())
      throw InputError({request.paths.front()}, "the model has changed since it was read", "start again");
    if (spec->reads_last_pid != spec_.reads_last_pid || spec->has_priorities != spec_.has_priorities)
      throw InputError({}, "_last and priorities have values only in a model that uses them");
    return dynamic_cast<const PromelaModel&>(model).value_of(spec->conditions.front(), state);
  }

 private:
  std::shared_ptr<const System> system_;
  const Spec& spec_;
  engine::Request request_;
};

}  // namespace

std::shared_ptr<const engine::Original> original_of(std::shared_ptr<const System> system, engine::Request request) {
  return std::make_shared<const OriginalText>(std::move(system), std::move(request));
}

}  // namespace hanrei::promela
