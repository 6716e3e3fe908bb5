#include "bridges/conformance/binding/binding.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "notations/tables/design/build.hpp"
#include "notations/tables/layout/vocabulary.hpp"
#include "notations/tables/loading.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::conformance {
namespace {

using tables::Expr;
using tables::Record;
using tables::Reserved;

constexpr std::uint64_t most_values = 4096;

bool mentions(const tables::Document& document, const std::string& name) {
  for (const tables::DrawnTable& table : document.drawn) {
    for (int row = 0; row < table.sheet.rows(); ++row) {
      for (int column = 0; column < table.sheet.columns(); ++column) {
        if (contains(table.sheet.text(row, column), name)) return true;
      }
    }
  }
  return false;
}

// The numbers that an input is compared with, and their neighbours.
void add_boundaries(const Expr& expression, std::uint32_t input, std::set<Integer>& points) {
  constexpr std::uint64_t most_borrowed = 16;
  tables::InputSet inputs;
  tables::add_inputs(expression, inputs);
  if (!inputs.contains(input)) return;
  if (expression->form != guarded::Form::binary || !is_comparison(expression->op)) {
    for (const Expr& operand : expression->operands) add_boundaries(operand, input, points);
    return;
  }
  for_each_part(expression, [&](const Expr& part) {
    const guarded::Interval range = part->range;
    const bool is_other =
        part->form == guarded::Form::load || (part->form == guarded::Form::local && part->id != input);
    if (is_other && range.size() <= most_values * most_values) {
      points.insert({range.min, range.min + 1, range.max, range.max + 1});
      for (Integer value = range.min; range.size() <= most_borrowed && value < range.max; ++value) points.insert(value);
    }
    for (const Expr& operand : part->form == guarded::Form::binary ? part->operands : std::vector<Expr>{}) {
      if (const auto known = operand.constant(); known && *known > -(Integer{1} << 62) && *known < Integer{1} << 62)
        points.insert({*known - 1, *known, *known + 1});
    }
  });
}

class Binder {
 public:
  Binder(Binding& binding, const tables::Document& document, const Budget& budget, Diagnostics& diagnostics)
      : binding_(binding),
        code_(*binding.code),
        vocabulary_(binding.vocabulary),
        document_(document),
        budget_(budget),
        diagnostics_(diagnostics) {}

  void bind(const engine::Request& request) {
    if (document_[Reserved::actions].empty()) {
      throw InputError({request.paths.front()}, "there is no Actions table to say which method each action is",
                       "add one with the columns 'action' and 'method'; --suggest drafts it");
    }
    for (const Record& record : document_[Reserved::actions]) errors_.attempt([&] { find_method(record); });
    errors_.throw_if_any();
    tables::Design design = tables::build_design(document_, request.definitions, budget_, diagnostics_, &signatures_);
    binding_.conditions = tables::add_conditions(request.conditions, design);
    binding_.system = tables::flatten(std::make_shared<const tables::Design>(std::move(design)), budget_);
    refuse_queues();
    tables::lint_system(binding_.system, budget_, diagnostics_);
    // Every event of a state table is an action here, and a row of the Glossary may pair a value with a constant.
    std::erase_if(diagnostics_, [](const Diagnostic& finding) {
      return is_one_of(finding.code, {"event-never-sent", "unused-phrase", "sampled"});
    });
    for (const Record& record : document_[Reserved::environment]) errors_.attempt([&] { bind_source(record); });
    for (const Reserved table : {Reserved::machines, Reserved::variables}) {
      for (const Record& record : document_[table])
        errors_.attempt(
            [&] { bind_observer(record[table == Reserved::machines ? "machine" : "name"], record["observed as"]); });
    }
    for (std::size_t i = 0; i < binding_.actions.size(); ++i)
      errors_.attempt([&] { bind_action(binding_.actions[i], document_[Reserved::actions][i]); });
    errors_.attempt([&] { require_methods(); });
    errors_.throw_if_any();
  }

 private:
  [[nodiscard]] const tables::Design& design() const { return binding_.design(); }

