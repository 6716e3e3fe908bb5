#pragma once

#include <regex>

#include "harness/command.hpp"

namespace hanrei::testing {

struct SpinAnswer {
  bool holds;
  bool found_error;
  long states;
};

// Runs a line that ends in SPIN's verifier. "errors: 0" means nothing if the search was cut short.
inline SpinAnswer run_verifier(const Scratch& folder, const std::string& line) {
  const Output output = shell(folder, line + " -n -w18 -m1000000");
  std::smatch errors;
  std::smatch states;
  if (!std::regex_search(output.out, errors, std::regex(R"(errors: (\d+))")) ||
      !std::regex_search(output.out, states, std::regex(R"((\d+) states, stored)"))) {
    throw std::runtime_error(output.out);
  }
  const bool found_error = errors[1] != "0";
  return {!found_error && output.out.find("too small") == std::string::npos, found_error, std::stol(states[1])};
}

}  // namespace hanrei::testing
