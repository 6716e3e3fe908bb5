#include "guarded/reduction/fusion.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace hanrei::guarded {
namespace {

// Each step has a copy of what is fused to it, so these bound the size of the code. They count statements.
constexpr std::size_t most_fused_in_atomic = 1500;
constexpr std::size_t most_fused_by_independence = 150;
// Once all copies together are this many times the program, each may be only a tenth as long.
constexpr std::size_t usual_growth = 4;
// After this many rounds of a loop, the explorer takes a look. It can tell if the loop is endless.
constexpr Integer rounds_per_look = 64;

std::size_t size_of(const Block& block) {
  std::size_t size = block.size();
  for (const Statement& statement : block) for_each_block(statement, [&](const Block& body) { size += size_of(body); });
  return size;
}

std::size_t sure_steps(const Block& block) {
  std::size_t steps = 0;
  for (const Statement& statement : block) {
    if (const auto* labelled = std::get_if<Labelled>(&statement)) steps += sure_steps(labelled->body);
    if (std::holds_alternative<Step>(statement)) ++steps;
  }
  return steps;
}

// A copy of the block in which `replace` has had its say on each statement outside a Step, and on each Step.
Block rewritten(const Block& block, const std::function<std::optional<Block>(const Statement&)>& replace) {
  Block result;
  for (const Statement& statement : block) {
    if (auto replacement = replace(statement)) {
      append(result, std::move(*replacement));
      continue;
    }
    result.push_back(statement.visit([&]<typename Part>(const Part& part) -> Statement {
      if constexpr (std::is_same_v<Part, If>) {
        return If{part.condition, rewritten(part.then, replace), rewritten(part.otherwise, replace)};
      } else if constexpr (std::is_same_v<Part, Switch>) {
        Switch copy{part.value, {}};
        for (const Block& body : part.cases) copy.cases.push_back(rewritten(body, replace));
        return copy;
      } else {
        Part copy = part;
        if constexpr (requires { part.body; }) copy.body = rewritten(part.body, replace);
        return copy;
      }
    }));
  }
  return result;
}

class Fusion {
 public:
  Fusion(const Program& program, const Survey& survey, const FusionPlan& plan, const Budget& budget)
      : program_(program), survey_(survey), plan_(plan), budget_(budget) {
    for (const Process& process : program.processes) {
      cases_.emplace_back(process.locations.size());
      for (const Location& location : process.locations) allowance_ += usual_growth * size_of(location.steps);
    }
  }

  Composition compose() && {
    for (const Point start : plan_.starts) may_stop({start, false});
    while (!pending_.empty()) {
      budget_.check();
      const Node node = pending_.back();
      pending_.pop_back();
      add_cases(node);
    }
    Composition composition;
    for (std::size_t number = 0; number < cases_.size(); ++number) {
      const auto all = [&](Block Cases::* kind) {
        std::vector<Block> blocks;
        for (Cases& cases : cases_[number]) blocks.push_back(std::move(cases.*kind));
        return by_location(program_.processes[number], std::move(blocks));
      };
      append(composition.steps, all(&Cases::steps));
      append(composition.last_resort, all(&Cases::last_resort));
      composition.resume.push_back(all(&Cases::resume));
      if (Block ample = all(&Cases::ample); !ample.empty())
        append(composition.ample, when(composition.ample.empty() ? 1 : idle(), std::move(ample)));
    }
    append(composition.steps, program_.steps);
    if (std::ranges::none_of(stops_, &Node::is_held)) composition.resume.clear();
    return composition;
  }

 private:
  struct Node {
    Point point;
    bool is_held = false;

    friend auto operator<=>(const Node&, const Node&) = default;
  };

  struct Cases {
    Block steps;
    Block last_resort;
    Block ample;
    Block resume;
  };

  // The stages of one Flow.
  struct Region {
    Flow flow;
    std::map<Node, std::uint32_t> numbers;
    std::set<Node> open;
    std::size_t size = 0;
    bool loops = false;
  };

  static Local rounds() { return {first_temporary + 1000, {0, rounds_per_look - 1}}; }
  static Local choices() { return {first_temporary + 1001, {0, 3}}; }

  [[nodiscard]] const Location& location(Point point) const {
    return program_.processes[point.process].locations[point.location];
  }
  [[nodiscard]] Independence independence(Point point) const {
    return plan_.independence.empty() ? Independence{} : plan_.independence[point.process][point.location];
  }

  void may_stop(Node node) {
    if (stops_.insert(node).second) pending_.push_back(node);
  }

  void add_cases(Node node) {
    const Location& here = location(node.point);
    Cases& cases = cases_[node.point.process][node.point.location];
    if (node.is_held) {
      cases.resume = extended(here.steps, {});
      if (!here.never_blocks) may_stop({node.point, false});
      return;
    }
    cases.steps = extended(here.steps, plan_.prologue);
    cases.last_resort = extended(here.last_resort, plan_.prologue);
    const auto [holds_if, heads_loop, may_be_on_loop] = independence(node.point);
    if (holds_if.is(0) || (heads_loop && plan_.keeps_cycles)) return;
    Block prologue = plan_.prologue;
    prologue.emplace_back(Mark{busy_mark, may_be_on_loop && !plan_.keeps_cycles ? doubtfully_ample : surely_ample});
    cases.ample = when(holds_if, extended(here.steps, prologue));
  }

