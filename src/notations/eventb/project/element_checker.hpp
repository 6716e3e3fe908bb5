#pragma once

#include <set>

#include "notations/eventb/project/machine.hpp"

namespace hanrei::eventb {

// What checking contexts, machines and events has in common. Faults are collected, each under its element's label.
class ElementChecker {
 public:
  ElementChecker(const Project& project, std::string component, Diagnostics& diagnostics)
      : project_(project), component_(std::move(component)), diagnostics_(diagnostics) {}

  [[nodiscard]] const std::string& component() const { return component_; }
  // Labels are named after it from now on, as in "event/grd1".
  void enter_event(const std::string& label) { prefix_ = label + "/"; }

  void fail(const Place& place, const std::string& fault, const std::string& way_out = {});
  void warn(const Place& place, const std::string& message, const std::string& code);
  [[nodiscard]] std::size_t faults() const { return faults_; }
  void throw_if_any() const { errors_.throw_if_any(); }

  // Enters a new name without a type.
  void declare(const Element& element, Scope& scope);
  void claim_label(const Element& element, std::set<std::string>& labels);
  // Names that are in the scope but may not be used, with the reason.
  using Forbidden = std::map<std::string, std::string, std::less<>>;
  void predicates(std::span<const Element> elements, Scope& scope, const Forbidden& forbidden,
                  std::vector<Labelled>& out);
  void variants(std::span<const Element> elements, Scope& scope, const Forbidden& forbidden,
                std::vector<Labelled>& out);
  // Runs `work`, which may throw FormulaError about the element's text.
  void attempt(const Element& element, const std::function<void()>& work);
  static void refuse(const Formula& formula, const Forbidden& forbidden);
  // `typer` is what should have given them types: "axiom".
  std::vector<Symbol> typed(std::span<const Element> names, const Scope& scope, std::string_view typer);

 private:
  const Project& project_;
  std::string component_;
  Diagnostics& diagnostics_;
  std::string prefix_;
  ErrorCollector errors_;
  std::size_t faults_ = 0;
};

// Adds the events to a machine that has all else.
void check_events(const Component& component, Machine& machine, ElementChecker& checker);

}  // namespace hanrei::eventb
