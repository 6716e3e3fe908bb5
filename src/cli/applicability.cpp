#include "cli/applicability.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cli/notations.hpp"
#include "support/text.hpp"

namespace hanrei::cli {
namespace {

// Each list is of words between spaces.
struct Scope {
  std::string_view name;
  std::string_view notations;
  std::string_view commands;  // under which the limit holds; none means all
};

// What is not listed applies to every notation.
constexpr auto command_scopes = std::to_array<Scope>({
    {"check", "tables promela csp java vdm eventb"},
    {"tests", "tables promela csp eventb"},
    {"conflicts", "tables"},
    {"conform", "conformance"},
    {"prove", "eventb"},
    {"mutate", "eventb"},
    {"strengthen", "java eventb"},
    {"extract", "java"},
});

constexpr auto option_scopes = std::to_array<Scope>({
    {"--compile", "tables promela"},
    {"--fair", "tables promela java eventb conformance"},
    {"--process", "csp"},
    {"-D", "tables promela csp vdm conformance", "lint"},
    {"-D", "tables promela csp vdm", "export"},
    {"-D", "eventb", "strengthen"},
    {"--slice", "eventb"},
    {"--root", "java"},
    {"--jml", "java"},
});

constexpr auto target_scopes = std::to_array<Scope>({
    {"promela", "tables"},
    {"csp", "tables"},
    {"dot", "tables promela csp java conformance"},
    {"hoa", "promela"},
    {"java", "vdm"},
    {"eventb", "eventb"},
});

bool has_word(std::string_view list, std::string_view word) { return std::ranges::count(split(list, ' '), word) > 0; }

bool is_within(std::span<const Scope> scopes, std::string_view name, std::string_view command,
               const engine::Notation& notation) {
  return std::ranges::none_of(scopes, [&](const Scope& scope) {
    return scope.name == name && (scope.commands.empty() || has_word(scope.commands, command)) &&
           !has_word(scope.notations, notation.name());
  });
}

bool option_applies(const std::string& name, std::string_view command, const engine::Notation& notation) {
  if (name == "--")
    return notation.takes_arguments() && is_one_of(command, {"check", "run", "replay", "conform"}) &&
           applies(command, notation);
  if (name == "-e" && command != "run" && !notation.checks_expressions()) return false;
  const auto declares = [&](const engine::Notation* one) {
    return std::ranges::count(one->settings(), name, &engine::Setting::name) > 0;
  };
  if (std::ranges::none_of(all_notations(), declares))
    return applies(command, notation) && is_within(option_scopes, name, command, notation);
  return std::ranges::any_of(notation.settings(), [&](const engine::Setting& setting) {
    return setting.name == name && applies(setting, command, notation);
  });
}

void require(const std::string& what, const engine::Notation& notation,
             const std::function<bool(const engine::Notation&)>& fits) {
  if (fits(notation)) return;
  std::vector<std::string> others;
  for (const engine::Notation* other : all_notations()) {
    if (fits(*other)) others.push_back(title_of(*other));
  }
  std::ranges::sort(others);
  refuse(what, title_of(notation), others);
}

// Where a command has several ways to work, some options are only for one.
void refuse_in_other_modes(const Options& options, const engine::Notation& notation) {
  const engine::Request& request = options.request;
  const auto only = [&](Words names, bool is_there, const std::string& here, const std::string& there) {
    for (const std::string& name : options.given) {
      if (!is_there && is_one_of(name, names)) refuse(name, here, {&there, 1});
    }
  };
  const bool is_vdm = notation.name() == "vdm";
  const bool is_via_java = request.setting("--via-java").has_value();
  only({"--avoid", "--through", "--hunt", "--checkpoint", "--no-reduction", "--first-choices"},
       !is_vdm || request.expression, "VDM without -e", "the runs of an expression");
  only({"--allow-races"}, !is_vdm || is_via_java, "VDM without --via-java", "Java, and what --via-java generates");
  only({"--first-choices"}, !is_via_java, "--via-java", "VDM that is checked as it is");
  only({"--property", "--no-reduction", "--keep-going", "--avoid", "--through", "--fair", "--trace", "--report",
        "--junit", "--main", "--callers", "--opaque", "--"},
       options.command != Command::suggest, "--suggest", "the comparison itself");
  const bool steps = !request.expression && !is_vdm && (notation.name() != "java" || request.setting("--step"));
  only({"--trace", "--allow-races"}, options.command != Command::prompt || steps, "a run that is not made step by step",
       "the prompt, and 'check'");
  const bool exports = options.command == Command::translate;
  const std::string target = "--to " + options.format;
  only({"--property"}, !exports || is_one_of(options.format, {"promela", "csp", "hoa"}), target,
       "promela, csp and hoa");
  only({"--no-reduction"}, !exports || options.format == "promela", target, "promela");
}

}  // namespace

void refuse(const std::string& what, const std::string& here, std::span<const std::string> elsewhere) {
  std::string others;
  for (const std::string& other : elsewhere)
    others += (others.empty() ? "" : &other == &elsewhere.back() ? " and " : ", ") + other;
  throw InputError({}, fmt::format("{} does not apply to {}", what, here),
                   others.empty() ? "leave it out" : "it is for " + others);
}

bool applies(std::string_view command, const engine::Notation& notation) {
  return is_within(command_scopes, command, command, notation);
}

bool applies(const engine::Setting& setting, std::string_view command, const engine::Notation& owner) {
  return applies(command, owner) && (setting.commands.empty() || std::ranges::count(setting.commands, command) > 0);
}

void refuse_what_does_not_apply(const Options& options, const engine::Notation& notation) {
  const std::string& command = options.command_name;
  require("'" + command + "'", notation, [&](const engine::Notation& one) { return applies(command, one); });
  if (options.command == Command::translate && !is_within(target_scopes, options.format, command, notation)) {
    std::vector<std::string> targets;
    for (const Scope& target : target_scopes) {
      if (has_word(target.notations, notation.name())) targets.emplace_back(target.name);
    }
    throw InputError({}, fmt::format("--to {} does not apply to {}", options.format, title_of(notation)),
                     fmt::format("use --to {}", fmt::join(targets, " or --to ")));
  }
  for (const std::string& name : options.given) {
    const bool depends_on_command = option_applies(name, "check", notation) || option_applies(name, "run", notation);
    require(depends_on_command ? fmt::format("{} with '{}'", name, command) : name, notation,
            [&](const engine::Notation& one) { return option_applies(name, command, one); });
  }
  refuse_in_other_modes(options, notation);
}

}  // namespace hanrei::cli
