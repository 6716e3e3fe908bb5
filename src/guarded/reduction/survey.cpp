#include "guarded/reduction/survey.hpp"

#include <algorithm>
#include <ranges>
#include <stdexcept>
#include <utility>
#include "support/sorting.hpp"

namespace hanrei::guarded {
namespace {

constexpr std::uint32_t longest_divided_array = 256;

void tidy(Cells& cells) {
  sort_unique(cells);
  cells.shrink_to_fit();
}

}  // namespace

class Survey::Walk {
 public:
  Walk(Survey& survey, const Program& program)
      : survey_(survey), program_(program), controls_(program), owners_(program.variables.size()) {
    for (std::uint32_t number = 0; number < program.processes.size(); ++number) {
      for (const std::uint32_t variable : program.processes[number].variables) owners_[variable] = number;
    }
  }

  void walk_from(Point point, Block& block) {
    context_ = {{point, {point.location, point.location}}};
    walk(block);
    context_.clear();
    path_reads_.clear();
  }

  // Outside any process.
  Cells reads_of(const Expr& expression, bool watches) {
    watches_ = watches;
    read(expression);
    watches_ = true;
    return std::exchange(path_reads_, {});
  }

  Cells reads_of(Block& block) {
    keeps_reads_ = true;
    walk(block);
    keeps_reads_ = false;
    return std::exchange(path_reads_, {});
  }

  void operator()(If& statement) {
    read(statement.condition);
    walk_maybe(statement.then);
    walk_maybe(statement.otherwise);
  }

  void operator()(Switch& statement) {
    const auto other = step_ == nullptr && !context_.empty() ? controls_.process_of(statement.value) : std::nullopt;
    const bool is_met = std::exchange(meets_, false);
    if (!other) read(statement.value);
    for (std::uint32_t number = 0; number < statement.cases.size(); ++number) {
      if (statement.cases[number].empty()) continue;
      if (other) enter({*other, number}, is_met);
      walk_maybe(statement.cases[number]);
      if (other) context_.pop_back();
    }
  }

  void operator()(ForEach& statement) {
    if (statement.end) read(*statement.end);
    walk_maybe(statement.body);
  }

  void operator()(Let& statement) {
    read(statement.value);
    walk(statement.body);
  }

  void operator()(Waiting& statement) {
    looks_at_others_ = true;
    meets_ = statement.role == Waiting::Role::meet;
    const Waiting* outer = queue_;
    if (statement.length && (*statement.length)->form == Form::load && !context_.empty()) {
      queue_ = &statement;
      for (const Cell cell : cells_of((*statement.length)->id, (*statement.length)->operands[0]->range))
        here().queues.push_back({cell, statement.role, statement.ready});
    }
    walk(statement.body);
    meets_ = false;
    queue_ = outer;
  }

  void operator()(Step& statement) {
    if (context_.empty()) {
      walk(statement.body);
      return;
    }
    const auto number = static_cast<std::uint32_t>(survey_.steps.size());
    StepFacts facts{&statement, context_};
    step_ = &facts;
    const int outer_doubts = std::exchange(doubts_, 0);
    keeps_reads_ = true;
    walk(statement.body);
    keeps_reads_ = false;
    doubts_ = outer_doubts;
    step_ = nullptr;
    facts.reads = path_reads_;
    facts.looks_at_others = looks_at_others_;
    for (Cells* cells : {&facts.reads, &facts.writes, &facts.kills}) tidy(*cells);
    for (const Move& move : context_) at(move.from).steps.push_back(number);
    survey_.numbers_[&statement] = number;
    survey_.steps.push_back(std::move(facts));
  }

  void operator()(Assign& statement) {
    read(statement.index);
    read(statement.value);
    if (step_ == nullptr) return;
    const std::uint32_t variable = statement.variable.id;
    if (const auto process = controls_.process_at(variable, statement.index.constant())) {
      move(*process, statement.value->range);
      return;
    }
    for (const Cell cell : cells_of(variable, statement.index->range)) {
      step_->writes.push_back(cell);
      if (!is_of_queue(variable)) responsible_for(variable).writes.push_back(cell);
      if (doubts_ == 0 && statement.index.constant() && statement.variable.length <= longest_divided_array)
        step_->kills.push_back(cell);
    }
  }

  template <typename Other>
  void operator()(Other& statement) {
    if constexpr (requires { statement.value->range; }) read(statement.value);
    if constexpr (requires { statement.body; }) walk(statement.body);
  }

 private:
  LocationFacts& at(Point point) { return survey_.locations[point.process][point.location]; }
  LocationFacts& here() { return at(context_.front().from); }

  LocationFacts& responsible_for(std::uint32_t variable) {
    const auto owner =
        std::ranges::find_if(context_, [&](const Move& move) { return owners_[variable] == move.from.process; });
    return owner == context_.end() ? here() : at(owner->from);
  }

  [[nodiscard]] bool is_of_queue(std::uint32_t variable) const {
    return queue_ != nullptr && queue_->length &&
           (variable == (*queue_->length)->id || std::ranges::count(queue_->items, variable) > 0);
  }

  [[nodiscard]] std::ranges::iota_view<Cell, Cell> cells_of(std::uint32_t variable, Interval indices) const {
    const Cell first = survey_.first_cells_[variable];
    if (program_.variables[variable].range.size() == 1) return {first, first};
    if (program_.variables[variable].length > longest_divided_array) return {first, first + 1};
    return {first + static_cast<Cell>(indices.min), first + static_cast<Cell>(indices.max) + 1};
  }

