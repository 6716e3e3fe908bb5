#pragma once

#include "engine/finding.hpp"
#include "engine/notation.hpp"
#include "methods/roomy_model.hpp"

namespace hanrei::methods {

// A run of the plain model that is made by hand, a step at a time.
class Walk {
 public:
  Walk(const engine::Problem& problem, const Budget& budget);

  [[nodiscard]] std::size_t length() const { return run_.steps.size(); }
  [[nodiscard]] std::size_t start_count() const { return plain().initial_states().size(); }
  [[nodiscard]] std::size_t choice_count() const { return choices_.size(); }
  // What one of the steps that can be taken would do. An atomic sequence has several parts.
  [[nodiscard]] std::vector<engine::TraceStep> preview(std::size_t choice) const;
  // "Heater.start"
  [[nodiscard]] std::string name_of(std::size_t choice) const;

  void start(std::size_t number);
  void take(std::size_t choice);
  void go_back(std::size_t steps);
  // The same seed gives the same steps. It stops early where something goes wrong.
  void wander(std::size_t steps, std::uint64_t seed);
  // Replaces the run by as much of the trace as can be taken, and says why if that is not all.
  std::optional<std::string> follow(const engine::Trace& trace);

  // From this step on.
  [[nodiscard]] engine::Trace trace(std::size_t first = 0) const;
  // How many steps of a trace the first `steps` are.
  [[nodiscard]] std::size_t parts_in(std::size_t steps) const;
  [[nodiscard]] std::vector<engine::NamedValue> values() const;
  // Also the name of a value, or of an array. Throws InputError.
  [[nodiscard]] std::string evaluate(const std::string& expression) const;
  // The checks that the end of the run violates.
  [[nodiscard]] std::vector<engine::Check> faults() const;

 private:
  [[nodiscard]] const engine::Model& plain() const { return model_.model().plain(); }
  [[nodiscard]] std::vector<std::pair<const engine::Goal*, engine::Cause::Form>> causes() const;
  void look_ahead();

  const engine::Problem& problem_;
  const Budget& budget_;
  RoomyModel model_;
  std::size_t start_ = 0;
  engine::Run run_;
  std::vector<engine::Step> choices_;
};

}  // namespace hanrei::methods
