#include "bridges/conformance/binding/recipes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "notations/tables/design/symbols.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::conformance {
namespace {

constexpr int deepest_recipe = 8;

bool starts_with_any(std::string_view text, Words starts) { return remove_prefix(text, starts); }

Recipe literal(std::string_view type, JavaValue value = {}) {
  return {Recipe::Form::literal, std::string(type), std::move(value)};
}

bool is_injected(const Field& field) {
  return field.owner->is_own() && !field.is_static() &&
         std::ranges::any_of(
             field.owner->file->annotations(field.member.attributes), [](const java::Annotation& annotation) {
               return contains_any(annotation.type,
                                   {"/Autowired;", "/Inject;", "/Resource;", "/EJB;", "/PersistenceContext;"});
             });
}

}  // namespace

Outside::Outside(const Binding& binding, std::span<const std::string> opaque) : binding_(binding) {
  const CodeBase& code = *binding.code;
  const auto add_class = [&](const Class& type) {
    named_types_.insert(&type);
    for (const Method& method : type.methods) {
      if (method.member.name != "<clinit>") named_.insert(&method);
    }
  };
  for (const std::string& pattern : opaque) {
    const Place place{"--opaque " + pattern};
    const std::string stem = pattern.ends_with(".*") ? pattern.substr(0, pattern.size() - 2) : pattern;
    const auto is_in_package = [&](const Class* type) { return java::dotted(type->name).starts_with(stem + "."); };
    if (!code.named(stem).empty() || (!contains(stem, ".") && stem == pattern)) {
      add_class(class_named(code, {stem, place}));
    } else if (std::ranges::any_of(code.mentioned(), is_in_package)) {
      for (const Class* type : code.mentioned()) {
        if (is_in_package(type)) add_class(*type);
      }
    } else {
      const Method& method = method_named(code, {pattern, place});
      named_.insert(&method);
      std::ranges::copy(code.bodies_of(method), std::inserter(named_, named_.end()));
    }
  }
  for (const Class* type : code.own()) {
    for (std::size_t i = 0; i < type->file->constants.size(); ++i)
      reads_console_ |= type->file->constants[i].tag == java::Tag::field &&
                        type->file->member_name(i).owner == "java/lang/System" &&
                        type->file->member_name(i).name == "in";
  }
}

bool Outside::is_hollow(const Class& type) const {
  if (!type.file) return true;
  const bool is_foreign =
      starts_with_any(type.name, {"java/sql/", "javax/sql/", "javax/swing/", "java/awt/", "java/net/", "javax/net/",
                                  "javax/naming/", "java/rmi/", "java/util/logging/"}) ||
      (reads_console_ && type.name == "java/util/Scanner");
  const bool is_a_value = starts_with_any(
      type.name, {"java/net/URI", "java/net/URLEncoder", "java/net/URLDecoder", "java/sql/Date", "java/sql/Time"});
  return is_foreign && !is_a_value && !type.is_own() && !binding_.code->is_subtype(type, "java/lang/Throwable");
}

std::optional<std::size_t> Outside::source_of(const Method& method) const {
  for (std::size_t i = 0; i < binding_.sources.size(); ++i) {
    const Method& bound = *binding_.sources[i].method;
    if (&bound == &method ||
        (bound.member.name == method.member.name && std::ranges::count(binding_.code->bodies_of(bound), &method) > 0))
      return i;
  }
  return std::nullopt;
}

std::string_view Outside::reason(const Method& called, const Class& receiver) const {
  if (source_of(called)) return "an input";
  const bool is_inherited =
      named_types_.contains(&receiver) && called.owner != &receiver && called.owner->name != "java/lang/Object";
  if (named_.contains(&called) || is_inherited) return "--opaque";
  if (!called.owner->file) return "its class is missing";
  const bool reads_input =
      reads_console_ && called.owner->name == "java/io/BufferedReader" && called.member.name == "readLine";
  if (is_hollow(*called.owner) || called.owner->name == "java/nio/file/Files" || reads_input)
    return "it is outside the program";
  if (called.owner->is_own() && (called.member.access & java::flag::is_native) != 0) return "it is native";
  return called.is_abstract() && receiver.is_own() && !binding_.code->has_instances(receiver) ? "nothing implements it"
                                                                                              : "";
}

Recipe Maker::share(const Class& wanted, int depth) {
  const Class* concrete = implementation_of(wanted);
  const Class& type = concrete != nullptr ? *concrete : wanted;
  if (!shared_numbers_.contains(&type)) {
    Recipe recipe = make_object(type, true, depth);
    if (shared_numbers_.try_emplace(&type, shared_.size()).second) shared_.push_back(std::move(recipe));
  }
  return {.form = Recipe::Form::shared, .type = type.descriptor(), .shared = shared_numbers_[&type]};
}

