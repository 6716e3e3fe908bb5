#pragma once

#include <optional>

#include "notations/vdm/compiler/program.hpp"

namespace hanrei::vdm::exec {

// Makes the code of one routine. Registers are handed out like a stack. What cannot be run becomes an instruction that
// says so, and does no harm until it is reached.
class Compiler {
 public:
  Compiler(Program& program, Routine& routine) : program_(program), routine_(routine) {}

  void compile();

 private:
  enum class Label : int {};

  struct Operand {
    int index = 0;
    bool is_temporary = false;

    [[nodiscard]] Operand kept() const { return {index}; }
  };

  // At its end, the registers that were taken in it are free, and instructions have the position that they had before.
  class Scope {
   public:
    Scope(Compiler& compiler, Position position)
        : compiler_(compiler), top_(compiler.top_), at_(std::exchange(compiler.at_, position)) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() {
      compiler_.top_ = top_;
      compiler_.at_ = at_;
    }

   private:
    Compiler& compiler_;
    int top_;
    Position at_;
  };

  // What a bind goes through.
  struct Source {
    enum class Form : std::uint8_t { items, range, subsets };

    Form form = Form::items;
    Tag tag = Tag::set;
    Operand first;
    Operand last;
  };

  // The target of an assignment: a variable, and the way into its value.
  struct Path {
    const Node* root = nullptr;
    int object = 0;
    std::vector<std::pair<const Node*, Operand>> steps;
    Operand value;
  };

  using Body = std::function<void(const Node&)>;
  // Emits a search that jumps to the label once it has no more to offer, and gives the label at which it goes on.
  using Ways = std::function<Label(Label)>;

  // emitting.cpp
  int fresh(int count = 1);
  Operand constant(Value value);
  Instruction& emit(Op op, int a, Operand b, Operand c, Detail detail = {});
  Instruction& emit(Op op, int a, Operand b) { return emit(op, a, b, {0}); }
  Instruction& emit(Op op, int a = 0) { return emit(op, a, {0}, {0}); }
  Label label();
  void place(Label label);
  Instruction& jump(Op op, Label target, Operand b, Operand c, Detail detail = {});
  void jump(Label target) { jump(Op::jump, target, {0}, {0}); }
  void jump_if_same(Operand left, Value right, bool sense, Label target);
  void move(int to, Operand from);
  void unary(int to, Unary function, Operand operand) { emit(Op::unary, to, operand, {0}, {.unary = function}); }
  void binary(int to, Binary function, Operand left, Operand right);
  void open(int to, Tag tag, std::size_t room, const Shape* shape = nullptr);
  void check(Operand value, const Type* type);
  void complain(std::string message, Operand shown, engine::Kind kind = engine::Kind::runtime_error);
  void refuse(std::string reason);
  void refuse_hidden_equality(const Type* compared);
  void refuse_hidden_equality_in(const Node& node);
  void cover(const Node& node);
  void atomically(const std::function<void()>& work);
  const RunType* run_type(const Type& type) { return program_.type(type, routine_.origin.types); }
  [[nodiscard]] bool chooses() const { return program_.mode().chooses || routine_.origin.form == Origin::Form::trace; }
  void finish();

  // expressions.cpp
  std::optional<Value> literal(const Node& node);
  // A value that has to be worked out goes to `spare`, or if that is negative, to a new register.
  Operand operand(const Node& node, int spare = -1);
  int in_register(const Node& node);
  void into(const Node& node, int to);
  bool into_by_table(const Node& node, int to);
  void collect(const Node& node, int to);
  void comprehend(const Node& node, int to);
  void find_unique(const Node& node, int to, Label otherwise);
  void branch(const Node& node, bool sense, Label target);
  void branch_on_logic(const Node& node, bool sense, Label target);
  void branch_on_comparison(const Node& node, bool sense, Label target);
  void branch_by_clause(const Definition& clause, Operand left, Operand right, bool sense, Label target);
  void branch_on_membership(const Node& node, bool sense, Label target);
  void branch_on_quantifier(const Node& node, bool sense, Label target);

