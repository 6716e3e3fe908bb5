#pragma once

#include <filesystem>
#include <span>

#include "notations/csp/syntax/tree.hpp"
#include "support/budget.hpp"

namespace hanrei::csp {

// Reads texts into `sources`, and what they include. All of it throws InputError.
class ScriptReader {
 public:
  ScriptReader(Sources& sources, std::string encoding, const Budget& budget)
      : sources_(sources), encoding_(std::move(encoding)), budget_(budget) {}

  // This must come first.
  std::vector<Declaration> prelude();
  std::vector<Declaration> file(const std::filesystem::path& path);
  std::vector<Declaration> included(Span where, const std::string& name);
  // Text from the command line, under the name of its option.
  std::vector<Declaration> text(std::string name, std::string text);
  Expr expression(std::string name, std::string text);

 private:
  std::vector<Declaration> declarations_of(std::uint32_t source);

  Sources& sources_;
  std::string encoding_;
  const Budget& budget_;
  std::vector<std::filesystem::path> open_files_;
};

}  // namespace hanrei::csp
