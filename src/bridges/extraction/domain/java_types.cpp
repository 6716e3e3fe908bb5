#include <algorithm>

#include "bridges/extraction/domain/survey.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

// Generic types, the JDK's collections, and where members are declared.
namespace hanrei::extraction {
namespace {

constexpr int deepest_signature = 32;

// Section 4.7.9.1 of the JVM Specification. What is malformed becomes Object.
JavaType read_signature(std::string_view& text, int depth = 0) {
  JavaType type{"Ljava/lang/Object;"};
  if (text.empty() || depth > deepest_signature) {
    text = {};
    return type;
  }
  const char first = text.front();
  text.remove_prefix(1);
  if (first == '*') return type;
  if (first == '+') return read_signature(text, depth + 1);
  if (first == '-' || first == '[') {
    const JavaType inner = read_signature(text, depth + 1);
    return first == '-' ? type : JavaType{"[" + inner.descriptor};
  }
  if (first != 'L' && first != 'T') return contains("BCDFIJSZV", {&first, 1}) ? JavaType{{first}} : type;
  std::string name;
  while (!text.empty() && text.front() != ';') {
    const char next = text.front();
    text.remove_prefix(1);
    if (next != '<') {
      name += next == '.' ? '$' : next;
      continue;
    }
    while (!text.empty() && text.front() != '>') type.arguments.push_back(read_signature(text, depth + 1));
    if (!text.empty()) text.remove_prefix(1);
  }
  if (!text.empty()) text.remove_prefix(1);
  if (first == 'L' && !name.empty()) type.descriptor = "L" + name + ";";
  return type;
}

std::string_view signature_of(const Field& member) {
  return member.owner->file ? member.owner->file->text_attribute(member.member.attributes, "Signature") : "";
}

// The descriptor has the last word, since it knows the bounds of type variables.
JavaType erased_to(std::string_view descriptor, JavaType generic) {
  return generic.descriptor == descriptor ? std::move(generic) : JavaType{std::string(descriptor)};
}

Place place_of_word(const Class& type, std::string_view word, int first_line,
                    const std::function<bool(std::string_view, std::string_view)>& fits) {
  if (type.source == nullptr) return {type.name + ".class"};
  const std::vector<std::string_view> lines = split(type.source->text, '\n');
  for (int i = std::max(0, first_line - 1); i < std::ssize(lines); ++i) {
    const std::string_view line = trim(lines[i]);
    if (line.starts_with("//") || line.starts_with('*') || line.starts_with("/*")) continue;
    for (std::size_t at = line.find(word); at != std::string_view::npos; at = line.find(word, at + 1)) {
      const std::string_view after = line.substr(at + word.size());
      if (at > 0 && line[at - 1] == ' ' && word_character_length(after) == 0 &&
          fits(trim(line.substr(0, at)), trim(after)))
        return {type.source->path, i + 1};
    }
  }
  return {type.source->path};
}

}  // namespace

std::string_view JavaType::class_name() const {
  return descriptor.starts_with('L') ? std::string_view(descriptor).substr(1, descriptor.size() - 2) : "";
}

JavaType type_of(const Field& field) {
  std::string_view signature = signature_of(field);
  return erased_to(field.member.descriptor, read_signature(signature));
}

std::vector<JavaType> parameter_types(const Method& method) {
  std::string_view signature = signature_of(method);
  signature.remove_prefix(std::min(signature.size(), signature.find('(') + 1));
  std::vector<JavaType> types;
  for (const std::string_view descriptor : method.parameters())
    types.push_back(erased_to(descriptor, signature.starts_with(')') ? JavaType{} : read_signature(signature)));
  return types;
}

JavaType result_type(const Method& method) {
  std::string_view signature = signature_of(method);
  signature.remove_prefix(std::min(signature.size(), signature.find(')') + 1));
  return erased_to(method.result(), read_signature(signature));
}

std::vector<JavaType> supertypes_of(const Class& type) {
  std::string_view signature = type.file ? type.file->text_attribute(type.file->attributes, "Signature") : "";
  std::vector<JavaType> types;
  while (!signature.empty() && !signature.starts_with('<')) types.push_back(read_signature(signature));
  return types;
}

Container container_of(std::string_view class_name) {
  if (class_name == "java/lang/Iterable") return Container::list;
  if (!class_name.starts_with("java/util/")) return Container::none;
  const std::string_view name = simple_name(class_name);
  if (is_one_of(name, {"Set", "HashSet", "LinkedHashSet", "SortedSet", "NavigableSet", "TreeSet", "EnumSet",
                       "CopyOnWriteArraySet"}))
    return Container::set;
  if (is_one_of(name,
                {"Collection", "List", "ArrayList", "LinkedList", "Vector", "Stack", "Queue", "Deque", "ArrayDeque",
                 "PriorityQueue", "CopyOnWriteArrayList", "ConcurrentLinkedQueue", "ConcurrentLinkedDeque"}))
    return Container::list;
  return is_one_of(name, {"Map", "HashMap", "LinkedHashMap", "SortedMap", "NavigableMap", "TreeMap", "EnumMap",
                          "Hashtable", "ConcurrentMap", "ConcurrentHashMap"})
             ? Container::map
             : Container::none;
}

bool is_collection_mutator(const java::MemberName& called) {
  if (!called.owner.starts_with("java/util/")) return false;
  return std::ranges::any_of(
      Words{"add", "put", "remove", "clear", "retain", "set", "offer", "poll", "push", "pop", "compute", "merge",
            "replace", "fill", "insert", "increment", "decrement", "getAnd", "compareAnd"},
      [&](std::string_view start) { return called.name.starts_with(start); });
}

std::string_view simple_name(std::string_view class_name) {
  if (class_name.ends_with(';')) class_name = class_name.substr(1, class_name.size() - 2);
  return class_name.substr(class_name.find_last_of("/$") + 1);
}

Place place_of(const Class& type) {
  return place_of_word(type, simple_name(type.name), 1, [](std::string_view before, std::string_view /*after*/) {
    return remove_suffix(before, {"class", "record", "enum", "interface"});
  });
}

Place place_of(const Field& field) {
  const std::string type = std::string(simple_name(java::source_name(field.member.descriptor)));
  return place_of_word(
      *field.owner, field.member.name, place_of(*field.owner).line,
      [&](std::string_view before, std::string_view after) {
        const bool is_parameter = contains(before, "(") && !contains(before, "record ") && !contains(before, ")");
        return contains(before, type.substr(type.rfind('.') + 1)) && !is_parameter && !after.starts_with('(');
      });
}

bool is_annotated(const Class& type, Words simple_names) {
  return type.file && std::ranges::any_of(
                          type.file->annotations(type.file->attributes),
                          [&](const java::Annotation& one) { return is_one_of(simple_name(one.type), simple_names); });
}

}  // namespace hanrei::extraction
