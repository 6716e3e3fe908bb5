#include "notations/promela/syntax/spec.hpp"

#include <fmt/format.h>

namespace hanrei::promela {

const Term* Term::find(Form wanted) const {
  if (form == wanted) return this;
  for (const Term& operand : operands) {
    if (const Term* found = operand.find(wanted)) return found;
  }
  return nullptr;
}

std::string Variable::name_of(std::uint32_t element) const {
  std::string name;
  std::uint32_t stride = length;
  for (const Segment& segment : path) {
    name += name.empty() ? "" : ".";
    name += segment.name;
    if (segment.length == 0) continue;
    stride /= segment.length;
    name += fmt::format("[{}]", element / stride % segment.length);
  }
  return name;
}

}  // namespace hanrei::promela
