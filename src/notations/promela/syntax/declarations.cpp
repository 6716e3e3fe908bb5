#include "notations/promela/syntax/declarations.hpp"

#include <fmt/format.h>

#include <array>

#include "notations/promela/syntax/expressions.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::promela {
namespace {

using Kind = Scalar::Kind;
using NamedType = std::pair<std::string_view, Scalar>;

constexpr Integer most_elements = 1 << 20U;
constexpr Integer most_messages = 32767;
constexpr std::size_t most_fields = 4096;
constexpr std::size_t deepest_record = 64;

constexpr auto basic_types = std::to_array<NamedType>({{"bit", {Kind::number, {0, 1}}},
                                                       {"bool", {Kind::truth, {0, 1}}},
                                                       {"byte", {Kind::number, byte_range}},
                                                       {"pid", {Kind::number, byte_range}},
                                                       {"short", {Kind::number, {-32768, 32767}}},
                                                       {"int", {Kind::number, int_range}},
                                                       {"unsigned", {Kind::number, {0, 0}}},
                                                       {"mtype", {Kind::mtype, byte_range}},
                                                       {"chan", {Kind::channel, byte_range}}});

bool is_prefix(const Token& token) { return is_one_of(token.text, {"hidden", "show", "local"}); }

// A Declarator with only its type.
Declarator read_type(Reading& reading) {
  TokenStream& tokens = reading.tokens;
  if (const auto* record = reading.find<Declarator::Record>(tokens.peek().text)) return {tokens.take(), {}, *record};
  const auto* basic = std::ranges::find(basic_types, tokens.peek().text, &NamedType::first);
  if (basic == basic_types.end()) tokens.unexpected("a type");
  Declarator declarator{tokens.take(), basic->second};
  if (declarator.type.kind == Kind::mtype && tokens.accept(":")) {
    const auto [set, is_new] =
        reading.mtype_sets.try_emplace(tokens.expect_name("the name of an mtype").text, reading.spec.mtypes.size());
    if (is_new) reading.spec.mtypes.emplace_back();
    declarator.type.mtype = set->second;
  }
  return declarator;
}

void add_fields(const Reading& reading, const Declarator& declarator, std::vector<Scalar>& fields) {
  for (std::uint32_t i = 0; i < std::max(declarator.length, 1U); ++i) {
    if (fields.size() >= most_fields)
      reading.tokens.fail(reading.tokens.previous(),
                          fmt::format("the message is past the limit of {} fields", most_fields));
    if (!declarator.record) {
      fields.push_back(declarator.type);
      continue;
    }
    for (const Declarator& field : *declarator.record) add_fields(reading, field, fields);
  }
}

ChannelType read_channel_type(Reading& reading) {
  TokenStream& tokens = reading.tokens;
  ChannelType type{static_cast<std::uint32_t>(read_constant(reading, "the capacity of a channel", {0, most_messages}))};
  tokens.expect("]");
  tokens.expect("of");
  tokens.expect("{");
  do {
    if (tokens.peek().is("unsigned"))
      tokens.fail(tokens.peek(), "a field of a message cannot be 'unsigned'", "use byte or int");
    add_fields(reading, read_type(reading), type.fields);
  } while (tokens.accept(","));
  tokens.expect("}");
  // SPIN keeps a lone bit in a byte, and does not cut it.
  if (type.fields.size() == 1 && type.fields[0].range.max == 1) type.fields[0].range = byte_range;
  return type;
}

void read_initial_value(Reading& reading, Declarator& declarator) {
  TokenStream& tokens = reading.tokens;
  if (declarator.record) {
    reading.diagnostics.push_back({Severity::warning, reading.spec.sources.place_of(tokens.peek().at),
                                   "this value is not used: a record takes its first values from its typedef",
                                   "ignored"});
    read_value(reading);
  } else if (declarator.type.kind == Kind::channel && tokens.accept("[")) {
    declarator.channel = read_channel_type(reading);
  } else if (declarator.length > 0 && tokens.accept("{")) {
    do {
      declarator.initial.push_back(constant_term(read_constant(reading, "a value in a list", int_range)));
    } while (tokens.accept(","));
    tokens.expect("}");
  } else {
    declarator.initial.push_back(read_value(reading));
  }
}

// Before anything is spelled out, since each typedef can double the one before.
void measure(const Reading& reading, Declarator& declarator) {
  std::uint64_t each = 1;
  if (declarator.record) {
    each = 0;
    for (const Declarator& field : *declarator.record) {
      each += field.values;
      declarator.depth = std::max(declarator.depth, field.depth + 1);
    }
  }
  declarator.values = std::min<std::uint64_t>(each * std::max(declarator.length, 1U), most_elements + 1);
  if (declarator.depth >= deepest_record)
    reading.tokens.fail(declarator.name, fmt::format("records are nested past the limit of {}", deepest_record));
}

Declarator read_declarator(Reading& reading, Declarator declarator) {
  TokenStream& tokens = reading.tokens;
  const bool is_unsigned = declarator.name.is("unsigned");
  declarator.name = tokens.expect_name("a name to declare");
  if (is_unsigned) {
    tokens.expect(":");
    const Integer bits = read_constant(reading, "the width of an unsigned", {1, 32});
    declarator.type.range = bits == 32 ? int_range : Interval{0, (Integer{1} << bits) - 1};
  } else if (tokens.accept("[")) {
    declarator.length =
        static_cast<std::uint32_t>(read_constant(reading, "the length of an array", {1, most_elements}));
    tokens.expect("]");
    if (declarator.type.range.max == 1) declarator.type.range = byte_range;  // likewise an array of bits
  }
  measure(reading, declarator);
  if (tokens.accept("=")) read_initial_value(reading, declarator);
  return declarator;
}

// The numbers count down within each declaration.
void read_mtype_names(Reading& reading, const Declarator& type) {
  TokenStream& tokens = reading.tokens;
  if (reading.body != nullptr) tokens.fail(type.name, "mtype names must be declared outside any proctype");
  tokens.accept("=");
  tokens.expect("{");
  Tokens names;
  do {
    names.push_back(tokens.expect_name("a name"));
    while (tokens.accept(",")) continue;
  } while (!tokens.accept("}"));
  std::vector<std::string_view>& set = reading.spec.mtypes[type.type.mtype];
  for (; !names.empty(); names.pop_back()) {
    set.push_back(names.back().text);
    if (std::ssize(set) > byte_range.max) tokens.fail(type.name, "an mtype has at most 255 names");
    reading.declare(names.back(), MtypeName{type.type.mtype, std::ssize(set)});
  }
}

// `outer` has what the fields inherit.
Declared add_variables(Reading& reading, const Declarator& declarator, Variable outer) {
  const std::uint64_t length = std::uint64_t{outer.length} * std::max(declarator.length, 1U);
  if (reading.elements + (outer.length * declarator.values) > most_elements) {
    reading.tokens.fail({.at = outer.at},
                        fmt::format("the variables are past the limit of {} values", with_commas(most_elements)));
  }
  outer.length = static_cast<std::uint32_t>(length);
  outer.path.push_back({declarator.name.text, declarator.length});
  Declared declared{declarator.name.text, declarator.length, static_cast<std::uint32_t>(reading.spec.variables.size())};
  if (declarator.record) {
    for (const Declarator& field : *declarator.record) declared.fields.push_back(add_variables(reading, field, outer));
    return declared;
  }
  outer.type = declarator.type;
  outer.initial = declarator.initial;
  outer.channel = declarator.channel;
  reading.elements += length;
  reading.spec.variables.push_back(std::move(outer));
  if (reading.body != nullptr) reading.body->variables.push_back(declared.variable);
  return declared;
}

// As in SPIN 6.5.2: a scalar gets its value here, but of an array only the first element does. A record, a channel and
// a list of values are set once, when the process starts.
void add_late_step(Reading& reading, const Declarator& declarator, const Declared& declared, Sequence& late) {
  if (declarator.channel || declarator.initial.size() > 1) return;
  if (declarator.length > 1 && !declarator.initial.empty() &&
      (declarator.initial[0].form != Term::Form::constant || declarator.initial[0].value != 0)) {
    reading.diagnostics.push_back(
        {Severity::warning, reading.spec.sources.place_of(declarator.name.at),
         "after a statement, this sets only the first element, as in SPIN; declare the array first", "ignored"});
  }
  Statement step{.start = declarator.name, .text = reading.tokens.recorded(), .is_implicit = true};
  if (declarator.record) {
    step.terms.push_back(constant_term(1));
  } else {
    Variable& variable = reading.spec.variables[declared.variable];
    step.form = Statement::Form::assignment;
    step.terms.push_back(term_of(Term::Form::variable, constant_term(0)));
    step.terms.back().subject = declared.variable;
    step.terms.push_back(variable.initial.empty() ? constant_term(0) : variable.initial.front());
    variable.initial.clear();
    variable.is_assigned = true;
  }
  late.push_back(std::move(step));
}

}  // namespace

