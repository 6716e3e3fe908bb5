// Classes, modules and their sections, and going on after a fault.
#include <algorithm>

#include "notations/vdm/syntax/parser.hpp"

namespace hanrei::vdm {
namespace {

constexpr std::size_t most_syntax_faults = 200;

bool starts_section(const Token& token) {
  return token.kind == TokenKind::symbol && is_one_of(token.text, {"types", "values", "functions", "operations",
                                                                   "instance", "sync", "thread", "traces", "state"});
}

Class& add_class(Spec& spec, std::string name, Position position) {
  const int id = static_cast<int>(spec.classes.size());
  return spec.classes.emplace_back(
      Class{.id = id, .is_module = !spec.has_classes, .position = position, .name = std::move(name)});
}

Class& default_module(Spec& spec, Position position) {
  const auto found = std::ranges::find(spec.classes, "DEFAULT", &Class::name);
  return found == spec.classes.end() ? add_class(spec, "DEFAULT", position) : *found;
}

}  // namespace

void Parser::read_file(std::string_view only) {
  const std::string_view opener = spec_.has_classes ? "class" : "module";
  while (peek().kind != TokenKind::end && faults_.size() < most_syntax_faults) {
    const std::size_t start = next_;
    try {
      if (at(opener) && !only.empty() && !at(only, 1)) {
        do {
          take();
        } while (!at(opener) && peek().kind != TokenKind::end);
      } else {
        top_level();
      }
    } catch (const InputError& error) {
      report(error);
      if (next_ == start) take();
      while (peek().kind != TokenKind::end && !at(opener) && (spec_.has_classes || !starts_section(peek()))) take();
    }
  }
}

void Parser::top_level() {
  if (at(spec_.has_classes ? "class" : "module")) {
    spec_.has_classes ? class_definition() : module_definition();
  } else if (!spec_.has_classes && starts_section(peek())) {
    class_ = &default_module(spec_, peek().position);
    sections();
  } else if (at("system") || at("dlmodule")) {
    throw InputError(spec_.place(peek().position), at("system") ? "a system belongs to VDM-RT, which is not supported"
                                                                : "a dlmodule is not supported");
  } else {
    throw unexpected(spec_.has_classes ? "'class'" : "'module', or a section such as 'types'");
  }
}

void Parser::class_definition() {
  std::string comment = comment_before();
  take();
  const Position position = peek().position;
  class_ = &add_class(spec_, name("the name of the class"), position);
  class_->comment = std::move(comment);
  if (accept("is")) {
    if (!accept("subclass", "of")) throw unexpected("'subclass of'");
    do {
      class_->parent_names.push_back(class_name());
    } while (accept(","));
  }
  sections();
  ending();
}

void Parser::module_definition() {
  std::string comment = comment_before();
  take();
  const Position position = peek().position;
  class_ = &add_class(spec_, name("the name of the module"), position);
  class_->comment = std::move(comment);
  while (at("imports") || at("exports")) {
    if (take().text == "exports") {
      class_->exports_all = accept("all");
      interface_items("");
      continue;
    }
    do {
      expect("from");
      const Position where = peek().position;
      const std::string module = name("the name of a module");
      if (accept("all")) class_->imports.push_back({where, module});
      interface_items(module);
    } while (accept(",") || at("from"));
  }
  accept("definitions");
  sections();
  ending();
}

// What is imported from a module, or with no module, exported. Signatures are passed over: the definitions have them.
void Parser::interface_items(const std::string& module) {
  while (at_any({"types", "values", "functions", "operations"})) {
    const bool of_types = take().text == "types";
    while (accept("struct") || accept("pure") || peek().kind == TokenKind::name) {
      Import item{.position = peek().position, .module = module};
      item.name = of_types && (at("=", 1) || at("::", 1)) ? type_definition()->name : signature();
      if (accept("renamed")) item.renamed = name("a new name");
      if (module.empty()) {
        class_->exports.push_back(item.name);
      } else {
        class_->imports.push_back(item);
      }
      if (!accept(";") && !at("from", 1)) accept(",");
    }
  }
}

// Gives its name.
std::string Parser::signature() {
  std::string name = name_node()->text;
  if (accept("[")) {
    while (peek().kind != TokenKind::end && !accept("]")) take();
  }
  if (accept(":")) type();
  return name;
}

void Parser::ending() {
  expect("end", "or a section such as 'operations'");
  expect(class_->name, "after 'end'");
  accept(";");
}

bool Parser::at_section_end() const {
  const Token& token = peek();
  return token.kind == TokenKind::end || starts_section(token) ||
         (token.kind == TokenKind::symbol && at_any({"end", "class", "module"}));
}

void Parser::sections() {
  while (faults_.size() < most_syntax_faults && (starts_section(peek()) || !at_section_end())) {
    try {
      if (!starts_section(peek())) throw unexpected("a section such as 'types', 'functions' or 'operations'");
      const std::string_view kind = take().text;
      if (kind == "instance") expect("variables");
      kind == "state" ? state_definition() : section(kind);
    } catch (const InputError& error) {
      report(error);
      while (!at_section_end() || (at("end") && !at(class_->name, 1))) take();
    }
  }
}

void Parser::section(std::string_view kind) {
  while (!at_section_end() && faults_.size() < most_syntax_faults) {
    if (accept(";")) continue;
    const std::size_t start = next_;
    try {
      Definition* definition = member(kind);
      class_->definitions.push_back(definition);
      if (!accept(";") && !at_section_end() && kind != "traces") {
        const bool on_new_line = peek().position.line > tokens_[next_ - 1].position.line;
        if (!on_new_line || peek().position.column > tokens_[start].position.column)
          throw unexpected("';' after the definition");
        report(unexpected("';' after the definition before this"));
      }
      add_comment_after(definition->comment);
    } catch (const InputError& error) {
      report(error);
      recover(start);
    }
  }
}

// Brackets may be what is wrong, so indentation tells where the next definition starts.
void Parser::recover(std::size_t start) {
  if (next_ == start) take();
  const int margin = tokens_[start].position.column;
  while (true) {
    const Token& last = tokens_[next_ - 1];
    const bool starts_line = peek().position.line > last.position.line;
    if (peek().kind == TokenKind::end || (at("end") ? at(class_->name, 1) : at_section_end() && starts_line)) return;
    if (spec_.has_classes && at_any({"public", "private", "protected"})) return;
    if (last.text == ";" && starts_line && peek().position.column <= margin && peek().kind == TokenKind::name &&
        is_one_of(peek(1).text, {":", "=", "::", "["}))
      return;
    take();
  }
}

}  // namespace hanrei::vdm
