#include "harness/command.hpp"

#include <sys/wait.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "cli/commands.hpp"

namespace hanrei::testing {
namespace {

using Json = nlohmann::json;

std::string text_of(const Json& value) { return value.is_string() ? value.get<std::string>() : value.dump(); }

std::string located(const Json& diagnostic) {
  const std::string line = diagnostic.contains("line") ? "line " + diagnostic["line"].dump() : "";
  return diagnostic.value("cell", line) + ": " + text_of(diagnostic["message"]);
}

Answer on_file(const std::string& command, const std::string& name, std::string_view text, Arguments options) {
  const Scratch folder;
  options.insert(options.begin(), {command, folder.write(name, text)});
  return ask(options);
}

}  // namespace

Output run(const Arguments& arguments, bool on_terminal, const std::string& input) {
  std::istringstream in(input);
  std::ostringstream out;
  std::ostringstream errors;
  const int status = cli::run(arguments, {in, out, errors, false, on_terminal, on_terminal}, nullptr);
  return {status, out.str(), errors.str()};
}

Output shell(const Scratch& folder, const std::string& line) {
  const std::string command = "cd '" + folder.path() + "' && (" + line + ") >shell.out 2>&1";
  const int status = std::system(command.c_str());  // NOLINT(concurrency-mt-unsafe)
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, folder.read("shell.out"), {}};
}

Answer::Answer(const Output& output) : json_(std::make_shared<Json>(Json::parse(output.out))) {
  const Strings verdicts{"holds", "violated", "error", "inconclusive"};
  EXPECT_EQ((*this)["/verdict"], verdicts.at(output.status));
  EXPECT_THAT(findings("internal"), IsEmpty());
}

std::string Answer::operator[](const std::string& pointer) const {
  const Json::json_pointer part(pointer);
  return json_->contains(part) ? text_of(json_->at(part)) : "";
}

Strings Answer::each(const std::string& pointer, const std::string& member) const {
  Strings members;
  for (const Json& element : json_->value(Json::json_pointer(pointer), Json::array())) {
    members.push_back(element.contains(member) ? text_of(element[member]) : "");
  }
  return members;
}

std::string Answer::summary() const {
  std::string text = (*this)["/verdict"];
  if (text == "holds" && json_->contains("states")) text += " " + (*this)["/states"];
  for (const std::string& kind : each("/checks", "kind")) text += kind.empty() ? "" : " " + kind;
  for (const Json& diagnostic : json_->at("diagnostics")) {
    if (diagnostic["severity"] == "error") text += " " + located(diagnostic);
  }
  return text;
}

Strings Answer::findings(const std::string& code) const {
  Strings found;
  for (const Json& diagnostic : json_->at("diagnostics")) {
    if (diagnostic.value("code", "") == code) found.push_back(located(diagnostic));
  }
  return found;
}

Strings Answer::trace(int check) const {
  Strings steps;
  for (const Json& step : json_->at("checks").at(check).at("trace"))
    steps.push_back(text_of(step["machine"]) + "." + text_of(step["event"]));
  return steps;
}

Answer ask(Arguments arguments) {
  arguments.emplace_back("--json");
  return Answer(run(arguments));
}

Answer check(std::string_view markdown, const Arguments& options) {
  return on_file("check", "design.md", markdown, options);
}
Answer check_promela(std::string_view model, const Arguments& options) {
  return on_file("check", "model.pml", model, options);
}
Answer lint(std::string_view markdown) { return on_file("lint", "design.md", markdown, {}); }

std::string table(const std::string& name, const Strings& rows) {
  std::string text = "## " + name + "\n\n";
  for (const std::string& row : rows) {
    text += "| " + row + " |\n";
    if (&row == &rows.front()) text += repeated("| --- ", std::ranges::count(row, '|') + 1) + "|\n";
  }
  return text + "\n";
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string result;
  for (std::size_t i = 0; i < times; ++i) result += text;
  return result;
}

}  // namespace hanrei::testing
