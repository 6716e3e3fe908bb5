#pragma once

#include "harness/command.hpp"

namespace hanrei::testing {

// `check`, where the arguments may end with "--" and the program's own.
inline Answer check_java(const std::string& path, const Arguments& options = {}) {
  Arguments arguments{"check", "--json", path};
  arguments.insert(arguments.end(), options.begin(), options.end());
  return Answer(run(arguments));
}

// "holds", "violated race", "inconclusive" or "error line 3: ..."
inline std::string verdict_of(const Answer& answer) {
  return answer["/verdict"] == "holds" ? "holds" : answer.summary();
}

}  // namespace hanrei::testing
