#include "bridges/conformance/binding/members.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::conformance {
namespace {

// Cut at the dots that are outside brackets, and before each "[".
std::vector<std::string> pieces_of(const std::string& written) {
  std::vector<std::string> pieces(1);
  int depth = 0;
  for (const char c : replace_all(replace_all(single_line(written), "::", "."), "#", ".")) {
    if (depth == 0 && (c == '.' || c == '[')) pieces.emplace_back();
    depth += c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0;
    if (depth > 0 || (c != '.' && c != ' ' && c != ';')) pieces.back() += c;
  }
  return pieces;
}

std::string first_pieces(std::span<const std::string> pieces, std::size_t count) {
  return fmt::format("{}", fmt::join(pieces.first(count), "."));
}

// Without those that are overridden, or that the compiler made.
std::vector<const Method*> methods_of(const CodeBase& code, const Class& type) {
  std::vector<const Method*> methods;
  for (const Class* ancestor : code.lineage(type)) {
    for (const Method& method : ancestor->methods) {
      const auto hides_it = [&](const Method* other) {
        return other->member.name == method.member.name && other->parameters() == method.parameters();
      };
      const bool is_bridged = ancestor != &type && std::ranges::any_of(type.methods, [&](const Method& own) {
                                return hides_it(&own) && (own.member.access & java::flag::is_synthetic) != 0;
                              });
      if ((method.member.access & java::flag::is_synthetic) == 0 && !method.member.name.starts_with('<') &&
          !is_bridged && std::ranges::none_of(methods, hides_it))
        methods.push_back(&method);
    }
  }
  return methods;
}

template <typename Members>
std::vector<std::string> names_of(const Members& members) {
  std::vector<std::string> names;
  for (const Field* member : members) {
    if (member->owner->name != "java/lang/Object" && std::ranges::count(names, member->member.name) == 0)
      names.emplace_back(member->member.name);
  }
  return names;
}

std::string signatures_of(std::span<const Method* const> methods) {
  std::vector<std::string> texts;
  texts.reserve(methods.size());
  for (const Method* method : methods) texts.push_back(method->signature());
  return listed(texts);
}

std::vector<std::string> items_in_brackets(const std::string& piece) {
  const std::size_t open = piece.find('(');
  return tables::list_items(std::string_view(piece).substr(open + 1, piece.size() - open - 2));
}

// "java.util.List<Order> orders" is a List.
bool is_written_as(std::string_view type, std::string_view written) {
  std::string bare(written.substr(0, written.find_first_of("< ")));
  bare = replace_all(bare, "...", "[]");
  const std::string name = java::source_name(type);
  return ("." + bare).ends_with("." + name) || ("." + name).ends_with("." + bare);
}

class PathReader {
 public:
  PathReader(const CodeBase& code, const Vocabulary& vocabulary, const Text& text)
      : code_(code), vocabulary_(vocabulary), text_(text) {}

  Path read(const Domain& domain) {
    const std::vector<std::string> pieces = pieces_of(text_.text);
    if (pieces.size() < 2)
      throw InputError(text_.place, quoted_text(text_.text) + " names no class",
                       "write it as Class.field or Class.getter()");
    std::size_t length = pieces.size() - 1;
    while (length > 1 && code_.named(first_pieces(pieces, length)).empty()) --length;
    Path path{&class_named(code_, {first_pieces(pieces, length), text_.place})};
    const std::string root = path.root->descriptor();
    std::string_view holder = root;
    for (const std::string& piece : std::span(pieces).subspan(length)) {
      if (!path.accesses.empty()) holder = path.type();
      path.accesses.push_back(access(holder, piece));
    }
    const std::string misfit = vocabulary_.misfit(domain, path.type());
    if (misfit.empty()) return path;
    std::vector<std::string> fitting = members_fitting(path.type(), domain, text_.text);
    std::ranges::move(members_fitting(holder, domain, first_pieces(pieces, pieces.size() - 1)),
                      std::back_inserter(fitting));
    throw InputError(
        text_.place, fmt::format("{} does not fit the variable: {}", quoted_text(text_.text), misfit),
        fitting.empty() ? "change the variable's type, or observe something else" : "these would: " + listed(fitting));
  }

 private:
  [[nodiscard]] std::vector<const Field*> fields_of(const Class& type) const {
    std::vector<const Field*> fields;
    for (const Class* ancestor : code_.lineage(type)) {
      for (const Field& field : ancestor->fields) {
        if (ancestor->is_own() || (field.member.access & java::flag::is_public) != 0) fields.push_back(&field);
      }
    }
    return fields;
  }

  [[nodiscard]] std::vector<std::string> members_fitting(std::string_view holder, const Domain& domain,
                                                         const std::string& prefix) const {
    std::vector<std::string> names;
    const Class* type = code_.of_type(holder);
    if (type == nullptr) return names;
    const auto fits = [&](std::string_view own) {
      return vocabulary_.sort_of(own) != Sort::any && vocabulary_.misfit(domain, own).empty();
    };
    for (const Field* field : fields_of(*type)) {
      if (fits(field->member.descriptor)) names.push_back(fmt::format("{}.{}", prefix, field->member.name));
    }
    for (const Method* method : methods_of(code_, *type)) {
      if (method->parameters().empty() && !is_one_of(method->member.name, {"hashCode", "toString"}) &&
          fits(method->result()))
        names.push_back(fmt::format("{}.{}()", prefix, method->member.name));
    }
    return names;
  }

