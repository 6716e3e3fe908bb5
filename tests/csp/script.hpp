#pragma once

#include "harness/command.hpp"

namespace hanrei::testing {

inline Answer on_script(const std::string& command, std::string_view script, Arguments options = {}) {
  const Scratch folder;
  options.insert(options.begin(), {command, folder.write("script.csp", script)});
  return ask(options);
}

// A letter for each assertion: h for holds, v for violated, e for error, i for inconclusive.
inline std::string verdicts_of(std::string_view script, const Arguments& options = {}) {
  const Answer answer = on_script("check", script, options);
  std::string letters;
  for (const std::string& verdict : answer.each("/checks", "verdict")) letters += verdict[0];
  return letters.empty() ? answer.summary() : letters;
}

// "3: the message" for the first error.
inline std::string error_of(const Answer& answer) {
  EXPECT_EQ(answer["/verdict"], "error");
  return answer["/diagnostics/0/line"] + ": " + answer["/diagnostics/0/message"];
}

}  // namespace hanrei::testing