  [[nodiscard]] bool is_simple(std::string_view type) const {
    return vocabulary_.sort_of(type) != Sort::other && type != "Ljava/util/Optional;";
  }

  [[nodiscard]] tables::DomainRef domain_of(std::string_view type) const {
    const Integer limit = Integer{1} << (is_one_of(unboxed(type), {"I", "S", "B"}) ? 31 : 61);
    switch (vocabulary_.sort_of(type)) {
      case Sort::truth: return tables::boolean_domain();
      case Sort::number: return tables::range_domain({-limit, limit - 1});
      case Sort::constant: return tables::names_domain(spelled_constants(type));
      default: return nullptr;
    }
  }

  // In the specification's own spelling, where it has one.
  [[nodiscard]] std::vector<std::string> spelled_constants(std::string_view type) const {
    std::vector<std::string> written;
    for (const Record& record : document_[Reserved::variables])
      std::ranges::move(tables::list_items(record["type"].text), std::back_inserter(written));
    for (const Record& record : document_[Reserved::environment])
      std::ranges::move(tables::list_items(record["values"].text), std::back_inserter(written));
    std::set<std::string> words;
    for (const tables::DrawnTable& table : document_.drawn) {
      for (int row = 0; table.is_machine && row < table.sheet.rows(); ++row) {
        for (int column = 0; column < table.sheet.columns(); ++column) {
          for (const tables::Token& token : tables::Lexer().tokens(table.sheet.text(row, column)))
            words.insert(token.text);
        }
      }
    }
    std::vector<std::string> names = code_.of_type(type)->enum_constants();
    for (std::string& name : names) {
      const auto means_it = [&](const std::string& word) {
        return vocabulary_.means(word, {JavaValue::Form::constant, 0, name});
      };
      if (const auto declared = std::ranges::find_if(written, means_it); declared != written.end()) {
        name = *declared;
      } else if (const auto used = std::ranges::find_if(words, means_it);
                 used != words.end() && !words.contains(name)) {
        name = *used;
      }
    }
    return names;
  }

  void find_method(const Record& record) {
    const Text name = record.required("action");
    const Text cell = record.required("method");
    const std::string label = single_line(name.text);
    Action action{contains(label, ":") ? std::string(trim(label.substr(0, label.find('(')))) : label, cell.place,
                  &method_named(code_, cell), class_before_method(code_, cell)};
    for (const Action& other : binding_.actions) {
      if (other.name == action.name)
        throw InputError(name.place, quoted_text(action.name) + " is listed twice", "keep one row");
      if (other.method == action.method)
        throw InputError(cell.place,
                         fmt::format("{} is already the action {}", action.method->title(), quoted_text(other.name)),
                         "make them one action, and tell its cases apart by a condition on the parameters");
    }
    if (!action.method->owner->is_own() && action.method->owner->file && code_.bodies_of(*action.method).empty())
      throw InputError(cell.place, action.method->title() + " is not in the code that was given",
                       "bind a method of your own, or add its class to --code");
    add_slots(action);
    std::vector<tables::Parameter>& parameters = signatures_[action.name];
    for (const Slot& slot : action.slots) parameters.push_back({slot.name, domain_of(slot.type)});
    binding_.actions.push_back(std::move(action));
  }

  void add_slots(Action& action) const {
    const std::vector<std::string_view> types = action.method->parameters();
    const std::vector<const Method*> bodies = code_.bodies_of(*action.method);
    for (std::size_t i = 0; i < types.size(); ++i) {
      std::string own = action.method->parameter_names[i];
      if (own.empty() && !bodies.empty()) own = bodies.front()->parameter_names[i];
      if (own.empty()) own = fmt::format("arg{}", i);
      if (is_simple(types[i])) action.slots.push_back({own, i, nullptr, types[i]});
      const Class* type = code_.of_type(types[i]);
      for (const Class* ancestor :
           type == nullptr || is_simple(types[i]) ? std::vector<const Class*>{} : code_.lineage(*type)) {
        for (const Field& field : ancestor->fields) {
          const std::string path = fmt::format("{}.{}", own, field.member.name);
          if (ancestor->is_own() && !field.is_static() && is_simple(field.member.descriptor) &&
              mentions(document_, path))
            action.slots.push_back({path, i, &field, field.member.descriptor});
        }
      }
    }
  }

