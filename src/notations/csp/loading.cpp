#include "notations/csp/loading.hpp"

#include "notations/csp/evaluation/large_stack.hpp"
#include "notations/csp/names/resolver.hpp"
#include "notations/csp/syntax/script.hpp"
#include "notations/csp/types/inference.hpp"
#include "support/unicode.hpp"

namespace hanrei::csp {
namespace {

// A definition from the command line replaces the script's.
void redefine(const std::string& definition, ScriptReader& reader, std::vector<Declaration>& script) {
  std::vector<Declaration> given = reader.text("-D", definition);
  if (given.size() != 1 || given[0].form != Declaration::Form::value || given[0].name.empty())
    throw InputError({}, "-D cannot be " + quoted_text(definition), "write NAME=VALUE");
  const auto old = std::ranges::find_if(script, [&](const Declaration& declared) {
    return declared.name == given[0].name &&
           (declared.form == Declaration::Form::value || declared.form == Declaration::Form::nametype);
  });
  if (old == script.end())
    throw InputError({}, "the script has no constant " + quoted_text(given[0].name) + " for -D to set");
  old->parts.back() = std::move(given[0].parts[1]);
}

std::vector<Declaration> read_all(const engine::Request& request, ScriptReader& reader) {
  std::vector<Declaration> script;
  for (const std::filesystem::path& path : request.paths)
    std::ranges::move(reader.file(path), std::back_inserter(script));
  for (const std::string& definition : request.definitions) redefine(definition, reader, script);
  return script;
}

// A condition is a set of events, or else an event or the start of some. Only its type tells which.
std::string as_set_of_events(engine::Request request, const std::string& condition, const Budget& budget) {
  request.conditions.clear();
  for (const std::string& text : {condition, "{| " + condition + " |}"}) {
    const std::string query = "inter(Events, " + text + ")";
    try {
      const Loaded trial(request, {&query, 1}, budget);
      return text;
    } catch (const InputError& error) {
      if (error.faults().front().place.file != command_line_source) throw;
    }
  }
  throw InputError({}, quoted_text(condition) + " is not an event of this script, a channel or a set of events",
                   "write one such as 'put.1', 'put' or '{| put, get |}'");
}

}  // namespace

Loaded::Loaded(const engine::Request& request, std::span<const std::string> queries, const Budget& budget) {
  std::vector<std::string> texts(queries.begin(), queries.end());
  for (const std::string& condition : request.conditions) texts.push_back(as_set_of_events(request, condition, budget));
  on_large_stack([&] {
    ScriptReader reader(program.sources, request.encoding, budget);
    const std::vector<Declaration> prelude = reader.prelude();
    const std::vector<Declaration> script = read_all(request, reader);
    std::vector<Expr> expressions;
    expressions.reserve(texts.size());
    for (const std::string& query : texts)
      expressions.push_back(reader.expression(std::string(command_line_source), query));
    Resolver(program, budget).resolve(prelude, script, expressions);
    Inference(program, budget).run();
  });
  conditions.assign(program.queries.begin() + std::ssize(queries), program.queries.end());
  program.queries.resize(queries.size());
  // Minimising would drop hidden events, which a condition may name.
  compiler = std::make_unique<Compiler>(program, request.reduce && conditions.empty(), budget);
}

Value Loaded::value_of(DefinitionId definition) {
  compiler->evaluator.stand_at(program.definitions[definition].span);
  return compiler->evaluator.value_of(definition);
}

std::vector<std::filesystem::path> files_of(const engine::Request& request) {
  Sources sources;
  on_large_stack([&] {
    const Budget budget;
    ScriptReader reader(sources, request.encoding, budget);
    reader.prelude();
    read_all(request, reader);
  });
  std::vector<std::filesystem::path> files;
  for (const Source& source : sources.all()) {
    if (source.is_file) files.emplace_back(source.name);
  }
  return files;
}

}  // namespace hanrei::csp