bool at_declaration(const Reading& reading) {
  const Token& token = reading.tokens.peek();
  return is_prefix(token) || std::ranges::count(basic_types, token.text, &NamedType::first) > 0 ||
         reading.find<Declarator::Record>(token.text) != nullptr;
}

void read_declaration(Reading& reading, Sequence* late) {
  TokenStream& tokens = reading.tokens;
  tokens.start_recording();
  const bool is_hidden = is_prefix(tokens.peek()) && tokens.take().is("hidden");
  const Declarator type = read_type(reading);
  if (type.name.is("mtype") && (tokens.peek().is("=") || tokens.peek().is("{"))) {
    read_mtype_names(reading, type);
    return;
  }
  do {
    const Declarator declarator = read_declarator(reading, type);
    const Declared declared = add_variables(
        reading, declarator, {.proctype = reading.proctype, .at = declarator.name.at, .is_hidden = is_hidden});
    reading.declare(declarator.name, declared);
    if (reading.proctype) reading.locals[*reading.proctype].push_back(declared);
    if (late != nullptr) add_late_step(reading, declarator, declared, *late);
  } while (tokens.accept(","));
}

void read_typedef(Reading& reading) {
  TokenStream& tokens = reading.tokens;
  const Token name = tokens.expect_name("the name of the typedef");
  tokens.expect("{");
  tokens.in_body = true;
  std::vector<Declarator> fields;
  std::set<std::string_view> names;
  do {
    if (is_prefix(tokens.peek())) tokens.take();
    const Declarator type = read_type(reading);
    do {
      const Token field = fields.emplace_back(read_declarator(reading, type)).name;
      if (!names.insert(field.text).second) tokens.fail(field, "there is already a field " + quoted_text(field.text));
    } while (tokens.accept(","));
    while (tokens.accept(";")) continue;
  } while (!tokens.accept("}"));
  tokens.in_body = false;
  reading.declare(name, std::make_shared<const std::vector<Declarator>>(std::move(fields)));
}

Term add_hidden_counter(Reading& reading, const Token& origin) {
  const Declarator counter{{.text = "(for)"}, {Kind::number, {0, most_messages}}};
  Term term = term_of(Term::Form::variable, constant_term(0));
  term.subject =
      add_variables(reading, counter, {.proctype = reading.proctype, .at = origin.at, .is_assigned = true}).variable;
  return term;
}

}  // namespace hanrei::promela
