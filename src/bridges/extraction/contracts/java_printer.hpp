#pragma once

#include "bridges/extraction/contracts/java_terms.hpp"

namespace hanrei::contracts {

enum class Dialect : std::uint8_t {
  java,
  jml,
  outside  // Java for a class beside the root, which calls the object `$self`
};

// Turns a predicate of an extracted machine into an expression that the author of its root might have written.
class JavaPrinter {
 public:
  JavaPrinter(const CodeBase& code, const ExtractedMachine& machine, Dialect dialect);

  // Nothing if Java cannot say it there. With a way, the predicate may speak of that method's parameters.
  std::optional<std::string> text_of(const eventb::Formula& predicate, const Way* way = nullptr);
  [[nodiscard]] const std::set<std::string>& imports() const { return names_.imports(); }

 private:
  using Formula = eventb::Formula;
  using Tuple = std::vector<Scalar>;
  using Body = std::function<Claim(const Tuple&)>;

  // The field that a variable stands for.
  struct Held {
    enum class Part : std::uint8_t { whole, keys, values };

    const Variable* variable = nullptr;
    Phrase phrase;
    std::string descriptor;
    Part part = Part::whole;

    [[nodiscard]] const std::vector<Leaf>& leaves() const {
      return part == Part::keys ? variable->keys : variable->values;
    }
  };

  // A part of a disjunction.
  struct Literal {
    Formula formula;
    bool is_premise = false;
  };

  Claim claim(const Formula& predicate);
  static void unfold_conclusion(std::vector<Literal>& literals);
  Claim clause(std::vector<eventb::Symbol> unbound, std::vector<Literal> literals);
  static bool speaks_only_of_values(std::vector<Literal>& literals, const Formula& map, const Formula& key);
  Claim implication(const std::vector<Literal>& literals);
  Claim ordering(const eventb::Node& node);
  Claim equality(const Formula& left, const Formula& right);
  Claim inclusion(const Formula& part, const Formula& whole);
  Claim emptiness(const Formula& set);
  Claim membership(const Formula& member, const Formula& set);
  Claim has(const Formula& set, const Tuple& member);
  Claim has(const Held& held, const Tuple& member);
  Claim each(const Formula& set, const Body& body);
  Claim each(const Held& held, const Body& body);
  static Claim is_absent(const Held& held);
  Claim same_tuples(const Tuple& left, const Tuple& right);

  Scalar scalar(const Formula& term);
  Scalar named(const std::string& name);
  Scalar applied(const Formula& function, const Formula& argument);
  Tuple tuple(const Formula& term);
  [[nodiscard]] Tuple leaves_of(const Phrase& object, std::span<const Leaf> leaves) const;

  [[nodiscard]] const Variable* variable_of(const Formula& formula) const;
  std::optional<Held> held_in(const Formula& set);
  Held field_of(const Variable& variable, const Formula& instance);
  std::optional<Phrase> collection_of(const Formula& set);
  [[nodiscard]] bool is_given(const Formula& premise) const;
  [[nodiscard]] std::string fresh_name(std::string_view descriptor) const;

  const CodeBase& code_;
  const ExtractedMachine& machine_;
  Dialect dialect_;
  TypeNames names_;
  bool is_invariant_ = true;
  std::map<std::string, Scalar> bound_;
  std::vector<std::string> lambda_names_;
};

}  // namespace hanrei::contracts