  void refuse_queues() const {
    for (const tables::Machine& machine : design().machines) {
      if (machine.queue || machine.count > 1)
        throw InputError(machine.place,
                         fmt::format("{} has {}, which cannot be compared with code", machine.name,
                                     machine.queue ? "events sent to it" : "instances"),
                         "let each event be a call of a method");
    }
  }

  void bind_source(const Record& record) {
    const Text cell = record["returned by"];
    if (tables::is_nothing(cell.text)) return;
    const std::string name = single_line(record["name"].text);
    const auto* symbol = std::get_if<tables::Symbols::EnvironmentVariable>(design().symbols->find(name));
    if (symbol == nullptr || !symbol->dimensions.empty())
      throw InputError(cell.place, "an array cannot be returned by a method", "give each element a row");
    Source source{name, cell.place, symbol->first_input, &method_named(code_, cell)};
    if (std::ranges::count(binding_.sources, source.method, &Source::method) > 0 || binding_.action_of(*source.method))
      throw InputError(cell.place, source.method->title() + " is already bound to something else");
    const Domain& domain = *design().inputs[source.input].domain;
    if (const std::string misfit = vocabulary_.misfit(domain, source.method->result()); !misfit.empty())
      throw InputError(cell.place,
                       fmt::format("{} cannot return {}: {}", source.method->signature(), quoted_text(name), misfit),
                       "name a method that gives the value itself");
    source.values = values_in(domain, source.method->result(), cell.place);
    binding_.sources.push_back(std::move(source));
  }

  [[nodiscard]] std::vector<JavaValue> values_in(const Domain& domain, std::string_view type,
                                                 const Place& place) const {
    if (domain.stored.size() > most_values)
      throw InputError(
          place, fmt::format("{} is more than the limit of {} values to try", domain.show(), with_commas(most_values)),
          "list the values that the rules tell apart");
    std::vector<JavaValue> values;
    for (Integer stored = domain.stored.min; stored <= domain.stored.max; ++stored) {
      const auto value = vocabulary_.value_of(domain.show(stored), type);
      if (!value)
        throw InputError(place, fmt::format("{} is no value of the type {}", quoted_text(domain.show(stored)),
                                            java::source_name(type)));
      values.push_back(*value);
    }
    return values;
  }

  void bind_observer(const Text& name, const Text& cell) {
    if (tables::is_nothing(cell.text)) return;
    const std::string bare = tables::table_name(single_line(name.text.substr(0, name.text.find('['))));
    const auto variable = std::ranges::find(design().variables, bare, &tables::Variable::name);
    if (variable == design().variables.end())
      throw InputError(name.place, quoted_text(name.text) + " cannot be observed");
    for (std::size_t element = 0; element < variable->storage.length; ++element) {
      const Text text{tables::element_name(single_line(cell.text), variable->dimensions, element), cell.place};
      Path path = path_named(code_, vocabulary_, text, *variable->domain);
      if (!path.is_static() && !path.root->is_own())
        throw InputError(cell.place, path.root->title() + " is not in the code that was given",
                         "start at the class of your own that holds it");
      if (!path.is_static() && std::ranges::count(binding_.watched, path.root) == 0)
        binding_.watched.push_back(path.root);
      binding_.observers.push_back({tables::element_name(bare, variable->dimensions, element), text,
                                    variable->storage.id, element, std::move(path)});
    }
  }

  void find_event(Action& action, const Place& place) const {
    std::vector<std::string> names;
    std::size_t found = 0;
    for (std::size_t process = 0; process < binding_.system.processes.size(); ++process) {
      const std::vector<tables::Event>& events = design().machines[process].events;
      for (std::size_t event = 0; event < events.size(); ++event) {
        if (events[event].role != tables::Event::Role::external ||
            names.emplace_back(events[event].name) != action.name)
          continue;
        action.process = process;
        action.event = event;
        ++found;
      }
    }
    if (found == 0)
      throw InputError(place, "no rule is about the action " + quoted_text(action.name),
                       did_you_mean(action.name, names));
    if (found > 1)
      throw InputError(place, quoted_text(action.name) + " is an action of several tables that move apart",
                       "keep it in one");
  }