  [[nodiscard]] std::optional<Path::Access> member_of(const Class& type, const std::string& piece) const {
    const std::string name = piece.substr(0, piece.find('('));
    const bool is_call = name != piece;
    for (const Field* field : is_call ? std::vector<const Field*>{} : fields_of(type)) {
      if (field->member.name == name) return Path::Access{.field = field, .type = field->member.descriptor};
    }
    const std::vector<std::string> written = is_call ? items_in_brackets(piece) : std::vector<std::string>{};
    for (const Method* method : methods_of(code_, type)) {
      const std::vector<std::string_view> parameters = method->parameters();
      if (method->member.name != name || parameters.size() != written.size() || method->result() == "V") continue;
      Path::Access access{.getter = method, .type = method->result()};
      for (std::size_t i = 0; i < written.size(); ++i) {
        const bool is_text =
            vocabulary_.sort_of(parameters[i]) == Sort::any && contains(piece, "\"" + written[i] + "\"");
        if (const auto value = vocabulary_.value_of(written[i], is_text ? "Ljava/lang/String;" : parameters[i]))
          access.arguments.push_back(*value);
      }
      if (access.arguments.size() == written.size()) return access;
    }
    return std::nullopt;
  }

  [[nodiscard]] Path::Access access(std::string_view holder, const std::string& piece) const {
    if (piece.starts_with('[')) {
      const std::string written = piece.substr(1, piece.size() - 2);
      const auto index = parse_integer(written);
      if (holder.starts_with('[') && index)
        return {.index = static_cast<std::int32_t>(*index), .type = holder.substr(1)};
      return access(holder, "get(" + written + ")");
    }
    if (holder.starts_with('[') && piece == "length") return {.type = "I"};
    const Class* type = code_.of_type(holder);
    if (type == nullptr)
      throw InputError(text_.place, fmt::format("{} has no member {}", java::source_name(holder), quoted_text(piece)));
    if (auto found = member_of(*type, piece)) return *found;
    std::vector<Path::Access> below;
    std::vector<std::string> owners;
    for (const Class* own : code_.own()) {
      auto found = code_.is_subtype(*own, type->name) ? member_of(*own, piece) : std::nullopt;
      if (!found || (found->field != nullptr ? found->field : found->getter)->owner != own) continue;
      found->cast = own;
      below.push_back(*found);
      owners.push_back(own->title());
    }
    if (below.size() == 1) return below.front();
    if (!below.empty())
      throw InputError(text_.place, fmt::format("{} may be that of {}", quoted_text(piece), listed(owners)),
                       "start the path at the class that is meant");
    std::vector<std::string> names = names_of(fields_of(*type));
    for (const Method* method : methods_of(code_, *type)) {
      if (method->parameters().empty() && method->result() != "V" && method->owner->name != "java/lang/Object")
        names.push_back(std::string(method->member.name) + "()");
    }
    throw InputError(text_.place, fmt::format("{} has no field or getter {}", type->title(), quoted_text(piece)),
                     did_you_mean(piece, names));
  }

  const CodeBase& code_;
  const Vocabulary& vocabulary_;
  const Text& text_;
};

}  // namespace

const Class& class_named(const CodeBase& code, const Text& text) {
  const std::vector<const Class*> found = code.named(text.text);
  if (found.size() == 1) return *found.front();
  std::vector<std::string> names;
  for (const Class* type : found.empty() ? code.own() : found)
    names.push_back(found.empty() ? type->title() : java::dotted(type->name));
  if (found.empty())
    throw InputError(text.place, "the code has no class " + quoted_text(text.text), did_you_mean(text.text, names));
  throw InputError(text.place, "several classes are called " + quoted_text(text.text), "write one of " + listed(names));
}

const Class* class_before_method(const CodeBase& code, const Text& text) {
  const std::vector<std::string> pieces = pieces_of(text.text);
  return pieces.size() > 1 ? &class_named(code, {first_pieces(pieces, pieces.size() - 1), text.place}) : nullptr;
}

const Method& method_named(const CodeBase& code, const Text& text) {
  const std::vector<std::string> pieces = pieces_of(text.text);
  const std::string name = pieces.back().substr(0, pieces.back().find('('));
  std::vector<const Method*> all;
  std::string owner = "the code";
  if (const Class* type = class_before_method(code, text)) {
    all = methods_of(code, *type);
    owner = type->title();
  }
  for (const Class* type : pieces.size() > 1 ? std::span<const Class* const>() : code.own())
    std::ranges::copy_if(methods_of(code, *type), std::back_inserter(all),
                         [&](const Method* method) { return method->owner == type; });
  std::vector<const Method*> named;
  std::ranges::copy_if(all, std::back_inserter(named),
                       [&](const Method* method) { return method->member.name == name; });
  if (named.empty())
    throw InputError(text.place, fmt::format("{} has no method {}", owner, quoted_text(name)),
                     did_you_mean(name, names_of(all)));
  std::vector<const Method*> matching = named;
  if (name != pieces.back() && (named.size() > 1 || !pieces.back().ends_with("()"))) {
    const std::vector<std::string> types = items_in_brackets(pieces.back());
    std::erase_if(matching, [&](const Method* method) {
      return !std::ranges::equal(method->parameters(), types, is_written_as);
    });
  }
  if (matching.size() == 1) return *matching.front();
  throw InputError(text.place,
                   quoted_text(text.text) + (matching.empty()    ? " has other parameters than the method"
                                             : pieces.size() > 1 ? " is overloaded"
                                                                 : " is in several places"),
                   "write one of " + signatures_of(named));
}

bool Path::is_static() const {
  const Access& first = accesses.front();
  return (first.field != nullptr ? first.field : first.getter)->is_static();
}

Path path_named(const CodeBase& code, const Vocabulary& vocabulary, const Text& text, const Domain& domain) {
  return PathReader(code, vocabulary, text).read(domain);
}

}  // namespace hanrei::conformance
