#pragma once

#include "harness/command.hpp"

namespace hanrei::testing {

// A command on one VDM text.
inline Answer ask_vdm(const std::string& command, std::string_view text, const Arguments& options) {
  const Scratch folder;
  Arguments arguments{command, folder.write("spec.vdm", text)};
  arguments.insert(arguments.end(), options.begin(), options.end());
  return ask(arguments);
}

// The value, or "precondition: ..." for a violation, or else the verdict and its reason.
inline std::string outcome_of(const Answer& answer) {
  if (answer["/verdict"] == "holds") return answer["/value"];
  if (answer["/verdict"] == "violated") return answer["/checks/0/kind"] + ": " + answer["/checks/0/message"];
  return answer["/verdict"] == "error" ? answer.summary() : "inconclusive: " + answer["/checks/0/reason"];
}

inline std::string evaluated(std::string_view text, const std::string& expression) {
  return outcome_of(ask_vdm("run", text, {"-e", expression}));
}

}  // namespace hanrei::testing
