#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <numbers>

#include "notations/vdm/machine/machine.hpp"
#include "notations/vdm/runtime/numbers.hpp"
#include "notations/vdm/runtime/showing.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

// What the standard libraries leave "not yet specified".
namespace hanrei::vdm::exec {
namespace {

// The arguments of a native, from 1; `self` is at 0.
struct NativeCall {
  Machine& machine;
  const Routine& routine;
  Values arguments;

  const Value& operator[](std::size_t index) const {
    if (index >= arguments.size())
      give_up(routine.name + " is declared with fewer parameters than the built-in one has");
    return arguments[index];
  }
  [[nodiscard]] std::string text(std::size_t index) const { return plain_text((*this)[index], machine.world.objects); }
  [[nodiscard]] std::string shown(std::size_t index) const { return show((*this)[index], machine.world.objects); }
};

Value pair_of(bool succeeded, Value value) {
  return make_list(Tag::tuple, std::array{boolean(succeeded), std::move(value)});
}

Value print(const NativeCall& call, std::string_view text, Value result) {
  if (call.machine.surroundings.print) call.machine.surroundings.print(text);
  return result;
}

// Of Java's formats, the position and the width count; every value is written as VDM.
std::string formatted(const NativeCall& call) {
  const std::string format = call.text(1);
  const Values values = expect(call[2], Tag::sequence).items();
  std::string text;
  std::size_t next = 0;
  for (std::size_t at = 0; at < format.size(); ++at) {
    const std::size_t end = format[at] == '%' ? format.find_first_not_of("0123456789$-.", at + 1) : std::string::npos;
    if (end == std::string::npos) {
      text += format[at];
      continue;
    }
    std::string_view options = std::string_view(format).substr(at + 1, end - at - 1);
    at = end;
    if (format[end] == '%' || format[end] == 'n') {
      text += format[end] == 'n' ? '\n' : '%';
      continue;
    }
    const std::size_t dollar = options.find('$');
    const auto index = dollar == std::string::npos
                           ? next++
                           : static_cast<std::size_t>(parse_integer(options.substr(0, dollar)).value_or(0) - 1);
    if (index >= values.size()) fail("the format asks for more values than it is given");
    options.remove_prefix(dollar == std::string::npos ? 0 : dollar + 1);
    const std::int64_t width = std::clamp<std::int64_t>(parse_integer(split(options, '.')[0]).value_or(0), -9999, 9999);
    const std::string value = plain_text(values[index], call.machine.world.objects);
    text += width < 0 ? fmt::format("{:<{}}", value, -width) : fmt::format("{:>{}}", value, width);
  }
  return text;
}

Value write_to_file(const NativeCall& call, const std::string& text) {
  Surroundings& around = call.machine.surroundings;
  const std::string name = call.text(1);
  if (name.empty()) return print(call, text, boolean(true));
  if (!around.print) {
    around.unwritten.insert(name);
    return boolean(true);
  }
  try {
    refuse_to_overwrite(name, around.inputs);
  } catch (const InputError& error) {
    fail(error.what());
  }
  const bool appends = call[3].is(Tag::quote) && quote_name(call[3]) == "append";
  std::ofstream file(name, appends ? std::ios::app : std::ios::trunc);
  if (!(file << text << std::flush)) around.last_error = "cannot write " + name;
  return boolean(file.good());
}

std::optional<std::string> file_text(const NativeCall& call) {
  Surroundings& around = call.machine.surroundings;
  if (around.unwritten.contains(call.text(1))) give_up("a check writes no files, so it cannot read one back");
  std::optional<std::string> text;
  try {
    text = decode(read_file(call.text(1), 64 * mebibyte), around.encoding);
  } catch (const InputError& error) {
    around.last_error = error.what();
  }
  call.machine.program.note_reading(std::hash<std::optional<std::string>>{}(text) +
                                    3 * std::hash<std::string>{}(call.text(1)));
  return text;
}

// Data may work out values, even functions, but it makes no object and names no function, operation or variable.
bool is_data(const Node& node) {
  const Definition* named = node.definition;
  const bool is_allowed = node.kind != Kind::create && node.candidates.empty() &&
                          (named == nullptr || named->is_local || named->kind <= DefinitionKind::local);
  return is_allowed && std::ranges::all_of(children(node), [](const Node* part) { return is_data(*part); });
}

Value value_from(const NativeCall& call, const std::optional<std::string>& text) {
  if (!text) return pair_of(false, nil());
  Machine& machine = call.machine;
  Routine*& routine = machine.surroundings.data[*text];
  try {
    if (routine == nullptr) {
      const Definition& expression = machine.program.specification().add_expression(*text);
      if (!is_data(*expression.body)) throw InputError({}, "the text is not a plain value");
      routine = &machine.program.routine(expression);
    }
  } catch (const InputError& error) {
    machine.surroundings.last_error = error.what();
    return pair_of(false, nil());
  }
  const Value value = machine.call(*routine, std::array{nil()});
  const TypeArguments& types = call.routine.origin.types;
  if (types.empty() || machine.has_type(value, *types[0].second)) return pair_of(true, value);
  machine.surroundings.last_error = brief(value) + " is not of type " + types[0].second->text;
  return pair_of(false, nil());
}

std::vector<std::string_view> lines_of(const std::string& text) {
  std::vector<std::string_view> lines = split(text, '\n');
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

Value read_csv_line(const NativeCall& call) {
  const auto text = file_text(call);
  if (!text) return pair_of(false, nil());
  const auto lines = lines_of(*text);
  const std::int64_t line = clamped_integer(call[2]);
  if (line >= 1 && line <= std::ssize(lines)) return value_from(call, fmt::format("[{}]", lines[line - 1]));
  call.machine.surroundings.last_error = fmt::format("{} has no line {}", call.text(1), line);
  return pair_of(false, nil());
}

Value write_csv_line(const NativeCall& call) {
  std::vector<std::string> cells;
  for (const Value& cell : expect(call[2], Tag::sequence).items()) cells.push_back(show(cell));
  return write_to_file(call, fmt::format("{}\n", fmt::join(cells, ",")));
}

// The generator of java.util.Random, whose documentation fixes it, so that a seed gives what it gives in the other
// tools.
constexpr std::uint64_t random_multiplier = 0x5DEECE66D;
constexpr std::uint64_t random_mask = (std::uint64_t{1} << 48U) - 1;

Value seed_random(const NativeCall& call, Value result) {
  const std::int64_t seed = clamped_integer(call[1]);
  call.machine.world.seed =
      small(seed == -1 ? -1 : static_cast<std::int64_t>((seed ^ random_multiplier) & random_mask));
  return result;
}

Value random_below(const NativeCall& call) {
  constexpr std::int64_t most_tried = 10'000;
  Machine& machine = call.machine;
  const std::int64_t bound = std::abs(clamped_integer(call[1]));
  if (machine.world.seed.payload() == -1 || bound == 0) return call[1];
  if (machine.program.mode().chooses) {
    if (bound > most_tried) give_up("a check tries every random number, and here there are more than 10,000");
    return small(static_cast<std::int64_t>(machine.choices->choose(bound)));
  }
  if (machine.program.mode().schedules) return small(0);
  std::uint64_t bits = 0;
  for (int half = 0; half < 2; ++half) {
    const std::uint64_t seed = ((machine.world.seed.payload() * random_multiplier) + 11) & random_mask;
    machine.world.seed = small(static_cast<std::int64_t>(seed));
    bits = (bits << 32U) + static_cast<std::int32_t>(seed >> 16U);
  }
  return small(std::abs(static_cast<std::int64_t>(bits) % bound));
}

const Class& class_of(const NativeCall& call, std::size_t index) {
  return *call.machine.layout_of(expect(call[index], Tag::object)).object_class;
}

std::vector<const Definition*> operations_without_parameters(const Class& object_class) {
  std::vector<const Definition*> operations;
  for (const Class* ancestor : object_class.lineage) {
    for (const Definition* member : ancestor->definitions) {
      if (member->kind == DefinitionKind::operation && member->type->parts.size() == 1 && !member->is_constructor &&
          !ancestor->is_library && &dispatch(object_class, *member) == member)
        operations.push_back(member);
    }
  }
  return operations;
}

Value test_names(const NativeCall& call) {
  Value names = make_cell(Tag::sequence, 0);
  for (const Definition* operation : operations_without_parameters(class_of(call, 1))) {
    if (operation->name.starts_with("test") && operation->name != "testCount")
      add_item(make_own(names, 1), make_string(operation->name));
  }
  return names;
}

Value test_called(const NativeCall& call, std::size_t object, const std::string& name) {
  for (const Definition* operation : operations_without_parameters(class_of(call, object))) {
    if (operation->name == name)
      return make_list(Tag::function, {&call[object], 1}, &call.machine.program.routine(*operation));
  }
  fail(fmt::format("class {} has no test '{}'", class_of(call, object).name, name));
}

Value own_test(const NativeCall& call) {
  const Value& fields = call.machine.world.objects[expect(call[0], Tag::object).payload()];
  const auto& names = fields.cell().shape->fields;
  const auto name = std::ranges::find(names, "fName", &Field::name);
  return test_called(call, 0, name == names.end() ? "" : plain_text(fields[name - names.begin()]));
}

Value new_test(Machine& machine, const Class& test_class) {
  return machine.construct(test_class, default_constructor(test_class), {nil()});
}

Value test_samples(const NativeCall& call) {
  Value samples = make_cell(Tag::sequence, 0);
  for (const Class& candidate : call.machine.program.spec().classes) {
    if (candidate.name != "TestCase" && std::ranges::count(candidate.lineage, "TestCase", &Class::name) > 0)
      samples =
          concatenate(std::move(samples), make_list(Tag::sequence, std::array{new_test(call.machine, candidate)}));
  }
  return samples;
}

Value caller_position(const NativeCall& call) {
  const std::vector<Frame>& frames = call.machine.current().frames;
  const Frame& caller = frames[frames.size() - std::min<std::size_t>(2, frames.size())];
  const Place place = call.machine.place_of(caller);
  const Definition* within = caller.routine->origin.definition;
  if (place.line == 0 || within == nullptr || within->owner == nullptr) return nil();
  return make_list(Tag::tuple, std::array{make_string(place.file), small(place.line), small(place.column),
                                          make_string(within->owner->name), make_string(within->name)});
}

template <auto Body>
Value native(Machine& machine, const Routine& routine, Values arguments) {
  return Body(NativeCall{machine, routine, arguments});
}

template <double (*Function)(double)>
Value on_real(const NativeCall& call) {
  return real(Function(to_double(call[1])));
}

using Call = const NativeCall&;
constexpr Native last_error =
    native<[](Call c) { return make_string(std::exchange(c.machine.surroundings.last_error, {})); }>;
constexpr Native print_line = native<[](Call c) { return print(c, c.text(1) + "\n", nothing()); }>;

constexpr auto natives = std::to_array<std::pair<std::string_view, Native>>({
    {"IO`writeval", native<[](Call c) { return print(c, c.shown(1) + "\n", boolean(true)); }>},
    {"IO`fwriteval", native<[](Call c) { return write_to_file(c, c.shown(2)); }>},
    {"IO`freadval", native<[](Call c) { return value_from(c, file_text(c)); }>},
    {"IO`echo", native<[](Call c) { return print(c, c.text(1), boolean(true)); }>},
    {"IO`fecho", native<[](Call c) { return write_to_file(c, c.text(2)); }>},
    {"IO`ferror", last_error},
    {"IO`print", native<[](Call c) { return print(c, c.text(1), nothing()); }>},
    {"IO`println", print_line},
    {"IO`printf", native<[](Call c) { return print(c, formatted(c), nothing()); }>},
    {"MATH`sin", native<on_real<std::sin>>},
    {"MATH`cos", native<on_real<std::cos>>},
    {"MATH`tan", native<on_real<std::tan>>},
    {"MATH`cot", native<[](Call c) { return real(1 / std::tan(to_double(c[1]))); }>},
    {"MATH`asin", native<on_real<std::asin>>},
    {"MATH`acos", native<on_real<std::acos>>},
    {"MATH`atan", native<on_real<std::atan>>},
    {"MATH`acot", native<[](Call c) { return real(std::atan(1 / to_double(c[1]))); }>},
    {"MATH`sqrt", native<on_real<std::sqrt>>},
    {"MATH`exp", native<on_real<std::exp>>},
    {"MATH`ln", native<on_real<std::log>>},
    {"MATH`log", native<on_real<std::log10>>},
    {"MATH`pi_f", native<[](Call /*c*/) { return real(std::numbers::pi); }>},
    {"MATH`fac", native<[](Call c) { return factorial(c[1]); }>},
    {"MATH`defined", native<[](Call c) { return boolean(!c[1].is(Tag::undefined)); }>},
    {"MATH`srand", native<[](Call c) { return seed_random(c, nothing()); }>},
    {"MATH`srand2", native<[](Call c) { return seed_random(c, c[1]); }>},
    {"MATH`rand", native<random_below>},
    {"VDMUtil`set2seq", native<[](Call c) { return make_list(Tag::sequence, expect(c[1], Tag::set).items()); }>},
    {"VDMUtil`val2seq_of_char", native<[](Call c) { return make_string(c.shown(1)); }>},
    {"VDMUtil`seq_of_char2val", native<[](Call c) { return value_from(c, c.text(1)); }>},
    {"VDMUtil`classname",
     native<[](Call c) { return c[1].is(Tag::object) ? make_string(class_of(c, 1).name) : nil(); }>},
    {"VDMUtil`get_file_pos", native<caller_position>},
    {"CSV`fwriteval", native<write_csv_line>},
    {"CSV`freadval", native<read_csv_line>},
    {"CSV`flinecount", native<[](Call c) {
       const auto text = file_text(c);
       return pair_of(text.has_value(), text ? small(std::ssize(lines_of(*text))) : nil());
     }>},
    {"CSV`ferror", last_error},
    {"TestCase`runTest", native<own_test>},
    {"TestCase`reflectionRunTest", native<[](Call c) { return test_called(c, 1, c.text(2)); }>},
    {"TestSuite`testNames", native<test_names>},
    {"TestSuite`getTestMethodNamed", native<test_names>},
    {"TestSuite`anotherOf", native<[](Call c) { return new_test(c.machine, class_of(c, 1)); }>},
    {"TestRunner`samples", native<test_samples>},
    {"TestRunner`println", print_line},
});

}  // namespace

// It goes by name, because many projects carry their own copies of the libraries.
Native find_native(const Definition& definition) {
  const auto* const found =
      std::ranges::find(natives, qualified_name(definition), &std::pair<std::string_view, Native>::first);
  return found == natives.end() ? nullptr : found->second;
}

}  // namespace hanrei::vdm::exec
