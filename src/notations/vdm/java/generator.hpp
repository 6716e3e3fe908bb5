#pragma once

#include <map>
#include <set>
#include <span>
#include <utility>

#include "notations/vdm/java/layout.hpp"
#include "notations/vdm/java/plan.hpp"
#include "notations/vdm/types/relations.hpp"

namespace hanrei::vdm::javagen {

// How tightly Java's operators bind, from the tightest.
enum class Binding : std::uint8_t {
  primary,
  unary,
  product,
  sum,
  relation,
  equality,
  conjunction,
  disjunction,
  conditional
};

// A Java expression.
struct Code {
  std::string text;  // has exactly the type
  JavaType type;
  Binding binding = Binding::primary;
  std::string plainer;  // if not empty, it will do where Java knows which type is wanted

  [[nodiscard]] const std::string& loose() const { return plainer.empty() ? text : plainer; }
  // In brackets if it binds less tightly than that.
  [[nodiscard]] std::string at(Binding loosest) const { return binding > loosest ? "(" + text + ")" : text; }
  // With ".member" after it.
  [[nodiscard]] Code then(const std::string& member, JavaType result) const {
    return {at(Binding::primary) + "." + member, std::move(result)};
  }
};

Code negated(const Code& condition);
Code joined(const std::vector<Code>& conditions, Binding connective);
std::string listed_code(const std::vector<Code>& codes, bool exact = false);

// Writes the Java of a checked specification. Functions that write statements say whether Java thinks that they can
// complete, since it refuses code that follows one that cannot.
class Generator {
 public:
  Generator(const Spec& spec, const Definition* entry, JavaMain main, Diagnostics& findings);
  std::vector<JavaFile> files();

 private:
  using Rest = std::function<bool()>;
  using Nodes = std::span<Node* const>;

  struct Local {
    Code code;
    bool changes = false;
  };

  // What a `return` gives.
  struct Frame {
    JavaType result;
    const Type* declared = nullptr;
  };

  // How to match a pattern: conditions, and loops over the ways to split a value.
  struct Match {
    struct Step {
      std::vector<Code> tests;
      std::string loop;  // entered after the tests
    };
    std::vector<Step> steps{1};
    std::vector<std::pair<const Definition*, Code>> names;
  };

  // Statements that look for the first of something, and may have to jump out when they find it.
  struct Search {
    std::size_t start = 0;
    std::string label;
    bool is_left = false;
  };

  // writing.cpp
  void line(const std::string& text);
  void open(const std::string& heading);
  void reopen(const std::string& heading);
  void close(int blocks = 1);
  std::string aside(const std::function<void()>& write);
  std::string fresh(const std::string& wanted, bool is_of_lambda = false);
  Code declare(const std::string& name, const Code& value);
  Code simple(const std::string& name, const Code& value);
  void bind(const Definition& variable, const Code& value);
  Code local(const Definition& variable);
  Code lambda(const JavaType& type, const std::vector<std::string>& names,
              const std::function<Code(const std::vector<Code>&)>& body);
  Code block_lambda(const JavaType& type, const std::vector<std::string>& names,
                    const std::function<void(const std::vector<Code>&)>& body);
  Code computed(const JavaType& type, const std::function<void()>& statements);
  Search begin_search();
  void found(Search& search, bool completes);
  bool end_search(const Search& search, bool completes);
  bool fail(std::string_view message);
  Code refuse(Position position, std::string_view construct, const JavaType& type);
  Code not_executable(Position position, const std::string& reason, const JavaType& type);

  // conversions.cpp
  std::string spelled(const JavaType& type);
  [[nodiscard]] std::string member_of(const Class& owner, const std::string& name) const;
  Code convert(const Code& value, const JavaType& to);
  Code cast(const Code& value, const JavaType& to);
  Code rebuilt(const Code& value, const JavaType& to);
  Code reshaped(const Code& value, const JavaType& to);
  Code converter(const JavaType& from, const JavaType& to);
  Code test(const Code& value, const Type& type);
  Code predicate(const Type& type);
  Code checked(const Code& value, const Type& type);
  Code conformed(const Node& node, const Type& declared, const JavaType& to);

  // expressions.cpp
  Code as(const Node& node, const JavaType& to);
  Code condition(const Node& node);
  Code expression(const Node& node, const JavaType* wanted = nullptr);
  Code constant(const Node& node);
  Code range(const Node& node);
  Code either(const Node& node, const JavaType& type);
  Code enumeration(const Node& node, const JavaType& type);
  Code made_of(const JavaType& type, const std::vector<Code>& parts);
  Code quantified(const Node& node, const JavaType& type);
  Code comprehension(const Node& node, const JavaType& type);
  Code gathered(const Node& node, const JavaType& type);
  Code over(const Bind& bind, const JavaType& element, const JavaType& result, const std::function<Code()>& body);
  Code function_value(const Node& node);
  Code modified(const Code& record, const Type& type,
                const std::vector<std::pair<std::string, std::function<Code(const Type&)>>>& changes);
  Code class_test(const Node& node);
  Code history(const Node& node);

  // operators.cpp
  Code collection(const Node& node, Form form);
  Code number(const Node& node, Form form);
  Code unary(const Node& node);
  Code of_collection(const Node& node);
  Code arithmetic(const Node& node);
  Code equality(const Node& node);
  Code relation(const Node& node);
  Code combination(const Node& node);
  Code composition(const Node& node);

