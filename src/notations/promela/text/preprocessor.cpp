#include "notations/promela/text/preprocessor.hpp"

#include <fmt/format.h>

#include <map>
#include <ranges>
#include <set>

#include "notations/promela/text/condition.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::promela {
namespace {

namespace fs = std::filesystem;
using Kind = Token::Kind;
using Line = std::span<const Token>;

constexpr std::uint64_t most_bytes = 32 * mebibyte;
constexpr std::size_t deepest_include = 64;

class Preprocessor {
 public:
  Preprocessor(const engine::Request& request, Sources& sources, const Budget& budget, Diagnostics& diagnostics)
      : request_(request), sources_(sources), budget_(budget), diagnostics_(diagnostics), macros_(sources, budget) {}

  Preprocessed run() && {
    command_line_ = sources_.add_file({});
    for (const std::string& definition : request_.definitions) {
      const std::size_t equals = definition.find('=');
      const std::string text = equals == std::string::npos
                                   ? definition + " 1"
                                   : definition.substr(0, equals) + " " + definition.substr(equals + 1);
      const Tokens line = tokenize(sources_.keep(text), command_line_, sources_);
      if (line.empty() || line[0].kind != Kind::name)
        throw InputError({}, "-D cannot be " + quoted_text(definition), "write NAME or NAME=VALUE");
      macros_.define(line);
    }
    read(request_.paths.front());
    flush();
    for (const std::string& definition : request_.definitions) warn_if_unused(definition);
    output_.push_back({Kind::end, "", output_.empty() ? Position{command_line_ + 1, 1, 1} : output_.back().at});
    Preprocessed result{std::move(output_)};
    for (const std::string& condition : request_.conditions) {
      result.conditions.push_back(macros_.expand(tokenize(sources_.keep(condition), command_line_, sources_)));
      result.conditions.back().push_back({Kind::end, "", {command_line_}});
    }
    return result;
  }

 private:
  struct Conditional {
    Token start;
    bool is_taking;
    bool is_settled;  // no later branch can be taken
    bool has_else = false;
  };

  void warn_if_unused(const std::string& definition) {
    const std::string name(trim(std::string_view(definition).substr(0, definition.find_first_of("=("))));
    const auto names_it = [&](const auto& file) { return std::ranges::count(file.second, name, &Token::text) > 0; };
    const auto has_it = [&](const std::string& text) { return &text != &definition && contains(text, name); };
    if (std::ranges::none_of(files_, names_it) && std::ranges::none_of(request_.definitions, has_it))
      diagnostics_.push_back(
          {Severity::warning, {}, "-D sets " + quoted_text(name) + ", which the model never names", "preprocessor"});
  }

  void read(const fs::path& file) {
    const auto [entry, is_new] = files_.try_emplace(file.lexically_normal());
    if (is_new) {
      const std::string_view text = sources_.keep(decode(read_file(file, most_bytes), request_.encoding));
      entry->second = tokenize(text, sources_.add_file({entry->first.string(), text}), sources_);
    }
    const Line tokens = entry->second;
    read_ += tokens.size() + 1;
    if (read_ > most_tokens)
      throw InputError({file}, fmt::format("the model is past the limit of {} tokens", with_commas(most_tokens)));
    budget_.check();
    open_files_.push_back(entry->first);
    std::vector<Conditional> conditionals;
    for (auto start = tokens.begin(); start != tokens.end();) {
      const auto end = std::find_if(start + 1, tokens.end(), std::mem_fn(&Token::starts_line));
      const bool is_taking = conditionals.empty() || conditionals.back().is_taking;
      if (!start->is("#")) {
        if (is_taking) pending_.insert(pending_.end(), start, end);
      } else if (start + 1 != end && !follow_conditional({start + 1, end}, conditionals) && is_taking) {
        obey({start + 1, end});
      }
      start = end;
    }
    if (!conditionals.empty()) sources_.fail(conditionals.back().start, "this #if is not closed", "add #endif");
    open_files_.pop_back();
  }

  // Text is expanded only when a definition is about to change, so the arguments of a macro may have conditionals.
  void flush() {
    const Tokens expanded = macros_.expand(pending_);
    output_.insert(output_.end(), expanded.begin(), expanded.end());
    pending_.clear();
  }

  [[nodiscard]] std::string_view name_after(Line line) const {
    if (line.size() < 2 || line[1].kind != Kind::name)
      sources_.fail(line[0], fmt::format("#{} needs the name of a macro", line[0].text));
    return line[1].text;
  }

