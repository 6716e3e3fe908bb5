#pragma once

#include "engine/model.hpp"

namespace hanrei::engine {

// How far the controllers of a site have got. A round lasts from the first trigger until they are armed again.
struct Round {
  enum class Phase : std::uint8_t { none, open, ended };

  Phase phase = Phase::none;
  std::vector<std::string> notifications;  // by controller; empty for one that has not been triggered
  std::vector<bool> switched_off;          // by controller; true of the first from the start, as it need not be
  std::size_t heard = 0;                   // notifications that the component has taken
  std::string last_heard;
  bool is_disturbed = false;   // it is no conflict of one trigger each, on a clean start
  bool has_latecomer = false;  // one was triggered too late to compete

  friend auto operator<=>(const Round&, const Round&) = default;
};

// One thing that a round has done or left behind.
struct Consequence {
  std::string text;
  bool is_output = false;

  friend auto operator<=>(const Consequence&, const Consequence&) = default;
};

// A component that two or more controllers feed, after Kondo, "A study on verification methods for software in
// concurrent systems" (Nanzan University). The states of its model also tell the round, and what it has led to.
struct ConflictSite {
  struct Controller {
    std::string name;
    std::string inferred;  // its trigger, notify and off events
    Place place;
  };

  // States that agree in the bits of a mask agree in what the member of that name says of them.
  struct Watched {
    std::shared_ptr<const Model> model;
    State round_mask;
    State outcome_mask;
    std::function<Round(StateView)> round;
    std::function<std::vector<Consequence>(StateView)> outcome;
  };

  std::string component;
  Place place;
  std::vector<Controller> controllers;
  std::function<Watched()> watch;
};

using ConflictSites = std::vector<ConflictSite>;

}  // namespace hanrei::engine
