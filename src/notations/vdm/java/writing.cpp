// Lines, blocks, locals and lambdas.
#include <fmt/format.h>

#include <algorithm>

#include "notations/vdm/java/generator.hpp"

namespace hanrei::vdm::javagen {

Code negated(const Code& condition) { return {"!" + condition.at(Binding::unary), {Form::boolean}, Binding::unary}; }

Code joined(const std::vector<Code>& conditions, Binding connective) {
  const bool is_and = connective == Binding::conjunction;
  std::vector<Code> needed = conditions;
  std::erase_if(needed, [&](const Code& condition) { return condition.text == (is_and ? "true" : "false"); });
  if (needed.size() == 1) return needed[0];
  if (needed.empty()) return {is_and ? "true" : "false", {Form::boolean}};
  std::string text;
  for (const Code& condition : needed)
    text += (text.empty() ? "" : (is_and ? " && " : " || ")) +
            condition.at(condition.binding == connective ? connective : Binding::equality);
  return {text, {Form::boolean}, connective};
}

std::string listed_code(const std::vector<Code>& codes, bool exact) {
  std::string text;
  for (const Code& code : codes) text += (text.empty() ? "" : ", ") + (exact ? code.text : code.loose());
  return text;
}

void Generator::line(const std::string& text) {
  if (lambda_depth_ == 0) {
    out_ += std::exchange(pending_copies_, {});
    copies_.clear();
  }
  out_ += origin_mark(position_) + text + "\n";
}

void Generator::open(const std::string& heading) {
  line(heading.empty() ? "{" : heading + " {");
  scopes_.emplace_back();
}

void Generator::reopen(const std::string& heading) {
  for (const std::string& name : std::exchange(scopes_.back(), {})) names_in_scope_.erase(name);
  line("} " + heading + " {");
}

void Generator::close(int blocks) {
  for (; blocks > 0; --blocks) {
    for (const std::string& name : scopes_.back()) names_in_scope_.erase(name);
    scopes_.pop_back();
    line("}");
  }
}

// Gives what is written, in a scope of its own.
std::string Generator::aside(const std::function<void()>& write) {
  std::string outer = std::exchange(out_, {});
  const Frame frame = frame_;
  const Position position = position_;
  scopes_.emplace_back();
  write();
  for (const std::string& name : scopes_.back()) names_in_scope_.erase(name);
  scopes_.pop_back();
  frame_ = frame;
  position_ = position;
  return std::exchange(out_, std::move(outer));
}

std::string Generator::fresh(const std::string& wanted, bool is_of_lambda) {
  const std::string stem = java_name(wanted);
  std::string name = stem;
  for (int number = 2; plan_.is_class_name(name) || (!is_of_lambda && names_in_lambdas_.contains(name)) ||
                       !names_in_scope_.insert(name).second;
       ++number)
    name = stem + std::to_string(number);
  scopes_.back().push_back(name);
  if (lambda_depth_ > 0) names_in_lambdas_.insert(name);
  return name;
}

Code Generator::declare(const std::string& name, const Code& value) {
  const bool has_no_type = value.type.form == Form::nothing || value.type.form == Form::null;
  const Code held = has_no_type ? convert(value, {}) : value;
  Code variable{fresh(name), held.type};
  line(fmt::format("final {} {} = {};", spelled(held.type), variable.text, held.loose()));
  return variable;
}

// Something that can be used more than once.
Code Generator::simple(const std::string& name, const Code& value) {
  const bool changes = std::ranges::any_of(
      locals_, [&](const auto& entry) { return entry.second.changes && entry.second.code.text == value.text; });
  return (names_in_scope_.contains(value.text) && !changes) || value.text == "this" ? value : declare(name, value);
}

void Generator::bind(const Definition& variable, const Code& value) {
  const JavaType type = java_type(*variable.type);
  const bool is_named = value.text == java_name(variable.name) && names_in_scope_.contains(value.text) &&
                        is_same(type, value.type) && simple(variable.name, value).text == value.text;
  locals_[&variable] = {is_named ? value
                                 : declare(variable.name, convert(value, type.form == Form::null ? JavaType{} : type))};
}

Code Generator::local(const Definition& variable) {
  const auto known = locals_.find(&variable);
  if (known == locals_.end())
    return refuse(variable.position, "a name that only some alternatives of a pattern bind", java_type(*variable.type));
  const Code& code = known->second.code;
  if (!known->second.changes || lambda_depth_ == 0) return code;
  std::string& copy = copies_[code.text];
  if (copy.empty()) {
    // It is declared outside the lambda, and lasts to the end of the method.
    scopes_.emplace_back();
    copy = fresh(code.text + "Now");
    scopes_.pop_back();
    scopes_.front().push_back(copy);
    pending_copies_ +=
        fmt::format("{}final {} {} = {};\n", origin_mark(position_), spelled(code.type), copy, code.text);
  }
  return {copy, code.type};
}

Code Generator::block_lambda(const JavaType& type, const std::vector<std::string>& names,
                             const std::function<void(const std::vector<Code>&)>& body) {
  std::vector<Code> parameters;
  ++lambda_depth_;
  std::string statements = aside([&] {
    for (std::size_t i = 0; i < names.size(); ++i) parameters.push_back({fresh(names[i], true), type.parts[i]});
    frame_ = {type.parts.back()};
    body(parameters);
  });
  --lambda_depth_;
  const std::size_t start = statements.find('\x02') + 1;
  const bool is_one_return = std::string_view(statements).substr(start).starts_with("return ");
  statements = is_one_return ? statements.substr(start + 7, statements.size() - start - 9)
                             : "{\n" + statements + origin_mark(position_) + "}";
  const std::string text = fmt::format(
      "{} -> {}", parameters.size() == 1 ? parameters[0].text : "(" + listed_code(parameters) + ")", statements);
  return {fmt::format("({}) {}", spelled(type), text), type, Binding::conditional, text};
}

Code Generator::lambda(const JavaType& type, const std::vector<std::string>& names,
                       const std::function<Code(const std::vector<Code>&)>& body) {
  return block_lambda(type, names, [&](const std::vector<Code>& parameters) {
    line("return " + convert(body(parameters), type.parts.back()).loose() + ";");
  });
}

Code Generator::computed(const JavaType& type, const std::function<void()>& statements) {
  const JavaType result = boxed(type);
  const std::string supplier =
      block_lambda(holder(Form::function, {result}), {}, [&](const auto&) { statements(); }).loose();
  return {fmt::format("Vdm.<{}>compute({})", spelled(result), supplier), result};
}

Generator::Search Generator::begin_search() { return {out_.size(), fresh("search")}; }

void Generator::found(Search& search, bool completes) {
  if (completes) line("break " + search.label + ";");
  search.is_left |= completes;
}

bool Generator::end_search(const Search& search, bool completes) {
  if (!search.is_left) return completes;
  out_.insert(search.start, origin_mark(position_) + search.label + ": {\n");
  line("}");
  return true;
}

bool Generator::fail(std::string_view message) {
  line("throw Contract.failure(" + java_literal(message) + ");");
  return false;
}

Code Generator::refuse(Position position, std::string_view construct, const JavaType& type) {
  findings_.push_back({Severity::error, spec_.place(position),
                       fmt::format("{} cannot be translated to Java", construct), "untranslatable"});
  return {"null", type};
}

// What no tool can run need not keep the rest from being translated.
Code Generator::not_executable(Position position, const std::string& reason, const JavaType& type) {
  if (class_ == nullptr || !class_->is_library)
    findings_.push_back({Severity::warning, spec_.place(position),
                         reason + ", so its Java throws UnsupportedOperationException", "not-executable"});
  const std::string call = "notExecutable(" + java_literal(reason) + ")";
  return {fmt::format("Contract.<{}>{}", spelled(boxed(type)), call), boxed(type), Binding::primary,
          "Contract." + call};
}

}  // namespace hanrei::vdm::javagen