  bool holds(Line line) {
    if (line[0].is("if") || line[0].is("elif")) return condition_holds(line, macros_, sources_);
    return line[0].is("else") || macros_.find(name_after(line)).has_value() == line[0].is("ifdef");
  }

  // False if it is another kind of directive.
  bool follow_conditional(Line line, std::vector<Conditional>& open) {
    const Token& directive = line[0];
    if (is_one_of(directive.text, {"if", "ifdef", "ifndef"})) {
      open.push_back({directive, false, !open.empty() && !open.back().is_taking});
    } else if (!is_one_of(directive.text, {"elif", "else", "endif"})) {
      return false;
    } else if (open.empty() || (open.back().has_else && !directive.is("endif"))) {
      sources_.fail(directive, fmt::format("this #{} has no #if", directive.text));
    }
    if (directive.is("endif")) {
      open.pop_back();
      return true;
    }
    Conditional& conditional = open.back();
    conditional.is_taking = !conditional.is_settled && holds(line);
    conditional.is_settled |= conditional.is_taking;
    conditional.has_else = directive.is("else");
    return true;
  }

  void obey(Line line) {
    const Token& directive = line[0];
    if (directive.is("define") || directive.is("undef")) {
      flush();
      const std::string_view name = name_after(line);
      if (macros_.find(name).value_or(directive.at).file == command_line_)
        warn(directive, fmt::format("this overrides -D {0}; to allow -D, put it within #ifndef {0}", name));
      macros_.undefine(name);
      if (directive.is("define")) macros_.define(line.subspan(1));
    } else if (directive.is("include")) {
      include(line);
    } else if (directive.is("error")) {
      sources_.fail(directive, "#" + printable(spelling_of(line)));
    } else if (directive.is("warning")) {
      warn(directive, spelling_of(line.subspan(1)));
    } else if (directive.is("pragma")) {
      if (line.back().is("once")) read_once_.insert(open_files_.back());
    } else if (!directive.is("line") && directive.kind != Kind::number) {
      sources_.fail(directive, "unknown directive " + quoted_text("#" + std::string(directive.text)));
    }
  }

  void include(Line line) {
    const bool is_literal = line.size() > 1 && line[1].kind != Kind::name;
    const std::string name = is_literal ? spelling_of(line.subspan(1)) : spelling_of(macros_.expand(line.subspan(1)));
    if (name.size() < 3 || !contains("\"\" <>", std::string{name.front(), name.back()}))
      sources_.fail(line[0], "#include needs the name of a file", "write #include \"file.pml\"");
    const fs::path relative = replace_all(name.substr(1, name.size() - 2), "\\", "/");
    for (const fs::path& folder : {open_files_.back().parent_path(), open_files_.front().parent_path()}) {
      const fs::path file = (folder / relative).lexically_normal();
      if (std::error_code ignored; !fs::is_regular_file(file, ignored)) continue;
      if (open_files_.size() == deepest_include) fail_on_cycle(line[1], file);
      if (!read_once_.contains(file)) read(file);
      return;
    }
    sources_.fail(line[1], "there is no file " + quoted_text(relative.string()),
                  "it is looked for beside this file, and beside the model");
  }

  [[noreturn]] void fail_on_cycle(const Token& name, const fs::path& file) const {
    const auto last = std::ranges::find(open_files_ | std::views::reverse, file);
    if (last == open_files_.rend())
      sources_.fail(name, fmt::format("includes are nested past the limit of {}", deepest_include));
    std::string chain;
    for (const fs::path& open : std::span(last.base() - 1, open_files_.end()))
      chain += open.filename().string() + " -> ";
    sources_.fail(name, "the files include each other without end: " + chain + file.filename().string(),
                  "remove one #include, or guard the file with #ifndef");
  }

  void warn(const Token& token, std::string message) {
    diagnostics_.push_back({Severity::warning, sources_.place_of(token.at), std::move(message), "preprocessor"});
  }

  const engine::Request& request_;
  Sources& sources_;
  const Budget& budget_;
  Diagnostics& diagnostics_;
  Macros macros_;
  std::uint32_t command_line_ = 0;
  std::map<fs::path, Tokens> files_;
  std::vector<fs::path> open_files_;
  std::set<fs::path> read_once_;
  std::size_t read_ = 0;
  Tokens pending_;
  Tokens output_;
};

}  // namespace

Preprocessed preprocess(const engine::Request& request, Sources& sources, const Budget& budget,
                        Diagnostics& diagnostics) {
  return Preprocessor(request, sources, budget, diagnostics).run();
}

}  // namespace hanrei::promela
