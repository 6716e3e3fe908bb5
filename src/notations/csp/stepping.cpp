#include "notations/csp/stepping.hpp"

#include <mutex>

#include "engine/refinement/list_table.hpp"
#include "notations/csp/evaluation/large_stack.hpp"
#include "notations/csp/library/library.hpp"
#include "support/text.hpp"

namespace hanrei::csp {
namespace {

// Numbers happenings, for all the models of one process.
struct Happenings {
  std::mutex mutex;
  std::map<Narrator::Happening, std::uint32_t> numbers;
  std::vector<const Narrator::Happening*> all;
};

// Its labels say which arrow each component takes, and they stay the same when a table grows.
class SteppedModel final : public NetworkModel {
 public:
  SteppedModel(Network network, Narrator& narrator, Happenings& happenings)
      : NetworkModel(std::move(network), narrator), happenings_(happenings) {}

  [[nodiscard]] std::unique_ptr<engine::Explorer> explorer(engine::Speed speed) const override {
    return std::make_unique<Relabelling>(*this, NetworkModel::explorer(speed));
  }

  void for_each_step(engine::StateView state, const std::function<void(const engine::Step&)>& visit) const override {
    NetworkModel::for_each_step(state, [&](engine::Step step) {
      if (!step.fault) step.label = label_of(step.label, state);
      visit(step);
    });
  }

  [[nodiscard]] engine::StepDescription describe_step(const engine::Step& step,
                                                      engine::StateView source) const override {
    if (step.fault) return NetworkModel::describe_step(step, source);
    return narrator().describe(*happenings_.all[static_cast<std::size_t>(step.label)]);
  }

 private:
  class Relabelling final : public engine::Explorer {
   public:
    Relabelling(const SteppedModel& model, std::unique_ptr<Explorer> inner) : model_(model), inner_(std::move(inner)) {}

    void expand(engine::StateView states, engine::Successors& out) override {
      inner_->expand(states, out);
      const std::size_t words = model_.state_words();
      for (std::size_t source = 0; source < out.sources(); ++source) {
        for (std::size_t step = out.begin_of(source); step < out.end_of(source); ++step)
          out.labels()[step] = model_.label_of(out.label(step), states.subspan(source * words, words));
      }
    }
    void evaluate(engine::PredicateId predicate, engine::StateView states, std::span<engine::Truth> out) override {
      inner_->evaluate(predicate, states, out);
    }
    [[nodiscard]] std::span<const std::uint8_t> marks() const override { return {}; }

   private:
    const SteppedModel& model_;
    std::unique_ptr<Explorer> inner_;
  };

  [[nodiscard]] engine::Label label_of(engine::Label number, engine::StateView source) const {
    const Network::Rule& rule = network().rules[static_cast<std::size_t>(number)];
    const std::scoped_lock lock(happenings_.mutex);
    key_.assign(1, static_cast<std::uint32_t>(number));
    for (const Network::Part part : rule.parts)
      key_.push_back(network().components[part.component].read(source.data()));
    const std::uint32_t seen = keys_.add(key_);
    if (seen < labels_.size()) return labels_[seen];
    const auto [entry, is_new] =
        happenings_.numbers.try_emplace(narrator().happening(network(), rule, source), happenings_.all.size());
    if (is_new) happenings_.all.push_back(&entry->first);
    return labels_.emplace_back(engine::Label{entry->second});
  }

  Happenings& happenings_;
  // For each rule and the states of its parts that have been met.
  mutable engine::ListTable<std::uint32_t> keys_;
  mutable std::vector<engine::Label> labels_;
  mutable std::vector<std::uint32_t> key_;
};

std::optional<DefinitionId> process_to_step(const Program& program) {
  if (!program.queries.empty()) return program.queries[0];
  const auto main = std::ranges::find_if(program.definitions, [](const Definition& defined) {
    return defined.name == "MAIN" && defined.is_process && defined.form == Definition::Form::value && !defined.is_local;
  });
  if (main != program.definitions.end()) return main - program.definitions.begin();
  return program.claims.empty() ? std::nullopt : std::optional(program.claims[0].process);
}

Network network_to_step(Loaded& loaded, const engine::Request& request) {
  const Program& program = loaded.program;
  Network network;
  loaded.compiler->keep_states();
  on_large_stack([&] {
    if (request.process.empty() && request.only_evaluates) {
      network = loaded.compiler->network(loaded.compiler->evaluator.term(Term::stop), {});
      network.components[0].name = " ";  // so that no expression is taken for it
      return;
    }
    const auto chosen = process_to_step(program);
    if (!chosen) {
      throw InputError({request.paths.front()}, "the script has no MAIN and no assertion to take a process from",
                       "name one with --process");
    }
    const Definition& defined = program.definitions[*chosen];
    if (!defined.is_process) program.sources.fail(defined.span, "this is not a process");
    try {
      network = loaded.compiler->network(loaded.value_of(*chosen), defined.span);
    } catch (const engine::Unanswerable& limit) {
      throw InputError(limit.place, limit.reason);
    }
  });
  return network;
}

void grow(Loaded& loaded, engine::FaultId outgrowth) {
  try {
    on_large_stack([&] { loaded.compiler->enlarge(outgrowth); });
  } catch (const engine::Unanswerable& limit) {
    throw InputError(limit.place, limit.reason);
  }
}

class SteppedModels final : public engine::ModelSource {
 public:
  SteppedModels(std::shared_ptr<Loaded> loaded, engine::Request request)
      : loaded_(std::move(loaded)), request_(std::move(request)) {}

