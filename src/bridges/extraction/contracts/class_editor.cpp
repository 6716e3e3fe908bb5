#include "bridges/extraction/contracts/class_editor.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace hanrei::contracts {
namespace {

std::string on_lines(std::span<const std::string> statements, const std::string& indent) {
  std::string lines;
  for (const std::string& statement : statements) lines += (statement.empty() ? "" : indent) + statement + '\n';
  return lines;
}

std::string in_line(std::span<const std::string> statements) {
  return single_line(fmt::format("{}", fmt::join(statements, " ")));
}

std::string simple_name_of(const Class& type) { return type.name.substr(type.name.find_last_of("/$") + 1); }
std::string class_literal(const Class& type) { return simple_name_of(type) + ".class"; }

std::string name_not_in(std::string_view text, const std::string& wanted, int number = 1) {
  const auto numbered = [&] { return number == 1 ? wanted : wanted + std::to_string(number); };
  while (contains(text, numbered())) ++number;
  return numbered();
}

}  // namespace

ClassEditor::ClassEditor(std::string_view text, SourceClass outline, ClassTraits traits, std::vector<Edit>& edits)
    : text_(text), outline_(std::move(outline)), traits_(traits), edits_(edits) {
  const std::string outer = indent_at(outline_.begin);
  const std::string inner = outline_.methods.empty() ? "" : indent_at(outline_.methods.front().begin);
  if (inner.size() > outer.size()) step_ = inner.substr(outer.size());
  member_indent_ = outer + step_;
}

std::vector<const Method*> ClassEditor::add_checks(const Class& type, Checkpoints points,
                                                   std::span<const std::string> invariants) {
  const std::string_view body = text_.substr(outline_.open, outline_.close - outline_.open);
  const std::string name = name_not_in(body, "checkInvariants");
  const std::string counter = name_not_in(body, "nestedCalls");
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  for (const auto& [written, component] : outline_.components) {
    parameters.push_back(fmt::format("{} {}", written, component));
    arguments.push_back("this." + component);
  }
  if (outline_.is_record) {
    add_record_checks(type, name);
    // A record can have no counter.
    std::erase_if(points.checked,
                  [&](const Method* method) { return method->is_constructor() || !points.nesting.empty(); });
    points.nesting.clear();
  }
  std::vector<std::string> statements;
  if (!points.nesting.empty()) {
    add_to_fields(std::array{"private transient int " + counter + ";"});
    add_early_return(counter + " > 0", "an update is under way", statements);
  }
  if (traits_.has_subclasses)
    add_early_return("getClass() != " + class_literal(type), "a subclass may keep other invariants", statements);
  if (traits_.shuns_assert)
    add_early_return("!" + class_literal(type) + ".desiredAssertionStatus()",
                     "as with assert, which would change the serialVersionUID", statements);
  std::vector<const Method*> sourceless;
  for (const Method& method : type.methods) {
    const bool nests = points.nesting.contains(&method);
    if (!nests && !points.checked.contains(&method)) continue;
    std::vector<std::string> closing;
    if (nests) closing.push_back(counter + "--;");
    if (points.checked.contains(&method)) closing.push_back(fmt::format("{}({});", name, fmt::join(arguments, ", ")));
    if (const SourceMethod* source = source_of(method)) {
      surround(*source, method, nests ? counter + "++;" : "", closing);
    } else {
      sourceless.push_back(&method);
    }
  }
  for (const std::string& invariant : invariants)
    statements.push_back(traits_.shuns_assert ? "if (!(" + invariant + ")) throw new AssertionError();"
                                              : "assert " + invariant + ";");
  add_method(fmt::format("private {}void {}({})", outline_.is_record && !outline_.is_generic ? "static " : "", name,
                         fmt::join(parameters, ", ")),
             statements);
  return sourceless;
}

void ClassEditor::add_early_return(const std::string& condition, std::string_view reason,
                                   std::vector<std::string>& statements) const {
  statements.insert(statements.end(), {"if (" + condition + ") {", fmt::format("{}return; // {}", step_, reason), "}"});
}