  // Where the processes that a step moves may go on, the holder first.
  std::vector<Node> sequels(const Step& step) {
    std::vector<Node> nodes;
    for (const auto& [from, to, is_met] : survey_.facts_of(step).moves) {
      const Point point{from.process, static_cast<std::uint32_t>(to.min)};
      if (step.holder == from.process && !location(point).steps.empty()) {
        nodes.insert(nodes.begin(), {point, true});
      } else if (const Independence sequel = independence(point);
                 to.size() == 1 && !sequel.holds_if.is(0) && !sequel.heads_loop) {
        nodes.push_back({point, false});
      } else {
        for (std::uint32_t target = point.location; target <= to.max; ++target) may_stop({{from.process, target}});
      }
    }
    return nodes;
  }

  Block extended(const Block& steps, const Block& prologue) {
    return rewritten(steps, [&](const Statement& statement) -> std::optional<Block> {
      const auto* step = std::get_if<Step>(&statement);
      if (step == nullptr) return std::nullopt;
      Block body = prologue;
      append(body, step->body);
      const std::vector<Node> nodes = sequels(*step);
      if (!nodes.empty()) body.emplace_back(Passed{});
      for (const Node& node : nodes) {
        if (&node != &nodes.front()) may_stop(node);  // a Flow before it may suspend the step
        append(body, flow_from(node));
      }
      return block_of(Step{std::move(body)});
    });
  }

  Block flow_from(Node node) {
    Region region;
    region.flow.stages.emplace_back();
    Block entry = go_to(node, region);
    if (region.flow.stages.size() == 1) return node.is_held ? entry : Block{};
    region.flow.stages.front() = std::move(entry);
    allowance_ -= std::min(allowance_, region.size);
    Block block = block_of(std::move(region.flow));
    return region.loops ? block_of(Let{rounds(), 0, std::move(block)}) : block;
  }

  Block stop_at(Node node) {
    may_stop(node);
    return node.is_held ? block_of(Suspend{node.point.process}) : block_of(Goto{});
  }

  Block go_to(Node node, Region& region) {
    if (region.open.contains(node)) {
      region.loops = true;
      Block block = block_of(Set{rounds(), (Expr(rounds()) + 1) % rounds_per_look});
      block.emplace_back(If{rounds(), block_of(Goto{region.numbers.at(node)}), stop_at(node)});
      return block;
    }
    if (const auto known = region.numbers.find(node); known != region.numbers.end())
      return block_of(Goto{known->second});
    const Block& steps = location(node.point).steps;
    const std::size_t most =
        (node.is_held ? most_fused_in_atomic : most_fused_by_independence) / (allowance_ > 0 ? 1 : 10);
    const std::size_t size = size_of(steps);
    if (region.size + size > most || sure_steps(steps) > 1) return stop_at(node);
    region.size += size;
    const auto number = static_cast<std::uint32_t>(region.flow.stages.size());
    region.flow.stages.emplace_back();
    region.numbers[node] = number;
    region.open.insert(node);
    Block stage = stage_for(node, region);
    region.flow.stages[number] = std::move(stage);
    region.open.erase(node);
    return block_of(Goto{number});
  }

  // It takes the location's step if there is just one. If there is none, the stage ends, and with it the Flow.
  Block stage_for(Node node, Region& region) {
    const Location& here = location(node.point);
    Block stage;
    if (const Expr condition = node.is_held ? 1 : independence(node.point).holds_if; !condition.is(1))
      stage = when(negation(condition), stop_at(node));
    if (most_effort(here.steps).steps > 1) {
      Block count = counted(here.steps);
      append(count, when(less(1, choices()), stop_at(node)));
      stage.emplace_back(Let{choices(), 0, std::move(count)});
    }
    if (!here.never_blocks) may_stop({node.point, false});
    append(stage, taken(here.steps, region));
    return stage;
  }

  // Sets choices() to 0, 1 or 3.
  static Block counted(const Block& steps) {
    return rewritten(steps, [&](const Statement& statement) -> std::optional<Block> {
      if (std::holds_alternative<Step>(statement) || std::holds_alternative<Fail>(statement))
        return block_of(Set{choices(), binary(Operator::bit_and, (Expr(choices()) * 2) + 1, 3)});
      const Block* body = body_if_only_for_steps(statement);
      return body == nullptr ? std::nullopt : std::optional(counted(*body));
    });
  }

  Block taken(const Block& steps, Region& region) {
    return rewritten(steps, [&](const Statement& statement) -> std::optional<Block> {
      if (const Block* body = body_if_only_for_steps(statement)) return taken(*body, region);
      const auto* step = std::get_if<Step>(&statement);
      if (step == nullptr) return std::nullopt;
      Block body = step->body;
      body.emplace_back(Passed{});
      const std::vector<Node> nodes = sequels(*step);
      for (std::size_t i = 1; i < nodes.size(); ++i) may_stop(nodes[i]);
      append(body, nodes.empty() ? block_of(Goto{}) : go_to(nodes.front(), region));
      return body;
    });
  }

  static const Block* body_if_only_for_steps(const Statement& statement) {
    if (const auto* first = std::get_if<First>(&statement)) return &first->body;
    const auto* unit = std::get_if<Unit>(&statement);
    return unit == nullptr ? nullptr : &unit->body;
  }

  const Program& program_;
  const Survey& survey_;
  const FusionPlan& plan_;
  const Budget& budget_;
  std::vector<std::vector<Cases>> cases_;
  std::set<Node> stops_;
  std::vector<Node> pending_;
  std::size_t allowance_ = 10 * most_fused_in_atomic;
};

}  // namespace

Composition fuse(const Program& program, const Survey& survey, const FusionPlan& plan, const Budget& budget) {
  return Fusion(program, survey, plan, budget).compose();
}

}  // namespace hanrei::guarded
