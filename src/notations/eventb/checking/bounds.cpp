#include "notations/eventb/checking/bounds.hpp"

#include <fmt/format.h>

#include "notations/eventb/evaluation/carriers.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::eventb::concrete {
namespace {

std::size_t set_size_in(std::string_view text, const std::string& subject) {
  const std::int64_t size = parse_integer(normalize(trim(text))).value_or(0);
  if (size < 1 || size > std::int64_t{most_elements})
    throw InputError({}, fmt::format("{} cannot be {}", subject, quoted_text(text)),
                     fmt::format("give a number of elements from 1 to {}", with_commas(most_elements)));
  return size;
}

Window window_in(const std::string& written) {
  constexpr Word widest = 1'000'000;
  const std::string text = replace_all(replace_all(normalize(written), "‥", ".."), "−", "-");
  if (const std::size_t dots = text.find(".."); dots != std::string::npos) {
    const auto least = parse_integer(trim(std::string_view(text).substr(0, dots)));
    const auto most = parse_integer(trim(std::string_view(text).substr(dots + 2)));
    if (least && most && *least <= *most && *least >= -widest && *most <= widest) return {*least, *most};
  }
  throw InputError({}, "--ints cannot be " + quoted_text(written),
                   "write a range within a million of 0, such as 0..10");
}

void add_definition(const Machine& machine, const std::string& definition, Bounds& bounds) {
  const std::size_t sign = definition.find('=');
  if (sign == std::string::npos)
    throw InputError({}, "-D " + quoted_text(definition) + " has no value", "write CONSTANT=VALUE or SET=SIZE");
  const std::string name(trim(std::string_view(definition).substr(0, sign)));
  const std::string value = definition.substr(sign + 1);
  if (std::ranges::count(machine.sets, name) > 0) {
    bounds.sizes[name] = set_size_in(value, "the size of " + name);
    return;
  }
  if (std::ranges::count(machine.constants, name, &Symbol::name) == 0) {
    std::vector<std::string> names = machine.sets;
    for (const Symbol& constant : machine.constants) names.push_back(constant.name);
    throw InputError({}, "there is no constant or carrier set called " + quoted_text(name), did_you_mean(name, names));
  }
  Scope scope = machine.scope();
  for (const Symbol& variable : machine.variables) scope.erase(variable.name);
  bounds.equations.push_back(read_formula(fmt::format("{} = ({})", name, value), scope));
}

}  // namespace

Bounds bounds_of(const Machine& machine, const engine::Request& request) {
  Bounds bounds;
  if (const auto size = request.setting("--set-size")) bounds.set_size = set_size_in(*size, "--set-size");
  if (const auto range = request.setting("--ints")) bounds.window = window_in(*range);
  for (const std::string& definition : request.definitions) add_definition(machine, definition, bounds);
  return bounds;
}

std::string describe(Window window) {
  return fmt::format("integers that nothing else limits are chosen in or next to {}..{} (--ints)", window.least,
                     window.most);
}

}  // namespace hanrei::eventb::concrete