// All constructors lead to the canonical one. While that is compact, the fields are not yet set.
void ClassEditor::add_record_checks(const Class& type, const std::string& name) {
  const auto canonical = std::ranges::find_if(outline_.methods, [](const SourceMethod& method) {
    return method.result.empty() && method.start == method.open + 1;
  });
  const bool is_compact = canonical == outline_.methods.end() || canonical->is_compact;
  std::vector<std::string> arguments;
  arguments.reserve(outline_.components.size());
  for (const auto& [written, component] : outline_.components)
    arguments.push_back((is_compact ? "" : "this.") + component);
  const std::array call{fmt::format("{}({});", name, fmt::join(arguments, ", "))};
  if (canonical != outline_.methods.end()) {
    put_last(*canonical, call);
  } else {
    add_method("public " + simple_name_of(type), call);
  }
}

void ClassEditor::add_jml(const Class& type, std::span<const std::string> invariants) {
  // Unless it is told otherwise, JML forbids null, and wants the invariants to hold around private methods too.
  edits_.push_back({outline_.begin, "/*@ nullable_by_default @*/" +
                                        (starts_line(outline_.begin) ? "\n" + indent_at(outline_.begin) : " ")});
  for (const SourceMethod& method : outline_.methods) {
    if (method.is_private && !method.is_static) edits_.push_back({method.begin, "/*@ helper @*/ "});
  }
  std::vector<std::string> lines{""};
  for (const std::string& invariant : invariants) {
    lines.push_back(traits_.has_subclasses ? fmt::format("//@ private invariant getClass() == {} ==> ({});",
                                                         class_literal(type), invariant)
                                           : "//@ private invariant " + invariant + ";");
  }
  add_to_fields(lines);
}

void ClassEditor::add_method(const std::string& head, std::span<const std::string> statements) {
  const std::string method =
      fmt::format("\n{0}{1} {{\n{2}{0}}}\n", member_indent_, head, on_lines(statements, member_indent_ + step_));
  edits_.push_back(starts_line(outline_.close) ? Edit{line_start(outline_.close), method}
                                               : Edit{outline_.close, method});
}

void ClassEditor::add_to_fields(std::span<const std::string> lines) {
  const std::size_t end = outline_.fields_end.value_or(outline_.open + 1);
  const auto next = next_line_after(end);
  edits_.push_back({next.value_or(end), (next ? "" : "\n") + on_lines(lines, member_indent_)});
}

// The closing statements run on each way out. A constructor that throws leaves no object to check.
void ClassEditor::surround(const SourceMethod& source, const Method& method, const std::string& opening,
                           const std::vector<std::string>& closing) {
  const std::optional<bool> is_end_reached = reaches_its_end(source, method);
  if (!method.is_constructor() &&
      (!opening.empty() || !is_end_reached || (source.has_try && !source.returns.empty()))) {
    guard(source, opening, closing);
    return;
  }
  if (!opening.empty()) put_first(source, std::array{opening});
  for (const ReturnStatement& statement : source.returns) close_return(source, statement, closing);
  if (is_end_reached.value_or(true)) put_last(source, closing);
}

void ClassEditor::guard(const SourceMethod& source, const std::string& opening,
                        const std::vector<std::string>& closing) {
  std::vector<std::string> before{"try {"};
  if (!opening.empty()) before.insert(before.begin(), opening);
  put_first(source, before);
  // Blank lines are left as they are. In a text block, the closing quotes move with the rest.
  const auto first = next_line_after(source.start);
  for (std::size_t line = first.value_or(source.close); starts_line(source.close) && line < line_start(source.close);
       line = text_.find('\n', line) + 1) {
    if (!trim(text_.substr(line, text_.find('\n', line) - line)).empty()) edits_.push_back({line, step_});
  }
  std::vector<std::string> after{"} finally {"};
  for (const std::string& statement : closing) after.push_back(step_ + statement);
  after.emplace_back("}");
  put_last(source, after);
}

