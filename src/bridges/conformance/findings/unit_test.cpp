#include "bridges/conformance/findings/unit_test.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/embedded.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::conformance {

EmbeddedFiles java_helpers();  // NOLINT(misc-use-internal-linkage): the build writes it

namespace {

// A backslash is doubled in comments too, where an escape could end the line.
std::string java_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    escaped += code < ' '              ? fmt::format("\\{:03o}", code)
               : c == '"' || c == '\\' ? std::string{'\\', c}
                                       : std::string(1, c);
  }
  return escaped;
}

std::string java_string(std::string_view text) { return "\"" + java_text(text) + "\""; }

[[noreturn]] void cannot_follow(const std::string& why) { throw InputError({}, "no JUnit test was written: " + why); }

class TestWriter {
 public:
  TestWriter(const Comparison& comparison, const Story& story)
      : comparison_(comparison),
        binding_(comparison.binding),
        weave_(comparison.weave),
        story_(story),
        found_(*story.events.back().disagreement) {
    const std::string& home = binding_.actions[found_.action].method->owner->name;
    package_ = home.substr(0, home.rfind('/') + 1);
    for (const Stub& stub : weave_.stubs) {
      if (std::ranges::count(replaced_, stub.method) == 0) replaced_.push_back(stub.method);
    }
  }

  std::string write(const std::string& class_name) && {
    if (found_.form == Disagreement::Form::extra)
      cannot_follow("the fault is in the code that calls the action, which a test cannot watch");
    for (std::size_t i = 0; i < weave_.shared.size(); ++i)
      line(fmt::format("var {} = {};", shared_name(i), source_of(weave_.shared[i])));
    const Event* begun = nullptr;
    for (const Event& event : story_.events) {
      if (event.form == Event::Form::enters && begun != nullptr)
        cannot_follow("it needs calls to overlap in a certain way");
      if (event.form == Event::Form::enters) begun = &event;
      if (begun != nullptr && (event.form == Event::Form::input || event.form == Event::Form::stub)) note_answer(event);
      if (begun != nullptr && (event.form == Event::Form::completes || event.form == Event::Form::fails))
        write_call(*std::exchange(begun, nullptr), event);
    }
    return fmt::format(
        "{}import static org.junit.jupiter.api.Assertions.*;\n\nimport org.junit.jupiter.api.Test;\n\n// {}\nclass {} "
        "{{\n  @Test\n  void followsTheSpecification() throws Throwable {{\n{}  }}\n{}}}\n",
        package_.empty() ? "" : fmt::format("package {};\n\n", java::dotted(package_.substr(0, package_.size() - 1))),
        java_text(found_.message), class_name, body_, text_of(java_helpers(), "unit_test_helpers.java.txt"));
  }

 private:
  void line(const std::string& text) { body_ += "    " + text + "\n"; }

  [[nodiscard]] std::string type_name(std::string_view type) const {
    if (type.starts_with('[')) return type_name(type.substr(1)) + "[]";
    if (type.size() == 1) return java::source_name(type);
    const std::string_view name = type.substr(1, type.size() - 2);
    const std::string_view package = name.substr(0, name.rfind('/') + 1);
    return replace_all(
        java::dotted(package == package_ || package == "java/lang/" ? name.substr(package.size()) : name), "$", ".");
  }

  [[nodiscard]] std::string shared_name(std::size_t number) const {
    std::string name = replace_all(java::source_name(weave_.shared[number].type), ".", "");
    return fmt::format(
        "the{}{}", name,
        std::ranges::count(weave_.shared, name, [](const Recipe& one) { return java::source_name(one.type); }) > 1
            ? std::to_string(number)
            : "");
  }

  [[nodiscard]] std::string source_of(const JavaValue& value, std::string_view type) const {
    const std::string_view primitive = unboxed(type);
    switch (value.form) {
      case JavaValue::Form::null: return fmt::format("({}) null", type_name(type));
      case JavaValue::Form::truth: return value.show();
      case JavaValue::Form::text: return java_string(value.text) + (primitive == "C" ? ".charAt(0)" : "");
      case JavaValue::Form::constant: return type_name(type) + "." + value.text;
      default: break;
    }
    if (type.starts_with("Ljava/math/")) return fmt::format("new {}({})", type_name(type), java_string(value.show()));
    if (value.form == JavaValue::Form::other && vocabulary().sort_of(type) != Sort::number)
      cannot_follow("it cannot make a " + value.text);
    return is_one_of(primitive, {"S", "B"})
               ? fmt::format("({}) {}", type_name(primitive), value.show())
               : value.show() + (primitive == "J"                   ? "L"
                                 : is_one_of(primitive, {"D", "F"}) ? std::string(primitive)
                                                                    : "");
  }

