#pragma once

#include <deque>

#include "bridges/extraction/extraction.hpp"
#include "bridges/extraction/logic/terms.hpp"

namespace hanrei::extraction {

// Where a value comes from that the state does not determine.
struct Source {
  enum class Role : std::uint8_t {
    argument,  // the caller's choice
    chosen,    // a member of a collection, or the content of an optional field
    created,   // a new entity, which differs from all that came before it
    lost       // a value that was not understood; `note` says why
  };

  Role role = Role::chosen;
  std::string hint;  // for its name
  int note = -1;
  std::optional<int> position;  // of the method's parameter that it is, or is in
  std::vector<const Field*> path;
  // It depends on nothing that is newer than the unknown with this number. By default, that is itself.
  std::optional<int> birth;
};

struct Unknown {
  Source source;
  Formula identifier;
  // What is always true of it, and can be made true in any state. It becomes a guard where the unknown is used.
  Formulas definition;
  Formula content;  // if it is the set that is empty where a reference is null: what else it holds
  std::optional<Leaf> leaf;
};

// The unknowns of all paths, each with a number of its own.
class Unknowns {
 public:
  Unknown& add(Source source, const Type& type) {
    if (!source.birth) source.birth = count();
    return all_.emplace_back(Unknown{std::move(source), eventb::identifier({"#" + std::to_string(count()), type})});
  }
  [[nodiscard]] int count() const { return static_cast<int>(all_.size()); }
  static int number_of(const std::string& name) { return name.starts_with('#') ? std::stoi(name.substr(1)) : -1; }
  // Null for a variable or a constant.
  [[nodiscard]] const Unknown* find(const std::string& name) const {
    return name.starts_with('#') ? &all_[number_of(name)] : nullptr;
  }
  Unknown& at(const Formula& identifier) { return all_[number_of(identifier->name)]; }
  [[nodiscard]] int birth_of(const Formula& formula) const {
    int newest = -1;
    for (const Symbol& symbol : free_identifiers(formula)) {
      if (const Unknown* unknown = find(symbol.name)) newest = std::max(newest, unknown->source.birth.value_or(-1));
    }
    return newest;
  }

  int note(const Approximation& approximation) {
    const auto key = std::tuple(approximation.place.file, approximation.place.line, approximation.what);
    const auto [entry, is_new] = note_numbers_.emplace(key, notes_.size());
    if (is_new) notes_.push_back(approximation);
    return entry->second;
  }
  [[nodiscard]] const Approximation& noted(int note) const { return notes_[note]; }

 private:
  std::deque<Unknown> all_;
  std::vector<Approximation> notes_;
  std::map<std::tuple<std::string, int, std::string>, int> note_numbers_;
};

}  // namespace hanrei::extraction
