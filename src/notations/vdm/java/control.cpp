// The forms that are both statements and expressions, and exceptions.
#include <fmt/format.h>

#include <algorithm>

#include "notations/vdm/java/generator.hpp"

namespace hanrei::vdm::javagen {

// A statement, or an expression whose value is to be returned.
bool Generator::body(const Node& node) {
  position_ = node.position;
  if (lambda_depth_ == 0) names_in_lambdas_.clear();
  out_ += line_comment(node.comment);
  switch (node.kind) {
    case Kind::let: return let(node, 0, [&] { return body(*node.parts[0]); });
    case Kind::let_be:
      if (class_ != nullptr || main_ == JavaMain::prints) return let_be(node);
      choose(node);
      return body(*node.parts[1]);
    case Kind::when: return conditional(node);
    case Kind::cases: return cases(node);
    default: break;
  }
  if (node.is_statement) return statement(node);
  const Code value =
      frame_.declared == nullptr ? as(node, frame_.result) : conformed(node, *frame_.declared, frame_.result);
  line("return " + value.loose() + ";");
  return false;
}

bool Generator::let(const Node& node, std::size_t next, const Rest& rest) {
  constexpr std::size_t most_definitions = 500;
  if (node.definitions.size() > most_definitions) refuse(node.position, "a 'let' with more than 500 definitions", {});
  if (next == node.definitions.size() || node.definitions.size() > most_definitions) return rest();
  const Definition& definition = *node.definitions[next];
  const auto go_on = [&] { return let(node, next + 1, rest); };
  position_ = definition.position;
  if (definition.kind == DefinitionKind::function) {
    local_function(definition);
    return go_on();
  }
  const Code value = definition.type == nullptr
                         ? expression(*definition.body)
                         : conformed(*definition.body, *definition.type, java_type(*definition.type));
  if (definition.pattern->kind != PatternKind::ignore) return matched(*definition.pattern, value, go_on);
  const bool is_call =
      definition.body->kind == Kind::create ||
      (definition.body->kind == Kind::apply && value.binding == Binding::primary && value.text.ends_with(')'));
  is_call ? line(value.text + ";") : static_cast<void>(declare("ignored", value));
  return go_on();
}

// A method of a class of its own, so that it can call itself.
void Generator::local_function(const Definition& function) {
  if (!function.type_parameters.empty()) refuse(function.position, "a polymorphic function in a 'let'", {});
  const std::string object = fresh(function.name + "Definition");
  const std::string name = fresh(function.name);
  const JavaType type = java_type(*function.type);
  ++lambda_depth_;
  ++local_class_depth_;
  locals_[&function] = {{name}};
  const std::string method = aside([&] {
    const std::vector<Code> parameters =
        open_method(spelled(type.parts.back()), function, name, {type.parts.begin(), type.parts.end() - 1});
    frame_ = {type.parts.back()};
    curried(function, 0, parameters);
    close();
  });
  --local_class_depth_;
  --lambda_depth_;
  line(fmt::format("final var {} = new Object() {{\n{}}};", object, method));
  locals_[&function] = {{object + "." + name}};
}

bool Generator::let_be(const Node& node) {
  Search search = begin_search();
  const int blocks = for_each(node.binds, node.parts[0], true);
  found(search, body(*node.parts[1]));
  close(blocks);
  position_ = node.position;
  return end_search(search, fail("no value fits the 'let'"));
}

bool Generator::conditional(const Node& node) {
  open("if (" + condition(*node.parts[0]).text + ")");
  bool completes = body(*node.parts[1]);
  int blocks = 1;
  const Node* other = node.parts[2];
  for (; other != nullptr && other->kind == Kind::when && other->comment.empty(); other = other->parts[2]) {
    position_ = other->position;
    const std::string test = "if (" + condition(*other->parts[0]).text + ")";
    if (lambda_depth_ == 0 && !pending_copies_.empty()) {
      const std::string copies = std::exchange(pending_copies_, {});
      reopen("else");
      out_ += copies;
      open(test);
      ++blocks;
    } else {
      reopen("else " + test);
    }
    completes |= body(*other->parts[1]);
  }
  if (other != nullptr) reopen("else");
  completes |= other == nullptr || body(*other);
  close(blocks);
  return completes;
}

bool Generator::cases(const Node& node) {
  const Code subject = simple("subject", expression(*node.parts[0]));
  std::vector<Match> matches;
  for (const Arm& arm : node.arms) {
    std::vector<Code> either;
    Match& match = matches.emplace_back();
    for (const Pattern* pattern : arm.patterns) {
      plan_match(*pattern, subject, nullptr, match);
      if (match.steps.size() > 1 || (arm.patterns.size() > 1 && !match.names.empty()))
        return searched_cases(node, subject);
      either.push_back(joined(std::exchange(match.steps[0].tests, {}), Binding::conjunction));
    }
    if (!either.empty()) match.steps[0].tests = {joined(either, Binding::disjunction)};
  }
  bool completes = false;
  bool is_total = false;
  for (std::size_t i = 0; i < matches.size() && !is_total; ++i) {
    const std::string test = joined(std::exchange(matches[i].steps[0].tests, {}), Binding::conjunction).text;
    is_total = test == "true";
    const std::string heading = is_total ? "" : "if (" + test + ")";
    i == 0 ? open(heading) : reopen(is_total ? "else" : "else " + heading);
    enter(matches[i]);
    completes |= body(*node.arms[i].body);
  }
  close();
  position_ = node.position;
  if (is_total) return completes;
  return node.is_statement || fail("no case matches the value");
}

// For patterns that need loops, or alternatives that bind names.
bool Generator::searched_cases(const Node& node, const Code& subject) {
  Search search = begin_search();
  for (const Arm& arm : node.arms) {
    const Pattern anything;
    std::vector<const Pattern*> patterns(arm.patterns.begin(), arm.patterns.end());
    if (patterns.empty()) patterns = {&anything};
    for (const Pattern* pattern : patterns) {
      Match match;
      plan_match(*pattern, subject, nullptr, match);
      const int blocks = enter(match);
      const bool completes = body(*arm.body);
      if (blocks == 0) return end_search(search, completes);
      found(search, completes);
      close(blocks);
    }
  }
  position_ = node.position;
  return end_search(search, node.is_statement || fail("no case matches the value"));
}

bool Generator::handlers(const Node& node) {
  const bool repeats = node.kind == Kind::tixe;
  const std::string raised = fresh("raised");
  const std::string caught = fresh("caught");
  open("try");
  const bool completes = body(*node.parts[0]);
  reopen("catch (Exit " + caught + ")");
  Search search = begin_search();
  // What a handler of `tixe` throws is offered to the handlers again.
  if (repeats) {
    line(fmt::format("Exit {} = {};", raised, caught));
    open("while (true)");
  }
  const Code thrown = declare("thrown", {(repeats ? raised : caught) + ".value()"});
  bool is_total = false;
  for (const Arm& arm : node.arms) {
    Match match;
    if (arm.bind.source != nullptr)
      match.steps[0].tests.push_back(source(arm.bind).then(
          fmt::format("{}contains({})", arm.bind.kind == BindKind::set ? "" : "elems().", thrown.text),
          {Form::boolean}));
    plan_match(*arm.bind.patterns[0], thrown, arm.bind.type, match);
    const int blocks = enter(match);
    if (repeats) open("try");
    const bool handled = body(*arm.body);
    is_total = blocks == 0;
    if (is_total && !repeats) {
      const bool leaves = end_search(search, handled);
      close();
      return completes || leaves;
    }
    found(search, handled);
    if (repeats) {
      const std::string again = fresh("again");
      reopen("catch (Exit " + again + ")");
      line(fmt::format("{} = {};", raised, again));
      line("continue;");
      close();
    }
    close(blocks);
    if (is_total) break;
  }
  if (!is_total) line("throw " + (repeats ? raised : caught) + ";");
  if (repeats) close();
  const bool leaves = end_search(search, false);
  close();
  return completes || leaves;
}

}  // namespace hanrei::vdm::javagen
