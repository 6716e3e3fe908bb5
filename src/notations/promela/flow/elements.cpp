#include "notations/promela/flow/elements.hpp"

#include <fmt/format.h>

#include <utility>

#include "support/suggestion.hpp"
#include "support/unicode.hpp"

namespace hanrei::promela {
namespace {

using Form = Element::Form;

struct Fragment {
  std::size_t first = 0;
  std::vector<std::size_t> open_ends;  // they lead to whatever comes next; the first is the last to run
};

class ElementBuilder {
 public:
  ElementBuilder(const Proctype& proctype, const Sources& sources) : proctype_(proctype), sources_(sources) {}

  Elements build() && {
    const std::optional<Fragment> body =
        proctype_.body.empty() ? std::nullopt : std::optional(sequence(proctype_.body));
    const std::size_t end = add(Form::end, nullptr, proctype_.closing_brace);
    at(end).labels.is_end = true;
    if (body) lead(*body, end);
    result_.first = body ? body->first : end;
    for (std::size_t number = 0; number < result_.all.size(); ++number) {
      if (at(number).form == Form::jump) resolve(number);
    }
    return std::move(result_);
  }

 private:
  Element& at(std::size_t number) { return result_.all[number]; }

  std::size_t add(Form form, const Statement* statement, const Token& start) {
    result_.all.push_back({.form = form,
                           .statement = statement,
                           .start = start,
                           .d_step = d_step_,
                           .number = form == Form::d_step_exit ? 0 : ++numbered_,
                           .is_in_atomic = in_atomic_,
                           .keeps_control = in_atomic_});
    return result_.all.size() - 1;
  }
  std::size_t add(Form form, const Statement& statement) { return add(form, &statement, statement.start); }

  void lead(const Fragment& fragment, std::size_t next) {
    for (const std::size_t end : fragment.open_ends) at(end).next = next;
  }

  Fragment sequence(const Sequence& statements) {
    Fragment whole = fragment_of(statements.front());
    for (const Statement& statement : std::span(statements).subspan(1)) {
      Fragment next = fragment_of(statement);
      lead(whole, next.first);
      whole.open_ends = std::move(next.open_ends);
    }
    return whole;
  }

  // Its first statement is no point of its own.
  Fragment enclosed(const Sequence& statements) {
    const Statement& first = statements.front();
    if (!first.labels.empty() && first.form != Statement::Form::repetition) {
      sources_.fail(first.labels.front(),
                    "the label " + quoted_text(first.labels.front().text) + " cannot come first within braces",
                    "put it before the braces, or the call");
    }
    return sequence(statements);
  }

  void label(const Statement& statement, std::size_t element) {
    for (const Token& name : statement.labels) {
      const auto [begin, end] = result_.labels.equal_range(name.text);
      if (std::any_of(begin, end, [&](const auto& known) { return scopes_.at(known.second) == statement.scope; }))
        sources_.fail(name, "there is already a label " + quoted_text(name.text), "rename this one");
      result_.labels.emplace(name.text, element);
      scopes_[element] = statement.scope;
      at(element).labels |= kinds_of(name);
    }
  }

  static LabelKinds kinds_of(const Token& label) {
    return {label.text.starts_with("end"), label.text.starts_with("accept"), label.text.starts_with("progress")};
  }

  Fragment fragment_of(const Statement& statement) {
    switch (statement.form) {
      case Statement::Form::jump: return jump(statement);
      case Statement::Form::selection:
      case Statement::Form::repetition: return options(statement);
      case Statement::Form::block:
      case Statement::Form::atomic: return block(statement);
      case Statement::Form::d_step: return d_step_ ? block(statement) : d_step(statement);
      case Statement::Form::unless: return unless(statement);
      default: break;
    }
    const std::size_t element = add(Form::action, statement);
    label(statement, element);
    return {element, {element}};
  }

  // A jump is usually no step, so a label that must be seen gets one.
  Fragment jump(const Statement& statement) {
    const bool is_seen = std::ranges::any_of(statement.labels, [&](const Token& name) {
      return kinds_of(name).any() || proctype_.watched_labels.contains(name.text);
    });
    const std::size_t element = add(Form::jump, statement);
    const std::size_t first = is_seen ? add(Form::action, nullptr, statement.start) : element;
    at(first).next = element;
    label(statement, first);
    if (statement.name.empty()) {
      if (breaks_.empty()) sources_.fail(statement.start, "'break' must be within a 'do' or a 'for'");
      breaks_.back().push_back(element);
    }
    return {first, {}};
  }