Recipe Maker::argument(std::string_view type) {
  const Class* named = code_.of_type(type);
  if (named != nullptr && (shared_numbers_.contains(named) || shared_numbers_.contains(implementation_of(*named)) ||
                           std::ranges::count(binding_.watched, named) > 0))
    return share(*named);
  return make(type, "", false, 0);
}

// A test double is the one to take, if there are several.
const Class* Maker::implementation_of(const Class& type) const {
  const Class* best = nullptr;
  for (const Class* own :
       type.is_concrete() || type.origin == java::Origin::jdk ? std::span<const Class* const>() : code_.own()) {
    const bool is_anonymous = is_digit(own->name[own->name.find_last_of("$/") + 1]);
    if (!own->is_concrete() || is_anonymous || !code_.is_subtype(*own, type.name)) continue;
    if (best == nullptr || contains_any(own->name, {"Memory", "Fake", "Stub", "Mock"})) best = own;
  }
  return best;
}

// A parameter that is named like a constant or a variable of the specification gets its value.
Recipe Maker::simple(std::string_view type, const std::string& name) const {
  const tables::Design& design = binding_.design();
  std::vector<std::string> texts;
  for (const std::string& declared : design.symbols->names()) {
    if (name.empty() || !is_one_of(loosely(name), {loosely(declared), "initial" + loosely(declared)})) continue;
    const auto* symbol = design.symbols->find(declared);
    if (const auto* constant = std::get_if<tables::Symbols::Constant>(symbol)) {
      const Integer value = constant->term.value->range.min;
      texts.push_back(constant->term.is_truth ? tables::boolean_domain()->show(value) : std::to_string(value));
    } else if (const auto* variable = std::get_if<tables::Symbols::StateVariable>(symbol)) {
      texts.push_back(design.variables[variable->id].domain->show(design.variables[variable->id].initial.front()));
    }
  }
  const Sort sort = binding_.vocabulary.sort_of(type);
  texts.push_back(sort == Sort::constant ? code_.of_type(type)->enum_constants().front()
                  : sort == Sort::truth  ? "false"
                  : sort == Sort::number ? "0"
                                         : "a");
  for (const std::string& text : texts) {
    if (const auto value = binding_.vocabulary.value_of(text, type)) return literal(type, *value);
  }
  return literal(type);
}

Recipe Maker::known_call(const MemberName& name, std::vector<Recipe> parts) const {
  return {.form = Recipe::Form::call,
          .type = "L" + std::string(name.owner) + ";",
          .method = code_.method(name),
          .parts = std::move(parts)};
}

std::optional<Recipe> Maker::collection(const Class& type, const Recipe* element) const {
  if (type.name == "java/util/Optional") {
    return element == nullptr
               ? known_call({type.name, "empty", "()Ljava/util/Optional;"})
               : known_call({type.name, "ofNullable", "(Ljava/lang/Object;)Ljava/util/Optional;"}, {*element});
  }
  if (type.origin != java::Origin::jdk || !type.is_interface()) return std::nullopt;
  for (const char* name :
       {"java/util/ArrayList", "java/util/LinkedHashSet", "java/util/LinkedList", "java/util/LinkedHashMap"}) {
    if (!contains_any(type.name, {"java/util/", "Iterable"}) || !code_.is_subtype(*code_.find(name), type.name))
      continue;
    if (element == nullptr || contains(name, "Map")) return known_call({name, "<init>", "()V"});
    return known_call(
        {name, "<init>", "(Ljava/util/Collection;)V"},
        {known_call({"java/util/Collections", "singletonList", "(Ljava/lang/Object;)Ljava/util/List;"}, {*element})});
  }
  return std::nullopt;
}

Recipe Maker::make(std::string_view type, const std::string& name, bool shares, int depth) {
  const Sort sort = binding_.vocabulary.sort_of(type);
  if (sort != Sort::other && sort != Sort::any && !contains(type, "Atomic") && !contains(type, "Builder"))
    return simple(type, name);
  if (type.starts_with('[')) return {Recipe::Form::empty_array, std::string(type)};
  const Class* named = code_.of_type(type);
  if (named == nullptr || depth > deepest_recipe) return literal(type);
  if (shares && named->origin != java::Origin::jdk) return share(*named, depth);
  const Class* concrete = implementation_of(*named);
  return make_object(concrete != nullptr ? *concrete : *named, shares, depth);
}

