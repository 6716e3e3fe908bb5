// `Main`, which evaluates an expression or goes through a trace, and the other files that are not classes of the
// user's.
#include <fmt/format.h>

#include <algorithm>

#include "notations/vdm/java/generator.hpp"
#include "support/text.hpp"

namespace hanrei::vdm::javagen {
namespace {

// "A1, A2", or with a stem "A1 a1, A2 a2".
std::string numbered(std::size_t count, std::string_view type, std::string_view stem) {
  std::string list;
  for (std::size_t i = 1; i <= count; ++i) {
    list += i == 1 ? "" : ", ";
    list += type.empty() ? "" : fmt::format("{}{}{}", type, i, stem.empty() ? "" : " ");
    list += stem.empty() ? "" : fmt::format("{}{}", stem, i);
  }
  return list;
}

}  // namespace

std::string Generator::main_text() {
  const bool is_trace = entry_->owner != nullptr;
  const Definition outside{.position = entry_->position};
  return written(is_trace ? outside : *entry_, [&] {
    out_ += javadoc("Evaluates " + single_line(is_trace ? qualified_name(*entry_) : spec_.text(*entry_->body)));
    open("public final class Main");
    open("public static void main(String[] arguments)");
    if (main_ == JavaMain::prints) {
      line(is_trace ? "Vdm.run(() -> Choice.tryAll(Main::evaluate));" : "Vdm.run(Main::evaluate);");
    } else {
      line("Choice.madeBy(count -> gov.nasa.jpf.vm.Verify.getInt(0, count - 1));");
      open("try");
      line("evaluate();");
      reopen("catch (Choice.Skipped skipped)");
      line("gov.nasa.jpf.vm.Verify.ignoreIf(true);");
      close();
    }
    close();
    out_ += "\n";
    open("private static Object evaluate()");
    for (const Class& subject : spec_.classes) {
      if (plan_[subject].needs_start) line(fmt::format("{0}.initialize{0}();", plan_[subject].name));
    }
    frame_ = {};
    if (is_trace) {
      line(fmt::format("new {}().trace{}();", plan_[*entry_->owner].name, capitalized(java_name(entry_->name))));
      line("return Vdm.NOTHING;");
    } else {
      body(*entry_->body);
    }
    close(2);
  });
}

std::string Generator::trace_text() {
  const auto changes_static = [](const Node& node) {
    const Node* target = node.kind == Kind::assign ? node.parts[0] : nullptr;
    while (target != nullptr && target->definition == nullptr && !target->parts.empty()) target = target->parts[0];
    return target != nullptr && target->definition != nullptr && target->definition->is_static;
  };
  if (main_ == JavaMain::prints && std::ranges::any_of(spec_.nodes, changes_static))
    refuse(entry_->position, "a trace of a model that changes static variables, which each case must find afresh,", {});
  return written(*entry_, [&] {
    out_ += javadoc(entry_->comment);
    open(fmt::format("public void trace{}()", capitalized(java_name(entry_->name))));
    frame_ = {{Form::nothing}};
    trace(*entry_->body);
    close();
  });
}

// A `let` of the scenario, every way.
void Generator::choose(const Node& node) {
  const Bind& bind = node.binds[0];
  const Code items = simple("choices", source(bind));
  if (class_ == nullptr) {
    // With nothing to choose, every path would be dropped, and nothing be found wrong.
    const Code possible = computed({Form::boolean}, [&] {
      const int blocks = for_each(node.binds, node.parts[0]);
      line("return true;");
      close(blocks);
      line("return false;");
    });
    line("Contract.matches(" + possible.text + ");");
  }
  for (const Pattern* pattern : bind.patterns) {
    Match match;
    const Code chosen{"Choice.among(" + items.text + ")", items.type.parts[0]};
    plan_match(*pattern, pattern->kind == PatternKind::name && !pattern->repeats ? chosen : declare("chosen", chosen),
               nullptr, match);
    if (match.steps.size() > 1) refuse(pattern->position, "a choice with a pattern that can match in several ways", {});
    if (const auto tests = std::exchange(match.steps[0].tests, {}); !tests.empty())
      line("Choice.assume(" + joined(tests, Binding::conjunction).text + ");");
    close(enter(match));
  }
  if (node.parts[0] != nullptr) line("Choice.assume(" + condition(*node.parts[0]).text + ");");
}

void Generator::trace(const Node& node) {
  position_ = node.position;
  const auto alternatives_by = [&](const std::string& choice) {
    const std::string chosen = declare("chosen", {choice, {Form::integer}}).text;
    for (std::size_t i = 0; i < node.parts.size(); ++i) {
      const std::string test = fmt::format("if ({} == {})", chosen, i);
      i == 0 ? open(test) : reopen("else " + test);
      trace(*node.parts[i]);
    }
    close();
  };
  switch (node.kind) {
    case Kind::let:
      let(node, 0, [&] {
        trace(*node.parts[0]);
        return true;
      });
      break;
    case Kind::let_be:
      choose(node);
      trace(*node.parts[1]);
      break;
    case Kind::trace_sequence:
      for (const Node* part : node.parts) trace(*part);
      break;
    case Kind::trace_choice: alternatives_by(fmt::format("Choice.below({})", node.parts.size())); break;
    case Kind::trace_interleaved: {
      const std::string left = fresh("left");
      line(fmt::format("final List<Long> {} = new ArrayList<>();", left));
      line(fmt::format("VdmSet.range(0, {}).forEach({}::add);", node.parts.size() - 1, left));
      open("while (!" + left + ".isEmpty())");
      alternatives_by(fmt::format("{0}.remove(Choice.below({0}.size()))", left));
      close();
      break;
    }
    case Kind::trace_repeat:
      open(fmt::format("for (int {0} = {1} + Choice.below({2}); {0} > 0; {0}--)", fresh("times"), node.number,
                       node.most - node.number + 1));
      trace(*node.parts[0]);
      close();
      break;
    default: trace_call(node);
  }
}

// A case that calls an operation against its precondition is no test of it.
void Generator::trace_call(const Node& node) {
  const Node& callee = *node.parts[0];
  const Definition* operation = callee.definition;
  const bool is_plain = is_callable(operation) && callee.kind != Kind::instantiate && callee.candidates.empty() &&
                        plan_[*operation].overriders.empty();
  const auto is_its_precondition = [&](const Definition* other) {
    return other->role == Role::pre && other->origin == operation;
  };
  if (!is_plain || std::ranges::none_of(operation->owner->implied, is_its_precondition)) {
    const Code call = application(node);
    call.type.form == Form::nothing || call.binding == Binding::primary ? line(call.text + ";")
                                                                        : static_cast<void>(declare("ignored", call));
    return;
  }
  std::optional<Code> object;
  if (callee.kind == Kind::field) object = simple("object", expression(*callee.parts[0]));
  std::vector<Code> arguments = arguments_for(*operation, {}, Nodes(node.parts).subspan(1));
  for (Code& argument : arguments) argument = simple("argument", argument);
  line("Choice.assume(" +
       member(**std::ranges::find_if(operation->owner->implied, is_its_precondition), callee, object, {}, arguments)
           .text +
       ");");
  line(member(*operation, callee, object, {}, arguments).text + ";");
}

std::vector<std::pair<std::string, std::string>> Generator::support_classes() {
  std::set<std::string> quotes;
  for (const Type& type : spec_.types) {
    if (type.kind == TypeKind::quote) quotes.insert(type.name);
  }
  std::string constants;
  for (const std::string& quote : quotes)
    constants += fmt::format("{}({}),\n", java_name(quote), java_literal("<" + quote + ">"));
  std::vector<std::pair<std::string, std::string>> classes;
  if (!quotes.empty() || std::ranges::any_of(spec_.classes, [](const Class& one) {
        return is_one_of(one.name, {"IO", "CSV", "VDMUtil"});
      })) {
    classes.emplace_back(
        "Quote", javadoc("Every quote of the specification, in the order of their names.") + "public enum Quote {\n" +
                     constants + ";\n\nprivate final String shown_;\n\nQuote(String shown) {\nshown_ = shown;\n}\n" +
                     getter("String toString()", "shown_") + "}\n");
  }
  for (const std::size_t size : tuple_sizes_) {
    const std::string name = fmt::format("Tuple{}", size);
    const std::string fields = numbered(size, "", "_");
    std::string text = fmt::format("public record {}<{}>({}) implements Compound {{\n", name, numbered(size, "T", ""),
                                   numbered(size, "T", "_"));
    text += getter("String tag()", "\"\"") + getter("Object[] fields()", "new Object[] {" + fields + "}");
    if (plan_.takes_snapshots())
      text += getter("Compound copy(Snapshot snapshot)",
                     fmt::format("new {}<>(snapshot.of({}))", name, replace_all(fields, ", ", "), snapshot.of(")));
    classes.emplace_back(name, text + "}\n");
  }
  for (const std::size_t size : function_sizes_) {
    classes.emplace_back(fmt::format("Function{}", size),
                         fmt::format("public interface Function{}<{}, R> {{\nR apply({});\n}}\n", size,
                                     numbered(size, "T", ""), numbered(size, "T", "argument")));
  }
  return classes;
}

}  // namespace hanrei::vdm::javagen