  // names.cpp
  static int key_of(const Definition& variable, bool is_old = false) { return (2 * variable.id) + (is_old ? 1 : 0); }
  std::optional<int> register_of(const Node& name) const;
  void load_name(const Node& node, int to);
  void load_field(const Node& node, int to);
  void load_member(const Definition& member, Operand object, int to);
  void load_variable(int variable, Operand object, int to);
  void load_history(const Node& node, int to);
  void load_function(const Node& node, int to);
  void close(Origin origin, int to);
  Origin origin_of(const Node& callee, const Definition& definition);
  void apply(const Node& node, int to);
  // Around what is done with the object of a `field`, in case that is an old one.
  void recall(const Node& field, std::optional<Operand> only);
  void call(const Node& callee, const Definition& definition, int base);
  void call_among(const Node& node, const std::vector<Definition*>& candidates, int base,
                  const std::function<void(const Definition&)>& emit_call);
  void create(const Node& node, int to);
  int base_for(int to) { return to == top_ - 1 ? to : fresh(); }

  // patterns.cpp
  void declare(const Pattern& pattern);
  Label match(const Pattern& pattern, int value, Label failure);
  Label match_items(std::span<Pattern* const> parts, int list, Label failure);
  Label match_concatenation(const Pattern& pattern, int value, Label failure);
  Label match_ways(Generator generator, int parameter, std::span<Pattern* const> parts, int value, Label failure);
  void match_once(const Pattern& pattern, int value, Label failure);
  // The register may become the pattern's own.
  void bind(const Pattern& pattern, int value);
  void match_bind(const Bind& bind, int value, Label failure);
  Source source_of(const Bind& bind);
  Label loop_over(const Source& source, int element, Label done);
  Label generate(const std::vector<Bind>& binds, const Node* condition, Label done);
  void select(std::span<Pattern* const> patterns, Label none, const Ways& ways);
  void choose(const Bind& bind, const Node* condition, Label none);
  void control(const Node& node, const Body& body);
  void control_cases(const Node& node, const Body& body);

  // statements.cpp
  void perform(const Node& node);
  void perform_call(const Node& node);
  void perform_loop(const Node& node);
  void for_range(const Node& node);
  void in_any_order(int set, int member, const std::function<void()>& body);
  void one_of(std::span<Node* const> parts, int number, const Body& body);
  void permute(std::span<Node* const> parts, const Body& body);
  void perform_protected(const Node& node);
  void assign(const Node& node);
  bool assign_in_place(const Path& path, const Node& value);
  Path path_to(const Node& target);
  void write_path(const Path& path, bool is_checked);
  void load_root(const Path& path, int to);
  void detach(const Path& path, int value);
  void store(const Definition& variable, int object, Operand value, bool is_checked);
  void solve(const Definition& definition);
  void give(const Node& node);
  void leave_with(Operand value);

  // routines.cpp
  void compile_callable();
  void bind_parameters(std::span<Pattern* const> patterns, std::span<Type* const> types);
  void compile_contracted(const Definition& definition);
  void save_old_values(const Definition& definition);
  void require_precondition(const Definition& definition, std::vector<int>& cases);
  void require_postcondition(const Definition& definition, const std::vector<int>& cases);
  void compile_measure(const Definition& definition);
  void compile_body(const Definition& definition);
  void compile_initialiser(const Definition& definition);
  void compile_construction(const Class& object_class);
  void compile_main();
  void compile_trace(const Definition& trace);
  void expand_trace(const Node& node, int steps);

  Program& program_;
  Routine& routine_;
  Position at_;
  int top_ = 1;
  int last_element_ = 0;                    // the register that the loop made last puts its values in
  std::unordered_map<int, int> registers_;  // by key_of
  std::vector<int> labels_;
  std::vector<std::size_t> jumps_;
  std::vector<const Node*> protections_;  // for each handler in force, what `always` must do on the way out, or null
  const Type* result_type_ = nullptr;
  int result_ = -1;
  std::optional<Label> epilogue_;
  bool has_choice_ = false;
  std::set<const Node*> old_object_reads_;
  int old_objects_ = 0;
};

inline bool is_control(const Node& node) { return node.kind >= Kind::let && node.kind <= Kind::cases; }

}  // namespace hanrei::vdm::exec
