#include <algorithm>

#include "bridges/extraction/domain/schema.hpp"
#include "notations/eventb/formulas/parser.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

// From Java's types to sets and constants.
namespace hanrei::extraction {
namespace {

constexpr std::size_t longest_string_name = 24;

std::string key_of(const JavaType& type) {
  std::string key = type.descriptor;
  for (const JavaType& argument : type.arguments) key += "<" + key_of(argument) + ">";
  return key;
}

// "OrderLine" becomes "ORDER_LINE".
std::string in_capitals(std::string_view name) {
  std::string result;
  bool follows_small = false;
  for (const char letter : name) {
    const bool is_small = letter >= 'a' && letter <= 'z';
    if (follows_small && is_ascii_letter(letter) && !is_small) result += '_';
    result += is_small ? static_cast<char>(letter - 'a' + 'A') : letter;
    follows_small = is_small;
  }
  return result;
}

std::optional<Shape::Kind> scalar_kind(const JavaType& type) {
  const std::string_view name = type.class_name();
  if (is_one_of(type.descriptor, {"I", "J", "S", "B", "C"}) ||
      is_one_of(name, {"java/lang/Integer", "java/lang/Long", "java/lang/Short", "java/lang/Byte",
                       "java/lang/Character", "java/math/BigInteger"}))
    return Shape::Kind::integer;
  if (type.descriptor == "Z" || name == "java/lang/Boolean") return Shape::Kind::boolean;
  if (name == "java/math/BigDecimal") return Shape::Kind::decimal;
  if (is_one_of(name, {"java/time/Instant", "java/time/LocalDate", "java/time/LocalDateTime", "java/time/LocalTime",
                       "java/time/YearMonth"}))
    return Shape::Kind::moment;
  return std::nullopt;
}

}  // namespace

bool Namer::is_free(const std::string& name) const {
  if (taken_.contains(name) || !eventb::is_identifier(name) || eventb::is_text_keyword(name)) return false;
  return eventb::in_unicode(name) == name;
}

std::string Namer::take(std::string_view wanted, std::string_view prefix) {
  std::string stem;
  while (!wanted.empty()) {
    const std::string_view letter = wanted.substr(0, std::max<std::size_t>(1, first_character_length(wanted)));
    stem += eventb::is_identifier("x" + std::string(letter)) ? letter : "_";
    wanted.remove_prefix(letter.size());
  }
  if (stem.empty() || is_digit(stem.front())) stem.insert(0, "x");
  std::string name = stem;
  if (!is_free(name) && !taken_.contains(name)) name += "_";
  if (!is_free(name) && !prefix.empty()) return take(std::string(prefix) + "_" + stem);
  for (int count = 2; !is_free(name); ++count) name = stem + "_" + std::to_string(count);
  taken_.insert(name);
  return name;
}

std::vector<Leaf> Shape::leaves() const {
  if (!is(Kind::composite)) return {{static_cast<Leaf::Kind>(kind), descriptor}};
  std::vector<Leaf> all;
  for (const auto& [field, part] : parts) {
    for (Leaf& leaf : part->leaves()) {
      leaf.path.insert(leaf.path.begin(), field);
      all.push_back(std::move(leaf));
    }
  }
  return all;
}

const Shape& Schema::shape_of(const JavaType& type) {
  const bool is_generic =
      container_of(type.class_name()) != Container::none || type.class_name() == "java/util/Optional";
  const auto [entry, is_new] = shapes_.try_emplace(is_generic ? key_of(type) : type.descriptor);
  if (is_new) describe(entry->second, type);
  return entry->second;
}

void Schema::give_carrier(Shape& shape) {
  const std::string title = java::source_name(shape.descriptor);
  const std::string name = namer.take(in_capitals(replace_all(title.substr(title.rfind('.') + 1), "[]", "Array")));
  names.push_back({name, Name::Meaning::type, shape.descriptor});
  shape.sort = Type::carrier(name);
}

void Schema::describe(Shape& shape, const JavaType& type) {
  shape.descriptor = type.descriptor;
  shape.type = survey.code().of_type(type.descriptor);
  const auto argument = [&](std::size_t i) {
    return &shape_of(i < type.arguments.size() ? type.arguments[i] : JavaType{"Ljava/lang/Object;"});
  };
  shape.container = container_of(type.class_name());
  if (shape.container != Container::none || type.class_name() == "java/util/Optional") {
    shape.kind = shape.container == Container::none ? Shape::Kind::optional : Shape::Kind::collection;
    shape.key = shape.container == Container::map ? argument(0) : nullptr;
    shape.element = argument(shape.key != nullptr ? 1 : 0);
    return;
  }
  if (const auto kind = scalar_kind(type)) {
    shape.kind = *kind;
    shape.sort = shape.is_number() ? Type::integer() : Type::boolean();
    shape.has_exact_equality = !shape.is(Shape::Kind::decimal);  // 1.0 does not equal 1.00
    shape.is_storable = true;
    return;
  }
  if (shape.type != nullptr && shape.type->super_name == "java/lang/Enum" && !shape.type->enum_constants().empty()) {
    shape.kind = Shape::Kind::enumeration;
    shape.has_exact_equality = shape.is_storable = true;
    give_carrier(shape);
    Formulas constants;
    for (const std::string& name : shape.type->enum_constants()) constants.push_back(enum_constant(shape, name));
    reasoner.declare_enum(shape.sort, std::move(constants));
    return;
  }
  if (shape.type != nullptr && shape.type->is_own()) describe_own(shape);
  if (shape.is(Shape::Kind::instance) || shape.is(Shape::Kind::token)) give_carrier(shape);
  if (!shape.is(Shape::Kind::token)) return;
  shape.has_exact_equality = true;
  // What can change in place is left out, since one member of a set would stand for all its values.
  const std::string_view name = type.class_name();
  shape.is_storable = !name.empty() && !name.starts_with("java/util/concurrent/") &&
                      !name.starts_with("java/util/function/") &&
                      !is_one_of(name, {"java/lang/Double", "java/lang/Float", "java/lang/StringBuilder",
                                        "java/lang/Object", "java/util/BitSet"});
}

bool Schema::compares_all_fields(const Class& type) {
  const Method* equals = survey.own_method(type, "equals", "(Ljava/lang/Object;)Z");
  if (equals == nullptr) return false;
  if (type.super_name == "java/lang/Record" && equals->instructions.size() == 4 &&
      equals->instructions[2].op == java::Op::invokedynamic)
    return true;
  const Effects& effects = survey.effects_of(*equals);
  const auto calculates = [](const java::Instruction& at) { return is_between(at.op, java::Op::iadd, java::Op::lxor); };
  return std::ranges::none_of(equals->instructions, calculates) &&
         std::ranges::all_of(survey.fields_of(type), [&](const Field* field) { return effects.read.contains(field); });
}

void Schema::describe_own(Shape& shape) {
  const Class& type = *shape.type;
  if (const Class* stored = survey.stored_by(type)) {
    const Shape& element = shape_of(stored->descriptor());
    const auto uses_it = [&](const Class* service) {
      return survey.repositories_used_by(*service).contains(&survey.repository_of(type));
    };
    if (element.is_storable && std::ranges::any_of(root.services, uses_it)) shape.kind = Shape::Kind::repository;
    shape.element = &element;
    return;
  }
  if (holds(&type)) {
    shape.kind = Shape::Kind::instance;
    shape.is_storable = true;
    shape.has_exact_equality = survey.own_method(type, "equals", "(Ljava/lang/Object;)Z") == nullptr;
    return;
  }
  if (&type == root.type || type.name.ends_with("Id") || type.name.ends_with("ID") ||
      survey.implementations_of(type) != std::vector{&type} || survey.is_mutable(type))
    return;
  // While this is worked out, a class that contains itself finds a shape that cannot be stored.
  shape.kind = Shape::Kind::repository;
  bool is_exact = compares_all_fields(type);
  std::vector<std::pair<const Field*, const Shape*>> parts;
  for (const Field* field : survey.fields_of(type)) {
    const Shape& part = shape_of(type_of(*field));
    const bool is_kept = part.is_storable && !findings.is_nullable(*field) && !findings.untracked.contains(field);
    if (is_kept) parts.emplace_back(field, &part);
    is_exact &= is_kept && part.has_exact_equality;
  }
  shape.kind = Shape::Kind::token;
  if (std::ranges::all_of(parts, [](const auto& part) { return part.second->is(Shape::Kind::token); })) return;
  shape.kind = Shape::Kind::composite;
  shape.parts = std::move(parts);
  shape.has_exact_equality = is_exact;
  shape.is_storable = true;
  for (const Leaf& leaf : shape.leaves()) {
    const Type& sort = shape_of(leaf.descriptor).sort;
    shape.sort = shape.sort.is(Type::Kind::none) ? sort : Type::pair_of(shape.sort, sort);
  }
}

Formula Schema::enum_constant(const Shape& shape, std::string_view name) {
  Formula& constant = constants_[{shape.descriptor, std::string(name)}];
  if (constant) return constant;
  names.push_back(
      {namer.take(name, shape.sort.name()), Name::Meaning::enum_constant, shape.descriptor, std::string(name)});
  return constant = eventb::identifier({"@" + names.back().name, shape.sort});
}

Formula Schema::string_constant(std::string_view text) {
  const Shape& shape = shape_of("Ljava/lang/String;");
  Formula& constant = constants_[{shape.descriptor, std::string(text)}];
  if (constant) return constant;
  const std::string whole = java::utf8_of(java::utf16_of(text));
  const std::string name = whole.size() > longest_string_name ? "long" : whole.empty() ? "empty" : whole;
  names.push_back({namer.take("text_" + name), Name::Meaning::string, shape.descriptor, whole});
  return constant = eventb::identifier({"@" + names.back().name, shape.sort});
}

Formula Schema::unit() {
  Formula& constant = constants_[{}];
  if (constant) return constant;
  names.push_back({namer.take("ONE", "DECIMAL"), Name::Meaning::unit, "Ljava/math/BigDecimal;"});
  return constant = eventb::identifier({"@" + names.back().name, Type::integer()});
}

const Name& Schema::meaning_of(const Formula& constant) const {
  return *std::ranges::find(names, constant->name.substr(1), &Name::name);
}

}  // namespace hanrei::extraction
