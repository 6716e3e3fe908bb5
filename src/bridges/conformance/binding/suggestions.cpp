#include <fmt/format.h>

#include <algorithm>

#include "bridges/conformance/binding/binding.hpp"
#include "bridges/conformance/code/library_calls.hpp"
#include "notations/tables/decisions/rules.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"

namespace hanrei::conformance {
namespace {

// "removeLast" and "remove last" are both "remove" and "last". Verbs that mean the same become one.
std::vector<std::string> words_of(std::string_view name) {
  std::string spaced;
  for (const char c : name) {
    if (c >= 'A' && c <= 'Z' && !spaced.empty() && spaced.back() >= 'a') spaced += ' ';
    spaced += c == '_' || c == '-' ? ' ' : c;
  }
  const std::string lower = lower_ascii(spaced);
  std::vector<std::string> words;
  for (const std::string_view word : split(lower, ' ')) {
    if (word.empty()) continue;
    words.emplace_back(is_one_of(word, {"delete", "erase", "drop", "削除"})                          ? "remove"
                       : is_one_of(word, {"insert", "append", "create", "register", "追加", "登録"}) ? "add"
                       : is_one_of(word, {"reset", "クリア"})                                        ? "clear"
                                                                                                     : word);
  }
  return words;
}

double likeness(const std::string& action, const Method& method) {
  if (loosely(action) == loosely(method.member.name)) return 3;
  const std::vector<std::string> wanted = words_of(action);
  const std::vector<std::string> own = words_of(method.member.name);
  const auto shared = std::ranges::count_if(wanted, [&](const std::string& word) {
    return std::ranges::count(own, word) > 0 || (word.size() > 4 && near_miss(word, own));
  });
  return 2 * static_cast<double>(shared) / static_cast<double>(std::max<std::size_t>(1, wanted.size() + own.size()));
}

// Who changes something, itself or through others, and who is called by such a one.
struct Effects {
  explicit Effects(const CodeBase& code) {
    for (const Class* type : code.own()) {
      for (const Method& method : type->methods) {
        for (std::size_t i = 0; i < method.instructions.size(); ++i) read(code, method, i);
      }
    }
    for (std::vector<const Method*> open(changing.begin(), changing.end()); !open.empty();) {
      const Method* method = open.back();
      open.pop_back();
      for (const Method* caller : method->is_constructor() ? std::set<const Method*>{} : callers[method]) {
        if (changing.insert(caller).second) open.push_back(caller);
      }
    }
  }

  void read(const CodeBase& code, const Method& method, std::size_t i) {
    const Op op = method.instructions[i].op;
    const Method* called = is_call(op) ? code.method(method.operand_of(i)) : nullptr;
    const bool changes = called != nullptr && called->owner->name.starts_with("java/util/") &&
                         (changes_container(*called) || called->member.name.starts_with("remove"));
    if (op == Op::putfield || op == Op::putstatic || changes) changing.insert(&method);
    for (const Method* body : called == nullptr ? std::vector<const Method*>{} : code.bodies_of(*called))
      callers[body].insert(&method);
  }

  [[nodiscard]] bool is_outermost(const Method& method) const {
    const auto found = callers.find(&method);
    return found == callers.end() ||
           std::ranges::all_of(found->second, [](const Method* caller) { return caller->member.name == "main"; });
  }

  std::set<const Method*> changing;
  std::map<const Method*, std::set<const Method*>> callers;
};

double fitness(const std::string& action, const Method* method, const Effects& effects) {
  const double score = likeness(action, *method);
  // Of a chain of like names, the outermost is the action.
  const auto callers = effects.callers.find(method);
  const bool is_inner =
      callers != effects.callers.end() &&
      std::ranges::any_of(callers->second, [&](const Method* caller) { return likeness(action, *caller) >= score; });
  const double simplicity = 0.01 / static_cast<double>(1 + method->parameters().size());
  return score == 0 ? 0 : score + (is_inner ? 0 : 0.3) + (effects.changing.contains(method) ? 0.2 : 0) + simplicity;
}

engine::Exhibit::Row row_for(const std::string& action, const Method& method, const std::string& remark) {
  const bool is_overloaded = std::ranges::count(method.owner->methods, method.member.name,
                                                [](const Method& other) { return other.member.name; }) > 1;
  return {{action, is_overloaded ? method.signature() : method.title(), "", remark}, method.place()};
}

}  // namespace

engine::Exhibit suggest_actions(const tables::Document& document, const CodeBase& code) {
  const Effects effects(code);
  std::vector<const Method*> open;
  for (const Class* type : code.own()) {
    for (const Method& method : type->methods) {
      const bool is_hidden = (method.member.access & (java::flag::is_private | java::flag::is_synthetic)) != 0;
      if (!is_hidden && !method.instructions.empty() && !method.member.name.starts_with('<') &&
          method.member.name != "main")
        open.push_back(&method);
    }
  }
  engine::Exhibit draft{"actions", "Actions", {"action", "method", "arguments", "remark"}};
  for (const tables::Record& record : document[tables::Reserved::actions]) {
    if (record["method"].text.empty()) continue;
    draft.rows.push_back(
        {{record["action"].text, record["method"].text, record["arguments"].text, "as it was"}, record.place});
    std::erase(open, &method_named(code, record["method"]));
  }
  for (const Text& event : tables::action_names(document)) {
    if (std::ranges::any_of(draft.rows, [&](const auto& row) { return row.cells.front() == event.text; })) continue;
    const auto best =
        std::ranges::max_element(open, {}, [&](const Method* method) { return fitness(event.text, method, effects); });
    if (best == open.end() || likeness(event.text, **best) == 0) {
      draft.rows.push_back({{event.text, "", "", "no method has a name like it"}, event.place, engine::Tone::doubtful});
      continue;
    }
    draft.rows.push_back(
        row_for(event.text, **best, likeness(event.text, **best) > 2 ? "the same name" : "a like name"));
    open.erase(best);
  }
  for (const Method* method : open) {
    const bool is_input = std::ranges::any_of(
        document[tables::Reserved::environment],
        [&](const tables::Record& record) { return contains(record["returned by"].text, method->title()); });
    if (effects.changing.contains(method) && effects.is_outermost(*method) && !is_input)
      draft.rows.push_back(
          row_for("※ " + std::string(method->member.name), *method, "it changes something, but no rule is about it"));
  }
  return draft;
}

}  // namespace hanrei::conformance