  [[nodiscard]] const Vocabulary& vocabulary() const { return binding_.vocabulary; }

  [[nodiscard]] std::vector<const Method*> replaced_in(const Class& type) const {
    std::vector<const Method*> methods;
    std::ranges::copy_if(replaced_, std::back_inserter(methods), [&](const Method* method) {
      return !method->is_static() && !method->is_constructor() && binding_.code->is_subtype(type, method->owner->name);
    });
    return methods;
  }

  // As an argument of that type.
  std::string source_of(const Recipe& recipe, std::string_view type) {
    const Class* wanted = binding_.code->of_type(type);
    if (wanted == nullptr || !wanted->is_interface() || recipe.form == Recipe::Form::stand_in ||
        replaced_in(*wanted).empty())
      return source_of(recipe);
    answerable_.insert(wanted);
    return fmt::format("standIn({}.class, {})", type_name(type), source_of(recipe));
  }

  std::string source_of(const Recipe& recipe) {
    const Class* type = binding_.code->of_type(recipe.type);
    switch (recipe.form) {
      case Recipe::Form::literal: return source_of(recipe.value, recipe.type);
      case Recipe::Form::field:
        return fmt::format("{}.{}", type_name(recipe.field->owner->descriptor()), recipe.field->member.name);
      case Recipe::Form::shared: return shared_name(recipe.shared);
      case Recipe::Form::empty_array: return fmt::format("new {} {{}}", type_name(recipe.type));
      case Recipe::Form::stand_in:
        if (!type->is_interface()) cannot_follow("it cannot stand in for the class " + type->title());
        answerable_.insert(type);
        return fmt::format("standIn({}.class, null)", type_name(recipe.type));
      case Recipe::Form::call: break;
    }
    const Method& method = *recipe.method;
    const std::vector<std::string_view> types = method.parameters();
    std::vector<std::string> arguments;
    arguments.reserve(types.size());
    for (std::size_t i = 0; i < types.size(); ++i) arguments.push_back(source_of(recipe.parts[i], types[i]));
    const std::string owner = type_name(method.owner->descriptor());
    std::string text = fmt::format(
        "{}({})", method.is_constructor() ? "new " + owner : fmt::format("{}.{}", owner, method.member.name),
        fmt::join(arguments, ", "));
    if (method.is_constructor()) text += overrides_in(*method.owner);
    for (std::size_t i = 0; i < recipe.injected.size(); ++i)
      text = with_field(text, *recipe.injected[i],
                        source_of(recipe.parts[types.size() + i], recipe.injected[i]->member.descriptor));
    return text;
  }

  std::string overrides_in(const Class& type) {
    std::string text;
    std::set<std::string> seen;
    for (const Method* method : replaced_in(type)) {
      if (method->is_abstract() || ((type.access | method->member.access) & java::flag::is_final) != 0 ||
          (method->member.access & java::flag::is_private) != 0)
        continue;
      std::vector<std::string> parameters;
      for (const std::string_view parameter : method->parameters())
        parameters.push_back(fmt::format("{} p{}", type_name(parameter), parameters.size()));
      const std::string head = fmt::format("{}({})", method->member.name, fmt::join(parameters, ", "));
      const std::string result = type_name(method->result());
      if (seen.insert(head).second)
        text += fmt::format(
            "      @Override public {} {} {{{}}}\n", result, head,
            result == "void" ? ""
                             : fmt::format(" return next({}, {}.class); ", java_string(method->member.name), result));
      answerable_.insert(method->owner);
    }
    return text.empty() ? "" : " {\n" + text + "    }";
  }

  static std::string with_field(const std::string& object, const Field& field, const std::string& value) {
    return fmt::format("with({}, {}, {}, {})", object, java_string(java::dotted(field.owner->name)),
                       java_string(field.member.name), value);
  }

  void note_answer(const Event& event) {
    const bool is_input = event.form == Event::Form::input;
    const Method& method = is_input ? *binding_.sources[event.subject].method : *weave_.stubs[event.subject].method;
    if (method.result() == "V") return;
    if (method.is_static() || std::ranges::none_of(answerable_, [&](const Class* type) {
          return binding_.code->is_subtype(*type, method.owner->name);
        }))
      cannot_follow(
          fmt::format("it cannot replace {}; pass its object to a constructor, best as an interface", method.title()));
    answers_[std::string(method.member.name)].push_back(
        is_input ? source_of(binding_.sources[event.subject].values[event.position], method.result())
                 : source_of(weave_.stubs[event.subject].domain[event.position]));
  }