  void enter(Point point, bool is_met) {
    context_.push_back({point, {point.location, point.location}, is_met});
    at(point).is_passive = true;
    here().reads_locations = looks_at_others_ = true;
    if (is_met) {
      here().meets.push_back(point);
    } else {
      at(point).is_watched = true;
    }
  }

  void move(std::uint32_t process, Interval to) {
    const auto move = std::ranges::find(step_->moves, process, [](const Move& known) { return known.from.process; });
    if (move == step_->moves.end()) throw std::logic_error("a step moves a process without asking where it is");
    move->to = doubts_ == 0 ? to : Interval{std::min(to.min, move->to.min), std::max(to.max, move->to.max)};
  }

  // What is read on the way to a step decides whether it happens, so reads are collected down the tree.
  void walk(Block& block) {
    for (Statement& statement : block) {
      const std::size_t outer_reads = path_reads_.size();
      const bool outer_looks = looks_at_others_;
      statement.visit(*this);
      if (keeps_reads_) continue;
      path_reads_.resize(outer_reads);
      looks_at_others_ = outer_looks;
    }
  }

  void walk_maybe(Block& block) {
    ++doubts_;
    walk(block);
    --doubts_;
  }

  void read(const Expr& expression, std::optional<Integer> compared_with = std::nullopt) {
    const auto& operands = expression->operands;
    const bool compares = expression->form == Form::binary &&
                          (expression->op == Operator::equal || expression->op == Operator::not_equal);
    for (std::size_t i = 0; i < operands.size(); ++i)
      read(operands[i], compares ? operands[1 - i].constant() : std::nullopt);
    if (expression->form != Form::load) return;
    const std::uint32_t variable = expression->id;
    if (controls_.is_control(variable)) {
      watch(expression, compared_with);
      return;
    }
    for (const Cell cell : cells_of(variable, operands[0]->range)) {
      path_reads_.push_back(cell);
      if (context_.empty()) continue;
      LocationFacts& facts = responsible_for(variable);
      if (!is_of_queue(variable)) facts.reads.push_back(cell);
      if (step_ == nullptr || std::ranges::count(step_->kills, cell) == 0) facts.exposed.push_back(cell);
    }
  }

  void watch(const Expr& load, std::optional<Integer> only) {
    const Interval elements = load->operands[0]->range;
    for (Integer element = elements.min; watches_ && element <= elements.max; ++element) {
      const auto process = controls_.process_at(load->id, element);
      if (!process) continue;
      if (!context_.empty()) here().reads_locations = looks_at_others_ = true;
      auto& locations = survey_.locations[*process];
      if (!only) {
        for (LocationFacts& location : locations) location.is_watched = true;
      } else if (*only >= 0 && *only < std::ssize(locations)) {
        locations[*only].is_watched = true;
      }
    }
  }

  Survey& survey_;
  const Program& program_;
  Controls controls_;
  std::vector<std::optional<std::uint32_t>> owners_;
  std::vector<Move> context_;  // the processes whose locations are known
  Cells path_reads_;
  StepFacts* step_ = nullptr;
  const Waiting* queue_ = nullptr;
  int doubts_ = 0;  // how many conditions lie between the Step and here
  bool meets_ = false;
  bool looks_at_others_ = false;
  bool keeps_reads_ = false;
  bool watches_ = true;
};

Survey::Survey(Program& program, std::span<const engine::PredicateId> watched, const Budget& budget)
    : program_(program), first_cells_{0} {
  for (const Variable& variable : program.variables)
    first_cells_.push_back(first_cells_.back() + (variable.length > longest_divided_array ? 1 : variable.length));
  for (const Process& process : program.processes) locations.emplace_back(process.locations.size());
  Walk walk(*this, program);
  for (std::uint32_t process = 0; process < locations.size(); ++process) {
    for (std::uint32_t number = 0; number < locations[process].size(); ++number) {
      budget.check();
      Location& location = program.processes[process].locations[number];
      walk.walk_from({process, number}, location.steps);
      walk.walk_from({process, number}, location.last_resort);
      LocationFacts& facts = locations[process][number];
      for (Cells* cells : {&facts.reads, &facts.writes, &facts.exposed}) tidy(*cells);
    }
  }
  always_needed = walk.reads_of(program.steps);
  for (std::uint32_t number = 0; number < program.predicates.size(); ++number) {
    const bool is_watched = std::ranges::count(watched, engine::PredicateId{number}) > 0;
    for (const Cell cell : walk.reads_of(program.predicates[number], is_watched)) {
      always_needed.push_back(cell);
      if (is_watched) visible.push_back(cell);
    }
  }
  tidy(always_needed);
  tidy(visible);
  for (auto& process : locations) {
    for (LocationFacts& facts : process) {
      for (Cells* cells : {&facts.reads, &facts.writes, &facts.exposed}) tidy(*cells);
    }
  }
}

std::pair<std::uint32_t, std::optional<Integer>> Survey::element_of(Cell cell) const {
  const auto variable =
      static_cast<std::uint32_t>(std::ranges::upper_bound(first_cells_, cell) - first_cells_.begin() - 1);
  if (program_.variables[variable].length > longest_divided_array) return {variable, std::nullopt};
  return {variable, cell - first_cells_[variable]};
}

}  // namespace hanrei::guarded
