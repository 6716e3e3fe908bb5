#include "notations/csp/syntax/script.hpp"

#include <algorithm>

#include "notations/csp/library/library.hpp"
#include "notations/csp/syntax/declaration_parser.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::csp {
namespace {

constexpr std::uint64_t largest_script = 64 * mebibyte;
constexpr std::size_t most_sources = 10'000;

}  // namespace

std::vector<Declaration> ScriptReader::declarations_of(std::uint32_t source) {
  return DeclarationParser(sources_, source, *this, budget_).whole_text();
}

std::vector<Declaration> ScriptReader::prelude() {
  return text("hanrei/prelude.csp", std::string(text_of(library_files(), "prelude.csp")));
}

std::vector<Declaration> ScriptReader::text(std::string name, std::string text) {
  return declarations_of(sources_.add(std::move(name), std::move(text), false));
}

Expr ScriptReader::expression(std::string name, std::string text) {
  return DeclarationParser(sources_, sources_.add(std::move(name), std::move(text), false), *this, budget_)
      .whole_expression();
}

std::vector<Declaration> ScriptReader::file(const std::filesystem::path& path) {
  const std::uint32_t source = sources_.add(path.string(), decode(read_file(path, largest_script), encoding_), true);
  open_files_.push_back(path);
  auto declarations = declarations_of(source);
  open_files_.pop_back();
  return declarations;
}

std::vector<Declaration> ScriptReader::included(Span where, const std::string& name) {
  const std::filesystem::path path =
      std::filesystem::path(sources_.all()[where.source].name).parent_path() / replace_all(name, "\\", "/");
  std::error_code error;
  if (sources_.all().size() > most_sources)
    sources_.fail(where, "more than " + with_commas(most_sources) + " files are included");
  if (!std::filesystem::is_regular_file(path, error)) {
    if (name == conflict_library_name) return text(name, std::string(text_of(library_files(), "conflict.csp")));
    sources_.fail(where, "there is no file " + quoted_text(name) + " to include",
                  "its name is taken from the folder of this file");
  }
  if (std::ranges::any_of(open_files_, [&](const auto& open) { return equivalent(open, path, error); }))
    sources_.fail(where, quoted_text(name) + " includes itself");
  return file(path);
}

}  // namespace hanrei::csp