  void bind_action(Action& action, const Record& record) {
    find_event(action, record["action"].place);
    const tables::Machine& machine = design().machines[action.process];
    std::vector<Expr> read;
    const auto note = [&](const Expr& expression) { read.push_back(expression); };
    for (const auto& [key, cell] : machine.cells) {
      for (const tables::Alternative& alternative :
           key.second == action.event ? cell.alternatives : std::vector<tables::Alternative>{})
        note(alternative.guard);
    }
    for (const auto& options : binding_.system.processes[action.process].options) {
      for (const tables::Option& option : options) {
        if (option.event != action.event) continue;
        note(option.guard);
        for (const tables::Action& step : option.effect.actions) tables::for_each_expression(step, note);
        if (option.effect.reply) note(checked_reply(*option.effect.reply, action));
      }
    }
    tables::InputSet inputs;
    for (const Expr& expression : read) tables::add_inputs(expression, inputs);
    for (const std::uint32_t input : inputs) bind_input(input, machine.events[action.event], action);
    std::vector<tables::Parameter> given = tables::read_arguments(record["arguments"], {design(), *design().symbols});
    choose_arguments(action, given, record["arguments"].place, read);
  }

  [[nodiscard]] Expr checked_reply(const tables::Reply& reply, const Action& action) const {
    const Place& place = reply.text.place;
    if (!reply.thrown.empty()) {
      const Class* thrown = binding_.exceptions[reply.thrown] = &class_named(code_, {reply.thrown, place});
      if (!code_.is_subtype(*thrown, "java/lang/Throwable"))
        throw InputError(place, quoted_text(reply.thrown) + " is no exception");
      return 0;
    }
    const tables::Term& term = reply.value;
    const tables::DomainRef domain = term.names      ? term.names
                                     : term.is_truth ? tables::boolean_domain()
                                                     : tables::range_domain(term.value->range);
    const std::string_view type = action.method->result();
    const std::string misfit = type == "V" ? "it returns nothing" : vocabulary_.misfit(*domain, type);
    if (!misfit.empty() && (type == "V" || !term.names || term.is_literal))
      throw InputError(place, fmt::format("{} does not fit {}: {}", quoted_text(reply.text.text),
                                          action.method->signature(), misfit));
    return term.value;
  }

  void bind_input(std::uint32_t input, const tables::Event& event, Action& action) {
    const tables::Input& own = design().inputs[input];
    if (const auto source = std::ranges::find(binding_.sources, input, &Source::input);
        source != binding_.sources.end()) {
      source->is_read_by_rules = true;
      action.sources.push_back(source - binding_.sources.begin());
      return;
    }
    auto slot = own.role == tables::Input::Role::prose ? action.slots.end()
                                                       : std::ranges::find(action.slots, own.name, &Slot::name);
    if (slot == action.slots.end() && own.role == tables::Input::Role::parameter) {
      if (event.parameters.size() != action.slots.size())
        throw InputError(event.place,
                         fmt::format("{} is no parameter of {}", quoted_text(own.name), action.method->signature()),
                         "give it the name that it has in the code");
      slot = action.slots.begin() + (std::ranges::find(event.parameters, input) - event.parameters.begin());
    }
    if (slot == action.slots.end()) {
      if (own.role == tables::Input::Role::environment)
        throw InputError(action.place,
                         fmt::format("the rules of {} read {}, which no method gives", quoted_text(action.name),
                                     quoted_text(own.name)),
                         "fill in its 'returned by' in Environment");
      action.free_inputs.push_back(input);
      return;
    }
    if (const std::string misfit = vocabulary_.misfit(*own.domain, slot->type);
        !misfit.empty() && vocabulary_.sort_of(slot->type) != Sort::text)
      throw InputError(action.place, fmt::format("the parameter {} of {} does not fit: {}", quoted_text(slot->name),
                                                 action.method->title(), misfit));
    slot->input = input;
  }