  std::shared_ptr<const engine::Model> model_for(const engine::Demands& /*demands*/) override {
    return std::make_shared<const SteppedModel>(network_to_step(*loaded_, request_), loaded_->compiler->narrator,
                                                happenings_);
  }

  void enlarge(const engine::Outgrown& outgrown) override {
    grow(*loaded_, outgrown.steps.front().fault.value_or(engine::FaultId{}));
  }

 private:
  std::shared_ptr<Loaded> loaded_;
  engine::Request request_;
  Happenings happenings_;
};

class ScriptOriginal final : public engine::Original {
 public:
  ScriptOriginal(std::shared_ptr<Loaded> loaded, engine::Request request, const Budget& budget)
      : loaded_(std::move(loaded)), request_(std::move(request)), budget_(budget) {}

  [[nodiscard]] engine::Listing listing() const override {
    engine::Listing listing;
    for (const Source& source : loaded_->program.sources.all()) {
      if (source.is_file || source.name == conflict_library_name) listing.files.push_back({source.name, source.text});
    }
    return listing;
  }

  // After a check, those that its counterexamples have; otherwise all of the process that is stepped through.
  [[nodiscard]] std::vector<engine::Diagram> diagrams() const override {
    if (!loaded_->has_checked && process_to_step(loaded_->program) && loaded_->compiler->narrator.diagrams().empty()) {
      while (!draw_if_whole(network_to_step(*loaded_, request_))) {
      }
    }
    return loaded_->compiler->narrator.diagrams();
  }

  [[nodiscard]] std::string evaluate(const std::string& expression, const engine::Model& /*model*/,
                                     engine::StateView /*state*/) const override {
    std::string text;
    try {
      Loaded again(request_, {&expression, 1}, budget_);
      Evaluator& evaluator = again.compiler->evaluator;
      on_large_stack([&] {
        const Value value = again.value_of(again.program.queries[0]);
        text = evaluator.show(value.is(own::process) ? evaluator.unfold(value) : evaluator.canonical(value),
                              256 * mebibyte);
      });
    } catch (const InputError& error) {
      if (error.faults().front().place.file != command_line_source) throw;
      engine::fail_in_expression(expression, error);
    }
    return text;
  }

 private:
  [[nodiscard]] bool draw_if_whole(const Network& network) const {
    constexpr std::size_t most_arrows = 200'000;
    for (const Network::Component& component : network.components) {
      if (component.table->arc_count() > most_arrows) {
        loaded_->program.sources.fail(component.span, "the process " + component.name + " has more than " +
                                                          with_commas(most_arrows) +
                                                          " transitions of its own to cover");
      }
      for (const auto& fault : component.table->faults()) {
        if (!fault || !is_outgrowth(*fault)) continue;
        grow(*loaded_, *fault);
        return false;
      }
    }
    for (const Network::Component& component : network.components) {
      if (!component.name.empty()) loaded_->compiler->narrator.draw(component);
    }
    return true;
  }

  std::shared_ptr<Loaded> loaded_;
  engine::Request request_;
  const Budget& budget_;
};

}  // namespace

std::unique_ptr<engine::ModelSource> models_of(const std::shared_ptr<Loaded>& loaded, const engine::Request& request) {
  return std::make_unique<SteppedModels>(loaded, request);
}

std::shared_ptr<const engine::Original> original_of(const std::shared_ptr<Loaded>& loaded,
                                                    const engine::Request& request, const Budget& budget) {
  return std::make_shared<const ScriptOriginal>(loaded, request, budget);
}

}  // namespace hanrei::csp