  // calls.cpp
  [[nodiscard]] Code self() const;
  Code reference(const Node& node, const std::optional<Nodes>& arguments);
  Code member(const Definition& definition, const Node& node, const std::optional<Code>& object,
              const std::vector<Type*>& types, const std::optional<std::vector<Code>>& arguments);
  Code variable(const Definition& definition, const std::optional<Code>& object);
  std::string method_name(const Definition& callable, const Node& node, const std::optional<Code>& object,
                          const std::string& witness);
  std::vector<Code> arguments_for(const Definition& callable, const std::vector<Type*>& types, Nodes arguments);
  Code any_member(const Node& node, const std::optional<Nodes>& arguments);
  void try_member(const Definition& candidate, const Node& node, const std::optional<Code>& object,
                  const std::optional<std::vector<Code>>& arguments);
  Code record_field(const Code& record, std::size_t index);
  Code applied(const Code& callee, const std::vector<Code>& arguments);
  Code application(const Node& node);
  Code creation(const Node& node);
  void want(const Definition& implied);

  // patterns.cpp
  void plan_match(const Pattern& pattern, const Code& value, const Type* known, Match& match);
  void plan_collection(const Pattern& pattern, const Code& value, Match& match);
  void plan_split(const Pattern& pattern, const Code& value, Match& match);
  Code shaped(const Code& value, const JavaType& shape, Match& match);
  Code add_loop(Match& match, const Code& ways, const JavaType& way);
  int enter(const Match& match);
  bool matched(const Pattern& pattern, const Code& value, const Rest& rest);
  Code source(const Bind& bind);
  int for_each(std::span<const Bind> binds, const Node* filter, bool order_matters = false);

  // control.cpp
  bool body(const Node& node);
  bool let(const Node& node, std::size_t next, const Rest& rest);
  void local_function(const Definition& function);
  bool let_be(const Node& node);
  bool conditional(const Node& node);
  bool cases(const Node& node);
  bool searched_cases(const Node& node, const Code& subject);
  bool handlers(const Node& node);

  // statements.cpp
  bool statement(const Node& node);
  bool block(const Node& node);
  bool call_statement(const Node& node);
  bool give(const Node& node);
  bool loop(const Node& node);
  bool counting_loop(const Node& node);
  void assignment(const std::vector<const Node*>& assignments);
  void store(const Node& target, const Code& value, std::set<std::string>& to_check);
  void store_variable(const Definition& definition, const std::optional<Code>& object, const Code& value,
                      std::set<std::string>& to_check);

  // methods.cpp
  [[nodiscard]] std::string modifiers(const Definition& member) const;
  std::vector<Code> open_method(const std::string& prefix, const Definition& callable, const std::string& name,
                                const std::vector<JavaType>& types);
  void method(const Definition& callable);
  void constructor(const Definition& callable);
  void end_construction();
  bool falls_off();
  bool implementation(const Definition& callable, const std::vector<Code>& parameters);
  bool with_parameters(const Definition& callable, std::size_t list, const std::vector<Code>& values, std::size_t next,
                       const Rest& rest);
  bool curried(const Definition& callable, std::size_t list, const std::vector<Code>& values);
  bool contract_and_body(const Definition& callable, const std::vector<Code>& parameters);
  Code result_of_body(const Definition& callable, const std::vector<Code>& parameters);
  bool unspecified(const Definition& callable, const std::vector<Code>& parameters);

  // classes.cpp
  std::string class_text(const Class& subject);
  void record(const Definition& type);
  void data(const Definition& member);
  void type_test(const Definition& type);
  std::string written(const Definition& member, const std::function<void()>& write);
  void thread(const Definition& definition);
  void default_constructor(const Class& subject);
  [[nodiscard]] std::string field_name(const Type& record, std::size_t index) const;
  [[nodiscard]] std::string copying(const Class& subject) const;
  std::string invariants(const Class& subject);
  std::string guards(const Class& subject);
  [[nodiscard]] std::string guard_name(const Definition& guarded) const;
  Code guard(const Definition& rule, const Definition& operation);
  [[nodiscard]] std::string history_name(const Definition& operation) const;
  void start_up(const Class& subject);

  // driver.cpp
  std::string main_text();
  void choose(const Node& node);
  void trace(const Node& node);
  void trace_call(const Node& node);
  std::string trace_text();
  std::vector<std::pair<std::string, std::string>> support_classes();

  // unit_tests.cpp
  bool test_support(const Definition& callable, const std::vector<Code>& parameters);

  const Spec& spec_;
  const Definition* entry_;
  JavaMain main_;
  Diagnostics& findings_;
  Plan plan_;

  std::vector<const Definition*> wanted_;  // implied functions and type tests, which are written only if they are used
  std::set<std::size_t> tuple_sizes_;
  std::set<std::size_t> function_sizes_;

  const Class* class_ = nullptr;
  const Definition* member_ = nullptr;
  Position position_;
  Frame frame_;
  std::string out_;
  std::string after_member_;  // methods that the one being written needs
  std::vector<std::vector<std::string>> scopes_;
  std::unordered_set<std::string> names_in_scope_;
  // Those that lambdas of this statement have used. Java lets none of them be the name of what the statement declares.
  std::unordered_set<std::string> names_in_lambdas_;
  std::unordered_map<const Definition*, Local> locals_;
  std::unordered_map<const Definition*, Code> old_values_;
  // A lambda cannot use a variable that changes, so the statement that it stands in copies those first.
  std::map<std::string, std::string> copies_;
  std::string pending_copies_;
  int lambda_depth_ = 0;
  int local_class_depth_ = 0;
  const Node* needless_return_ = nullptr;
};

}  // namespace hanrei::vdm::javagen