  void choose_arguments(Action& action, std::span<const tables::Parameter> given, const Place& place,
                        std::span<const Expr> read) const {
    std::vector<std::string> names;
    names.reserve(action.slots.size());
    for (const Slot& slot : action.slots) names.push_back(slot.name);
    for (std::size_t i = 0; i < given.size(); ++i) {
      const auto slot =
          given[i].name.empty() ? i : static_cast<std::size_t>(std::ranges::find(names, given[i].name) - names.begin());
      if (slot >= names.size()) {
        throw InputError(place,
                         fmt::format("{} has no {} that takes plain values", action.method->signature(),
                                     given[i].name.empty() ? fmt::format("parameter {}", i + 1)
                                                           : "parameter " + quoted_text(given[i].name)),
                         names.empty() ? "leave the cell blank, or name a field, as in 'order.total: 0, 100'"
                                       : did_you_mean(given[i].name, names));
      }
      action.slots[slot].tried = values_in(*given[i].domain, action.slots[slot].type, place);
    }
    for (Slot& slot : action.slots) {
      if (slot.tried.empty()) slot.tried = usual_values(slot, read);
      const Sort sort = vocabulary_.sort_of(slot.type);
      slot.is_sampled =
          slot.tried.size() < (sort == Sort::truth      ? 2
                               : sort == Sort::constant ? code_.of_type(slot.type)->enum_constants().size()
                                                        : ~std::size_t{0});
    }
  }

  [[nodiscard]] std::vector<JavaValue> usual_values(const Slot& slot, std::span<const Expr> read) const {
    const Sort sort = vocabulary_.sort_of(slot.type);
    const tables::DomainRef domain = slot.input ? design().inputs[*slot.input].domain : domain_of(slot.type);
    std::set<Integer> points;
    if (domain && domain->stored.size() <= most_values && (sort != Sort::text || !domain->find(tables::other_value)))
      return values_in(*domain, slot.type, {});
    if (const auto input = slot.input) {
      for (const Expr& expression : read) add_boundaries(expression, *input, points);
    }
    std::vector<std::string> texts;
    if (sort == Sort::number) {
      if (points.empty()) points = slot.input ? std::set<Integer>{0, 1, 2} : std::set<Integer>{1};
      for (const Integer point : points) texts.push_back(std::to_string(point));
    } else {
      for (const Integer point : points) {
        if (domain->stored.contains(point) && !is_one_of(domain->show(point), {"null", tables::other_value}))
          texts.push_back(domain->show(point));
      }
      texts.emplace_back("?");
    }
    std::vector<JavaValue> values;
    for (const std::string& text : texts) {
      if (const auto value = vocabulary_.value_of(text, slot.type)) values.push_back(*value);
    }
    return values;
  }

  void require_methods() const {
    for (const tables::Machine& machine : design().machines) {
      for (const tables::Event& event : machine.events) {
        if (event.role == tables::Event::Role::external &&
            std::ranges::count(binding_.actions, event.name, &Action::name) == 0)
          throw InputError(event.place, fmt::format("the action {} has no method", quoted_text(event.name)),
                           "give it a row in Actions; --suggest drafts one");
      }
    }
  }

  Binding& binding_;
  const CodeBase& code_;
  const Vocabulary& vocabulary_;
  const tables::Document& document_;
  const Budget& budget_;
  Diagnostics& diagnostics_;
  tables::Signatures signatures_;
  ErrorCollector errors_;
};

}  // namespace

Binding::Binding(const engine::Request& request, const tables::Document& document,
                 std::shared_ptr<const CodeBase> code_base, const Budget& budget, Diagnostics& diagnostics)
    : code(std::move(code_base)), vocabulary(*code, document) {
  Binder(*this, document, budget, diagnostics).bind(request);
}

std::optional<std::size_t> Binding::action_of(const Method& method) const {
  for (std::size_t i = 0; i < actions.size(); ++i) {
    const Method& bound = *actions[i].method;
    if (&bound == &method ||
        (bound.member.name == method.member.name && std::ranges::count(code->bodies_of(bound), &method) > 0))
      return i;
  }
  return std::nullopt;
}

}  // namespace hanrei::conformance