void ClassEditor::close_return(const SourceMethod& source, const ReturnStatement& statement,
                               std::vector<std::string> closing) {
  const bool has_own_line = statement.is_in_block && starts_line(statement.begin);
  const std::string gap = has_own_line ? "\n" + indent_at(statement.begin) : " ";
  if (!statement.is_in_block) edits_.push_back({statement.begin, "{ "});
  if (statement.may_act) {
    // The cases of a switch share their scope.
    const auto earlier =
        std::count_if(source.returns.data(), &statement, [](const ReturnStatement& one) { return one.may_act; });
    std::string name = name_not_in(text_.substr(source.begin, source.close - source.begin), "result");
    if (earlier > 0) name += fmt::format("_{}", earlier + 1);
    edits_.push_back({statement.begin, fmt::format("{} {} =", source.result, name), std::string_view("return").size()});
    closing.push_back("return " + name + ";");
    edits_.push_back({statement.end, gap + fmt::format("{}", fmt::join(closing, gap))});
  } else {
    edits_.push_back({statement.begin, fmt::format("{}", fmt::join(closing, gap)) + gap});
  }
  if (!statement.is_in_block) edits_.push_back({statement.end, " }"});
}

void ClassEditor::put_first(const SourceMethod& source, std::span<const std::string> statements) {
  const auto next = next_line_after(source.start);
  edits_.push_back(next ? Edit{*next, on_lines(statements, indent_at(source.begin) + step_)}
                        : Edit{source.start, " " + in_line(statements)});
}

void ClassEditor::put_last(const SourceMethod& source, std::span<const std::string> statements) {
  const std::string gap = text_[source.close - 1] == ' ' ? "" : " ";
  edits_.push_back(starts_line(source.close)
                       ? Edit{line_start(source.close), on_lines(statements, indent_at(source.close) + step_)}
                       : Edit{source.close, gap + in_line(statements) + " "});
}

// By its lines, and where those do not tell, by the types of its parameters.
const SourceMethod* ClassEditor::source_of(const Method& method) const {
  const int line = method.place(method.instructions.size() - 1).line;
  std::vector<const SourceMethod*> found;
  for (const SourceMethod& source : outline_.methods) {
    const bool is_named = method.is_constructor() ? source.result.empty() : source.name == method.member.name;
    if (is_named && (line == 0 || (line >= line_at(source.begin) && line <= line_at(source.close))))
      found.push_back(&source);
  }
  const auto is_same_type = [](const std::string& written, std::string_view descriptor) {
    const std::string name = java::source_name(descriptor.substr(descriptor.find_first_not_of('[')));
    return written == name.substr(name.rfind('.') + 1);
  };
  if (found.size() > 1)
    std::erase_if(found, [&](const SourceMethod* source) {
      return !std::ranges::equal(source->parameters, method.parameters(), is_same_type);
    });
  return found.size() == 1 ? found.front() : nullptr;
}

// javac refuses a statement that cannot be reached. It gives the return at the end the line of the closing brace.
std::optional<bool> ClassEditor::reaches_its_end(const SourceMethod& source, const Method& method) const {
  if (method.result() != "V") return false;
  const bool ends_with_return = method.instructions.back().op == java::Op::vreturn;
  if (source.returns.empty() || !ends_with_return) return ends_with_return;
  const int line = method.place(method.instructions.size() - 1).line;
  if (line == 0 || line_at(source.returns.back().begin) == line_at(source.close)) return std::nullopt;
  return line == line_at(source.close);
}

int ClassEditor::line_at(std::size_t position) const {
  return static_cast<int>(std::ranges::count(text_.substr(0, position), '\n')) + 1;
}

std::size_t ClassEditor::line_start(std::size_t position) const { return text_.substr(0, position).rfind('\n') + 1; }

std::string ClassEditor::indent_at(std::size_t position) const {
  const std::string_view line = text_.substr(line_start(position));
  return std::string(line.substr(0, line.find_first_not_of(" \t")));
}

bool ClassEditor::starts_line(std::size_t position) const {
  return line_start(position) + indent_at(position).size() == position;
}

// If nothing but a comment follows on this one.
std::optional<std::size_t> ClassEditor::next_line_after(std::size_t position) const {
  const std::size_t end = text_.find('\n', position);
  const std::string_view rest = trim(text_.substr(position, end - position));
  if (end == std::string_view::npos || (!rest.empty() && !rest.starts_with("//"))) return std::nullopt;
  return end + 1;
}

}  // namespace hanrei::contracts
