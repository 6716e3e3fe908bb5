#include "guarded/analysis.hpp"

#include <algorithm>
#include <utility>

namespace hanrei::guarded {
namespace {

constexpr std::uint64_t immense = std::uint64_t{1} << 31U;

Effort larger(Effort a, Effort b) { return {std::max(a.steps, b.steps), std::max(a.statements, b.statements)}; }

struct EffortBound {
  Effort operator()(const If& statement) const {
    return larger(most_effort(statement.then), most_effort(statement.otherwise));
  }
  Effort operator()(const Switch& statement) const {
    Effort most;
    for (const Block& body : statement.cases) most = larger(most, most_effort(body));
    return most;
  }
  Effort operator()(const ForEach& statement) const {
    const std::uint64_t rounds = std::min(statement.local.range.size(), immense);
    const Effort round = most_effort(statement.body);
    return {rounds * round.steps, rounds * round.statements};
  }
  Effort operator()(const First& statement) const { return {1, most_effort(statement.body).statements}; }
  Effort operator()(const Step& statement) const { return {1, most_effort(statement.body).statements}; }
  template <typename Other>
  Effort operator()(const Other& statement) const {
    if constexpr (requires { statement.body; }) return most_effort(statement.body);
    return {};
  }
};

// What is read on the way to a step decides whether it happens, so reads are collected down the tree.
class FootprintWalk {
 public:
  FootprintWalk(const Program& program, const Layout& layout)
      : layout_(layout), reads_(layout.words()), footprints_(program.labels, engine::Footprint{reads_, reads_}) {
    walk(program.steps);
  }

  std::vector<engine::Footprint> take() { return std::move(footprints_); }

  void operator()(const If& statement) {
    read(statement.condition);
    walk(statement.then);
    walk(statement.otherwise);
  }
  void operator()(const Switch& statement) {
    read(statement.value);
    for (const Block& body : statement.cases) walk(body);
  }
  void operator()(const Let& statement) {
    read(statement.value);
    walk(statement.body);
  }
  void operator()(const Set& statement) {
    read(statement.value);
    carries_over_ = true;
  }
  void operator()(const Labelled& statement) {
    engine::Footprint* outer = std::exchange(current_, &footprints_[static_cast<std::size_t>(statement.label)]);
    read(0);
    walk(statement.body);
    current_ = outer;
  }
  void operator()(const Assign& statement) {
    read(statement.index);
    read(statement.value);
    layout_.cover(current_->writes, statement.variable.id, statement.index->range);
  }
  void operator()(const Fail& statement) { read(statement.value); }
  void operator()(const Mark& /*statement*/) {}
  void operator()(const auto& statement) { walk(statement.body); }

 private:
  void walk(const Block& block) {
    for (const Statement& statement : block) {
      const engine::State outer = reads_;
      const bool carried = std::exchange(carries_over_, false);
      statement.visit(*this);
      // What decided the setting of a local decides the statements after it, to the end of the Unit.
      if (std::holds_alternative<Unit>(statement)) carries_over_ = false;
      if (!carries_over_) reads_ = outer;
      carries_over_ |= carried;
    }
  }

  void read(const Expr& expression) {
    for_each_part(expression, [&](const Expr& part) {
      if (part->form == Form::load) layout_.cover(reads_, part->id, part->operands[0]->range);
      if (part->form == Form::idle) std::ranges::fill(reads_, ~engine::Word{0});
    });
    if (current_ != nullptr) std::ranges::transform(reads_, current_->reads, current_->reads.begin(), std::bit_or{});
  }

  const Layout& layout_;
  engine::State reads_;
  std::vector<engine::Footprint> footprints_;
  engine::Footprint* current_ = nullptr;
  bool carries_over_ = false;
};

}  // namespace

Effort most_effort(const Block& block) {
  Effort sum;
  for (const Statement& statement : block) {
    const Effort part = statement.visit(EffortBound{});
    sum = {std::min(immense, sum.steps + part.steps), std::min(immense, sum.statements + part.statements + 1)};
  }
  return sum;
}

std::vector<engine::Footprint> footprints_of(const Program& program, const Layout& layout) {
  return FootprintWalk(program, layout).take();
}

}  // namespace hanrei::guarded
