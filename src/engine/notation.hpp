#pragma once

#include <filesystem>

#include "engine/conflict_site.hpp"
#include "engine/goal.hpp"
#include "engine/original.hpp"
#include "support/files.hpp"

namespace hanrei::engine {

// An option that only some notations have.
struct Setting {
  std::string name;   // "--main"
  std::string value;  // "CLASS"; empty for a flag; "a|b" if it is one of a few words
  std::string help;
  std::vector<std::string> commands;  // that take it; none means all that read a model
};

// What the user asked to be read, in terms that mean the same for every notation.
struct Request {
  std::vector<std::filesystem::path> paths;
  std::string encoding = "utf-8";
  std::vector<std::string> definitions;  // NAME=VALUE
  std::vector<std::string> properties;   // none means all
  std::vector<std::string> conditions;   // about one state, in the notation's own syntax
  std::string process;                   // to step through or to test, where a model has many
  bool only_evaluates = false;           // so no process is needed
  bool reduce = true;
  std::optional<std::string> expression;  // of -e
  std::vector<std::string> arguments;     // those after "--", for the program that is checked
  std::vector<NamedValue> settings;       // in the order given

  // The last value of a Setting. That of a flag is empty.
  [[nodiscard]] std::optional<std::string> setting(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> values_of(std::string_view name) const;
};

struct Problem {
  std::unique_ptr<ModelSource> models;
  std::vector<Goal> goals;
  std::shared_ptr<const Original> original;
  std::vector<PredicateId> conditions;            // those of the request
  std::function<ConflictSites()> conflict_sites;  // empty if the notation has no controllers
  std::vector<std::string> assumptions;           // such as the bounds that make the model finite
  std::function<void(Result&)> conclude;          // if set, it has the last word on what `check` found
};

// Where a program that is simply run writes, and where a notation's own prompt talks.
class Terminal {
 public:
  virtual ~Terminal() = default;

  virtual void print(std::string_view text) = 0;
  // Its diagnostics, faults, exhibits and value.
  virtual void show(const Result& result) = 0;
  // Nothing at the end of the input. Throws InputError under --json.
  virtual std::optional<std::string> ask(const std::string& prompt) = 0;
};

// A front end, as the commands see it. Bad input is thrown as InputError; warnings and notes go to `diagnostics`.
// The budget must outlive the problem that load() returns.
class Notation {
 public:
  virtual ~Notation() = default;

  [[nodiscard]] virtual std::string_view name() const = 0;
  // For a message: what it reads.
  [[nodiscard]] virtual std::string_view inputs() const = 0;
  [[nodiscard]] virtual bool claims(const std::filesystem::path& path) const = 0;
  // Every file that would be read, so that no output overwrites one.
  [[nodiscard]] virtual std::vector<std::filesystem::path> files(const Request& request) const = 0;
  [[nodiscard]] virtual std::vector<Setting> settings() const { return {}; }
  // Whether `check` and `replay` take -e, and whether a program takes arguments.
  [[nodiscard]] virtual bool checks_expressions() const { return false; }
  [[nodiscard]] virtual bool takes_arguments() const { return false; }

  virtual Problem load(const Request& request, const Budget& budget, Diagnostics& diagnostics) const = 0;
  virtual void lint(const Request& request, const Budget& budget, Diagnostics& diagnostics) const = 0;
  virtual std::string translate(const Request& request, std::string_view target, const Budget& budget,
                                Diagnostics& diagnostics) const = 0;
  // For a target that is a folder of files. Nothing if translate() is to be asked.
  virtual std::optional<std::vector<TextFile>> translate_to_folder(const Request& /*request*/,
                                                                   std::string_view /*target*/,
                                                                   const Budget& /*budget*/,
                                                                   Diagnostics& /*diagnostics*/) const {
    return std::nullopt;
  }
  // `run`, where the notation has its own way. Nothing if its Model is to be stepped through. A report is made from
  // what it leaves in `original`.
  virtual std::optional<Result> run(const Request& /*request*/, const Budget& /*budget*/, Terminal& /*terminal*/,
                                    std::shared_ptr<const Original>& /*original*/, Diagnostics& /*diagnostics*/) const {
    return std::nullopt;
  }
};

// An expression that stands in no file has no place, so an error in it quotes it.
[[noreturn]] void fail_in_expression(const std::string& expression, const InputError& error);

// The positions of the goals with these names, or of all if there are no names. Throws InputError for an unknown one.
std::vector<std::size_t> select_goals(std::span<const Goal> goals, std::span<const std::string> names);

}  // namespace hanrei::engine
