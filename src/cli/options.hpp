#pragma once

#include <span>
#include <variant>

#include "engine/notation.hpp"
#include "engine/search.hpp"

namespace hanrei::cli {

enum class Command : std::uint8_t { check, lint, translate };

struct Options {
  Command command = Command::check;
  engine::Request request;
  engine::SearchOptions search;
  Limits limits;
  std::string notation;
  std::string target;
  std::string output;
  bool json = false;
  bool verbose = false;
};

// The text that --help or --version asks for.
struct Help {
  std::string text;
};

// Throws InputError for bad usage.
std::variant<Options, Help> parse_options(std::span<const std::string> arguments);

}  // namespace hanrei::cli
