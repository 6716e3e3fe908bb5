#pragma once

#include "engine/notation.hpp"
#include "notations/vdm/machine/machine.hpp"

namespace hanrei::vdm::exec {

// A specification, its code, and a machine to run that.
struct Session {
  Session(const engine::Request& request, Mode mode, const Budget& budget, Diagnostics& diagnostics);

  // The trace with this name, or else the expression. Throws InputError.
  [[nodiscard]] const Definition& entry(const std::string& text) const;
  // It initialises whatever is static, and then runs the entry, if there is one.
  Routine& main(const Definition* entry) { return program.routine({Origin::Form::main, entry}); }
  // Of the fault that the machine has just thrown.
  engine::Violation violation(const Fault& fault);
  engine::Check failed_check(const std::string& name, const Fault& fault);

  std::unique_ptr<Specification> specification;
  Program program;
  Machine machine;
};

// For a report: the text, and nothing else.
std::shared_ptr<const engine::Original> text_of(const Spec& spec);

}  // namespace hanrei::vdm::exec
