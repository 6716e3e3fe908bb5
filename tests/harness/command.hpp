#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "harness/scratch.hpp"

namespace hanrei::testing {

using Arguments = std::vector<std::string>;
using Strings = std::vector<std::string>;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

struct Output {
  int status = 0;
  std::string out;
  std::string errors;
};

// The program, run inside the test's own process.
Output run(const Arguments& arguments, bool on_terminal = false, const std::string& input = {});
// A line for the shell, run in that folder; both streams come back in `out`.
Output shell(const Scratch& folder, const std::string& line);

// The JSON of one run. A part is named by a JSON pointer, such as "/checks/0/kind".
class Answer {
 public:
  explicit Answer(const Output& output);

  // Strings come bare and anything else as JSON. An absent part is empty.
  [[nodiscard]] std::string operator[](const std::string& pointer) const;
  // One member of each element of an array.
  [[nodiscard]] Strings each(const std::string& pointer, const std::string& member) const;

  // "holds 18", "violated deadlock", "inconclusive" or "error Heater!C4: ..."
  [[nodiscard]] std::string summary() const;
  // "Heater!C4: ..." for each diagnostic with this code.
  [[nodiscard]] Strings findings(const std::string& code) const;
  // "Heater.start" for each step.
  [[nodiscard]] Strings trace(int check = 0) const;

 private:
  std::shared_ptr<const nlohmann::json> json_;
};

// Adds --json, and expects the exit status to match the verdict.
Answer ask(Arguments arguments);
Answer check(std::string_view markdown, const Arguments& options = {});
Answer check_promela(std::string_view model, const Arguments& options = {});
Answer lint(std::string_view markdown);

// A headed Markdown table, from rows such as "a | b".
std::string table(const std::string& name, const Strings& rows);
std::string repeated(std::string_view text, std::size_t times);

}  // namespace hanrei::testing