  std::string call_of(const Event& entered) {
    const Action& action = binding_.actions[entered.subject];
    const DriverCall& call = weave_.calls[entered.subject];
    const std::vector<std::string_view> types = action.method->parameters();
    std::vector<std::string> arguments(types.size());
    for (std::size_t i = 0; i < action.slots.size(); ++i) {
      if (action.slots[i].field == nullptr)
        arguments[action.slots[i].parameter] = source_of(entered.arguments[i], action.slots[i].type);
    }
    for (std::size_t i = 0; i < types.size(); ++i) {
      if (arguments[i].empty()) arguments[i] = source_of(call.arguments[i], types[i]);
    }
    for (std::size_t i = 0; i < action.slots.size(); ++i) {
      const Slot& slot = action.slots[i];
      if (slot.field != nullptr)
        arguments[slot.parameter] =
            with_field(arguments[slot.parameter], *slot.field, source_of(entered.arguments[i], slot.type));
    }
    if ((action.method->member.access & java::flag::is_private) != 0)
      cannot_follow(action.method->title() + " is private");
    return fmt::format("{}.{}({})",
                       call.receiver ? source_of(*call.receiver) : type_name(action.method->owner->descriptor()),
                       action.method->member.name, fmt::join(arguments, ", "));
  }

  [[nodiscard]] std::string observed(const Path& path) const {
    std::vector<std::string> roots;
    roots.reserve(weave_.shared.size());
    for (std::size_t i = 0; i < weave_.shared.size(); ++i) roots.push_back(", " + shared_name(i));
    std::string text =
        path.is_static() ? "null"
                         : fmt::format("find({}{})", java_string(java::dotted(path.root->name)), fmt::join(roots, ""));
    for (const Path::Access& access : path.accesses) {
      if (access.field != nullptr) {
        text = fmt::format("field({}, {}).get({})", java_string(java::dotted(access.field->owner->name)),
                           java_string(access.field->member.name), text);
      } else if (access.getter != nullptr) {
        std::vector<std::string> types;
        std::string arguments;
        for (const std::string_view type : access.getter->parameters()) {
          arguments += ", " + source_of(access.arguments[types.size()], type);
          types.push_back(type_name(type) + ".class");
        }
        text = fmt::format("call({}, {}, {}, new Class<?>[] {{{}}}{})", text,
                           java_string(java::dotted(access.getter->owner->name)),
                           java_string(access.getter->member.name), fmt::join(types, ", "), arguments);
      } else {
        text = access.index ? fmt::format("java.lang.reflect.Array.get({}, {})", text, *access.index)
                            : fmt::format("java.lang.reflect.Array.getLength({})", text);
      }
    }
    return text;
  }

  [[nodiscard]] std::string expected(const std::string& name, std::string_view type) const {
    const JavaValue value = vocabulary().value_of(name, type).value_or(JavaValue{JavaValue::Form::text, 0, name});
    return java_string(value.text.empty() && value.form != JavaValue::Form::text ? value.show() : value.text);
  }

  void write_call(const Event& entered, const Event& ended) {
    for (const auto& [method, values] : std::exchange(answers_, {}))
      line(fmt::format("answer({}, {}{});", java_string(method), values.size() == 1 ? "(Object) " : "",
                       fmt::join(values, ", ")));
    const Move& move = ended.move;
    const std::string call = call_of(entered);
    const std::string rule = java_string(move.name());
    if (move.reply != nullptr && !move.reply->thrown.empty()) {
      line(fmt::format("assertThrows({}.class, () -> {}, {});",
                       type_name(binding_.exceptions.at(move.reply->thrown)->descriptor()), call, rule));
    } else if (move.reply != nullptr) {
      line(fmt::format("assertEquals({}, text({}), {});",
                       expected(move.shown_result(), binding_.actions[entered.subject].method->result()), call, rule));
    } else {
      line(fmt::format("{}; // {}", call, java_text(move.name())));
    }
    if (ended.form != Event::Form::fails || found_.form != Disagreement::Form::value || !found_.observer) return;
    const Observer& observer = binding_.observers[*found_.observer];
    const Integer wanted = comparison_.monitor.specification().read(move.next, observer.variable, observer.element);
    line(fmt::format("Object actual = {};", observed(observer.path)));
    line(
        fmt::format("assertEquals({}, text(actual), {});",
                    expected(binding_.design().variables[observer.variable].domain->show(wanted), observer.path.type()),
                    java_string(observer.cell.text)));
  }

  const Comparison& comparison_;
  const Binding& binding_;
  const Weave& weave_;
  const Story& story_;
  const Disagreement& found_;
  std::string package_;  // with its last slash
  std::vector<const Method*> replaced_;
  std::set<const Class*> answerable_;
  std::map<std::string, std::vector<std::string>> answers_;  // for the next call
  std::string body_;
};

}  // namespace

std::string unit_test_of(const Comparison& comparison, const Story& story, const std::string& class_name) {
  return TestWriter(comparison, story).write(class_name);
}

}  // namespace hanrei::conformance