Recipe Maker::called(const Method& method, bool shares, int depth) {
  Recipe recipe{.form = Recipe::Form::call, .type = method.owner->descriptor(), .method = &method};
  methods_.insert(&method);
  const std::vector<std::string_view> types = method.parameters();
  for (std::size_t i = 0; i < types.size(); ++i)
    recipe.parts.push_back(types[i] == recipe.type ? literal(types[i])
                                                   : make(types[i], method.parameter_names[i], shares, depth + 1));
  for (const Class* ancestor : code_.lineage(*method.owner)) {
    for (const Field& field : ancestor->fields) {
      if (!is_injected(field)) continue;
      recipe.injected.push_back(&field);
      recipe.parts.push_back(make(field.member.descriptor, "", shares, depth + 1));
    }
  }
  return recipe;
}

Recipe Maker::make_object(const Class& type, bool shares, int depth) {
  const std::string descriptor = type.descriptor();
  if (outside_.is_hollow(type)) return {Recipe::Form::stand_in, descriptor};
  if (auto empty = collection(type, nullptr)) return *empty;
  const auto is_open = [&](const Field& member) {
    return type.is_own() ? (member.member.access & (java::flag::is_private | java::flag::is_synthetic)) == 0
                         : (member.member.access & java::flag::is_public) != 0;
  };
  const Method* constructor = nullptr;
  const Method* factory = nullptr;
  for (const Method& method : type.methods) {
    const bool makes_one =
        method.is_constructor() ? type.is_concrete() : method.is_static() && method.result() == descriptor;
    const Method*& best = method.is_constructor() ? constructor : factory;
    if (makes_one && is_open(method) && (best == nullptr || method.parameters().size() < best->parameters().size()))
      best = &method;
  }
  const auto constant = std::ranges::find_if(type.fields, [&](const Field& field) {
    return field.is_static() && field.member.descriptor == descriptor && is_open(field) &&
           (type.is_own() || is_one_of(field.member.name, {"ZERO", "EPOCH", "MIDNIGHT", "ROOT", "UTC"}));
  });
  if (constructor != nullptr && (type.is_own() || constant == type.fields.end()))
    return called(*constructor, shares, depth);
  if (constant != type.fields.end()) return {.form = Recipe::Form::field, .type = descriptor, .field = &*constant};
  if (factory != nullptr && (!type.is_interface() || type.is_own())) return called(*factory, shares, depth);
  return type.is_concrete() ? literal(descriptor) : Recipe{Recipe::Form::stand_in, descriptor};
}

std::vector<Recipe> Maker::domain_of(std::string_view type, std::string_view element) {
  std::vector<std::string> texts;
  switch (contains(type, "Atomic") || contains(type, "Builder") ? Sort::other : binding_.vocabulary.sort_of(type)) {
    case Sort::truth: texts = {"false", "true"}; break;
    case Sort::number: texts = {"-1", "0", "1"}; break;
    case Sort::text: texts = {"", "a"}; break;
    case Sort::constant: texts = code_.of_type(type)->enum_constants(); break;
    default: break;
  }
  std::vector<Recipe> domain;
  for (const std::string& text : texts) {
    if (const auto value = binding_.vocabulary.value_of(text, type)) domain.push_back(literal(type, *value));
  }
  if (!domain.empty() || type == "V") return domain;
  domain.push_back(make(type, "", false, 0));
  const Class* named = code_.of_type(type);
  if (named == nullptr || contains(type, "Map;") || !collection(*named, nullptr)) return domain;
  for (const Recipe& one : domain_of(element.empty() ? "Ljava/lang/Object;" : element, ""))
    domain.push_back(collection(*named, &one).value_or(one));
  return domain;
}

std::string show(const Recipe& recipe, std::span<const Recipe> shared) {
  switch (recipe.form) {
    case Recipe::Form::literal: return recipe.value.show();
    case Recipe::Form::field: return recipe.field->title();
    case Recipe::Form::stand_in: return "a stand-in for " + java::source_name(recipe.type);
    case Recipe::Form::empty_array: return "an empty " + java::source_name(recipe.type);
    case Recipe::Form::shared: return show(shared[recipe.shared], shared);
    case Recipe::Form::call: break;
  }
  std::vector<std::string> parts;
  for (const Recipe& part : std::span(recipe.parts).first(recipe.parts.size() - recipe.injected.size()))
    parts.push_back(show(part, shared));
  return fmt::format("{}({})", recipe.method->title(), fmt::join(parts, ", "));
}

}  // namespace hanrei::conformance
