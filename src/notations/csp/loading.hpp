#pragma once

#include "engine/notation.hpp"
#include "notations/csp/machines/compiler.hpp"

namespace hanrei::csp {

inline constexpr std::string_view command_line_source = "the command line";

// A script that has been read and checked, with all that has been worked out from it so far.
struct Loaded {
  // Each query is an expression, to be read in the script's scope. Throws InputError.
  Loaded(const engine::Request& request, std::span<const std::string> queries, const Budget& budget);

  // On the large stack, as all evaluation is.
  Value value_of(DefinitionId definition);

  Program program;
  std::unique_ptr<Compiler> compiler;
  std::vector<DefinitionId> conditions;  // the sets of events that those of the request stand for
  bool has_checked = false;              // an assertion has been compiled
};

std::vector<std::filesystem::path> files_of(const engine::Request& request);

}  // namespace hanrei::csp
