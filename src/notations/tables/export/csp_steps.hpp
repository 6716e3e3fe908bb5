#pragma once

#include "notations/tables/conflicts/monitor.hpp"
#include "notations/tables/export/csp_terms.hpp"

namespace hanrei::tables {

// A monitor as a process of its own, which the design's steps tell what they do.
struct CspMonitor {
  const RoundMonitor* monitor;
  std::vector<std::string> channels;  // by reaction
};

// Writes the steps of a system as CSPm. A step is its event, then what it tells the monitors, then the next state.
class CspSteps {
 public:
  CspSteps(const System& system, CspTerms& terms, std::span<const CspMonitor> monitors, Diagnostics& diagnostics)
      : system_(system), design_(*system.design), terms_(terms), monitors_(monitors), diagnostics_(diagnostics) {}

  // The choice between the steps of a process in one of its states. Empty if there are none.
  std::string steps_in(std::size_t process, std::size_t leaf);
  // The choice between its entry actions at the start, which go on as `next`.
  std::string start_up(std::size_t process, const std::string& next);
  // The assignments in turn, and then the process with the new values.
  std::string after(std::span<const Assignment> assignments, CspScope scope, const std::string& process);
  void warn_if_wide(const Place& place);

 private:
  struct Context {
    std::size_t process = 0;
    std::string next = "DESIGN";
    std::string position = "0";  // in its queue
    InputSet known;
    bool is_start_up = false;
  };

  [[nodiscard]] CspScope scope_with(const InputSet& inputs) const;
  [[nodiscard]] std::string for_each_value(const InputSet& inputs, const std::string& body) const;
  std::string branch(const Option& option, const Context& context);
  std::string effect(const Option& option, const Context& context, CspScope scope);
  std::string tell(const Option& option, const Context& context, std::size_t position, const CspScope& scope);
  std::string act(const Action& action, CspScope& scope);
  std::string send(const Send& action, CspScope& scope);
  std::string assign(std::uint32_t variable, const Expr& index, const std::string& value, CspScope& scope);
  std::string unless_undefined(const Expr& value, const CspScope& scope);

  const System& system_;
  const Design& design_;
  CspTerms& terms_;
  std::span<const CspMonitor> monitors_;
  Diagnostics& diagnostics_;
  std::vector<std::string> temporaries_;
  std::size_t temporaries_used_ = 0;  // in this step
};

// One alternative a line, each line indented by so much.
std::string csp_choice(std::span<const std::string> alternatives, std::size_t indent);

}  // namespace hanrei::tables
