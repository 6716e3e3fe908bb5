#pragma once

#include <filesystem>

#include "engine/conflict_site.hpp"
#include "engine/goal.hpp"
#include "engine/original.hpp"

namespace hanrei::engine {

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
};

struct Problem {
  std::unique_ptr<ModelSource> models;
  std::vector<Goal> goals;
  std::shared_ptr<const Original> original;
  std::vector<PredicateId> conditions;            // those of the request
  std::function<ConflictSites()> conflict_sites;  // empty if the notation has no controllers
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

  virtual Problem load(const Request& request, const Budget& budget, Diagnostics& diagnostics) const = 0;
  virtual void lint(const Request& request, const Budget& budget, Diagnostics& diagnostics) const = 0;
  virtual std::string translate(const Request& request, std::string_view target, const Budget& budget,
                                Diagnostics& diagnostics) const = 0;
};

// An expression that stands in no file has no place, so an error in it quotes it.
[[noreturn]] void fail_in_expression(const std::string& expression, const InputError& error);

// The positions of the goals with these names, or of all if there are no names. Throws InputError for an unknown one.
std::vector<std::size_t> select_goals(std::span<const Goal> goals, std::span<const std::string> names);

}  // namespace hanrei::engine