  Fragment options(const Statement& statement) {
    const bool loops = statement.form == Statement::Form::repetition;
    if (loops) breaks_.emplace_back();
    std::vector<Fragment> fragments;
    fragments.reserve(statement.branches.size());
    for (const Sequence& option : statement.branches) fragments.push_back(sequence(option));
    const auto is_else = [&](const Fragment& option) {
      const Statement* first = at(option.first).statement;
      return first != nullptr && first->form == Statement::Form::otherwise;
    };
    std::vector<Fragment> elses;
    std::ranges::copy_if(fragments, std::back_inserter(elses), is_else);
    std::erase_if(fragments, is_else);
    std::ranges::move(elses, std::back_inserter(fragments));
    const std::size_t choice = add(Form::choice, statement);
    const std::size_t join = add(Form::join, statement);
    label(statement, choice);
    for (const Fragment& option : fragments) {
      at(choice).firsts.push_back(option.first);
      lead(option, join);
    }
    if (!loops) return {choice, {join}};
    at(join).next = choice;
    const std::size_t exit = add(Form::loop_exit, statement);
    lead({0, breaks_.back()}, exit);
    breaks_.pop_back();
    return {join, {exit}};
  }

  Fragment block(const Statement& statement) {
    const bool starts_atomic = statement.form == Statement::Form::atomic && !in_atomic_ && !d_step_;
    in_atomic_ |= starts_atomic;
    Fragment body = enclosed(statement.branches[0]);
    if (starts_atomic) {
      in_atomic_ = false;
      for (const std::size_t last : body.open_ends) at(last).keeps_control = false;
    }
    const std::size_t element = add(Form::block, statement);
    at(element).firsts = {body.first};
    label(statement, element);
    return {element, std::move(body.open_ends)};
  }

  Fragment d_step(const Statement& statement) {
    const std::size_t element = add(Form::d_step, statement);
    --numbered_;
    d_step_ = element;
    const Fragment body = enclosed(statement.branches[0]);
    lead(body, add(Form::d_step_exit, statement));
    d_step_.reset();
    at(element).number = ++numbered_;
    at(element).firsts = {body.first};
    label(statement, element);
    return {element, {element}};
  }

  Fragment unless(const Statement& statement) {
    const std::size_t begin = result_.all.size();
    const Fragment main = enclosed(statement.branches[0]);
    const std::size_t end = result_.all.size();
    const Fragment escape = enclosed(statement.branches[1]);
    for (Element& element : std::span(result_.all).subspan(begin, end - begin)) {
      if (element.form != Form::join && !element.d_step) element.escapes.insert(element.escapes.begin(), escape.first);
    }
    const std::size_t element = add(Form::unless, statement);
    const std::size_t join = add(Form::join, statement);
    at(element).firsts = {main.first};
    lead(main, join);
    lead(escape, join);
    return {element, {join}};
  }

  // Each call of an inline has its own labels, so the nearest one is meant.
  std::size_t labelled_target(const Statement& jump) {
    const auto [begin, end] = result_.labels.equal_range(jump.name);
    if (begin == end) {
      sources_.fail(
          jump.start, "there is no label " + quoted_text(jump.name),
          did_you_mean(jump.name, std::vector<std::string>(proctype_.labels.begin(), proctype_.labels.end())));
    }
    const auto nearness = [&](const auto& candidate) {
      const ScopePath& scope = scopes_.at(candidate.second);
      const auto shared = std::ranges::mismatch(scope, jump.scope).in1;
      return std::pair(shared == scope.end(), shared - scope.begin());
    };
    return std::ranges::max_element(begin, end, {}, nearness)->second;
  }

  void resolve(std::size_t number) {
    Element& jump = at(number);
    if (!jump.statement->name.empty()) jump.next = labelled_target(*jump.statement);
    const Element& target = at(jump.next);
    if (jump.d_step != target.d_step)
      sources_.fail(jump.start, "a jump cannot enter or leave a d_step", "use 'atomic' instead");
    jump.keeps_control = jump.is_in_atomic && target.is_in_atomic;
  }

  const Proctype& proctype_;
  const Sources& sources_;
  Elements result_;
  std::map<std::size_t, ScopePath> scopes_;  // of the labelled elements
  std::vector<std::vector<std::size_t>> breaks_;
  std::optional<std::size_t> d_step_;
  std::uint32_t numbered_ = 0;
  bool in_atomic_ = false;
};

}  // namespace

Elements elements_of(const Proctype& proctype, const Sources& sources) {
  return ElementBuilder(proctype, sources).build();
}

}  // namespace hanrei::promela
