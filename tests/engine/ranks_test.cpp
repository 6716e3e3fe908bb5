#include <fmt/format.h>
#include <gtest/gtest.h>

#include <deque>
#include <thread>

#include "engine/graph_model.hpp"
#include "engine/large/checkpoint.hpp"
#include "engine/large/cluster.hpp"
#include "engine/state_hash.hpp"
#include "support/files.hpp"

namespace hanrei::testing {
namespace {

using engine::Verdict;
using engine::Word;

// Ranks as threads of this process.
class Post final : public engine::Transport {
 public:
  struct Boxes {
    explicit Boxes(unsigned ranks) : waiting(ranks) {}

    std::mutex mutex;
    std::vector<std::map<Channel, std::deque<Parcel>>> waiting;
  };

  Post(Boxes& boxes, unsigned rank) : boxes_(boxes), rank_(rank) {}

  [[nodiscard]] unsigned rank() const override { return rank_; }
  [[nodiscard]] unsigned size() const override { return boxes_.waiting.size(); }
  [[nodiscard]] unsigned ranks_on_this_host() const override { return size(); }
  std::size_t unsent() override { return 0; }

  void send(unsigned to, Channel channel, std::vector<Word> words) override {
    const std::scoped_lock lock(boxes_.mutex);
    boxes_.waiting[to][channel].push_back({rank_, std::move(words)});
  }
  std::optional<Parcel> receive(Channel channel, std::optional<unsigned> from) override {
    const std::scoped_lock lock(boxes_.mutex);
    std::deque<Parcel>& box = boxes_.waiting[rank_][channel];
    const auto found = from ? std::ranges::find(box, *from, &Parcel::from) : box.begin();
    if (found == box.end()) return std::nullopt;
    Parcel parcel = std::move(*found);
    box.erase(found);
    return parcel;
  }

 private:
  Boxes& boxes_;
  unsigned rank_;
};

// Its states are its numbers in a code that differs in each process, as those of interned values do.
class CodedModel final : public GraphModel {
 public:
  CodedModel(const GraphModel& graph, Word code) : code_(code) {
    bits = graph.bits;
    edges = [&graph, this](Word state) {
      std::vector<Edge> found = graph.edges(coded(state));
      for (Edge& edge : found) edge.target = coded(edge.target);
      return found;
    };
    for (const Word state : graph.failing) failing.insert(coded(state));
  }

  [[nodiscard]] bool has_portable_words() const override { return code_ == 0; }
  [[nodiscard]] std::unique_ptr<engine::Courier> courier() const override { return std::make_unique<Decoder>(*this); }
  [[nodiscard]] std::vector<engine::NamedValue> describe_state(engine::StateView state) const override {
    return {{"n", std::to_string(coded(state.back()))}};
  }

 private:
  struct Decoder : engine::Courier {
    explicit Decoder(const CodedModel& owner) : model(&owner) {}

    void write(engine::StateView states, std::vector<Word>& parcel) override {
      for (std::size_t end = model->state_words(); end <= states.size(); end += model->state_words())
        parcel.push_back(model->coded(states[end - 1]));
    }
    void read(engine::StateView parcel, engine::State& states) override {
      for (const Word word : parcel) std::ranges::copy(model->state_of(model->coded(word)), std::back_inserter(states));
    }

    const CodedModel* model;
  };

  [[nodiscard]] Word coded(Word state) const { return state == 0 || state == code_ ? state : state ^ code_; }

  Word code_;
};

GraphModel scattered(Word size, std::size_t bits) {
  GraphModel graph;
  graph.bits = bits;
  graph.edges = [size](Word state) {
    return std::vector<GraphModel::Edge>{{(state + 1) % size}, {engine::scramble(state + 1) % size}, {state / 2}};
  };
  return graph;
}

std::string outcome_of(const engine::Result& result) {
  const engine::Statistics figures = result.statistics.value_or(engine::Statistics{});
  std::string text =
      fmt::format("{} {} {} {}", name_of(result.verdict()), figures.states, figures.transitions, figures.depth);
  for (const engine::Violation& violation : result.checks[0].violations) {
    for (const engine::TraceStep& step : violation.trace.value_or(engine::Trace{}).steps)
      text += step.changes.empty() ? " !" : " " + step.changes[0].to;
  }
  return text;
}

// What each rank made of it.
std::vector<std::string> on_ranks(unsigned ranks, const std::function<std::string(engine::Cluster&)>& work) {
  Post::Boxes boxes(ranks);
  std::vector<std::string> outcomes(ranks);
  std::vector<std::jthread> threads;
  threads.reserve(ranks);
  for (unsigned rank = 0; rank < ranks; ++rank) {
    threads.emplace_back([&, rank] {
      engine::Cluster cluster(std::make_unique<Post>(boxes, rank));
      try {
        outcomes[rank] = work(cluster);
      } catch (const InputError& error) {
        outcomes[rank] = error.what();
      }
      cluster.part();
    });
  }
  threads.clear();
  return outcomes;
}

TEST(Ranks, FindWhatOneProcessFindsWhateverTheirStatesAreLike) {
  for (unsigned round = 0; round < 8; ++round) {
    GraphModel graph = scattered(20'000, round % 2 == 0 ? 40 : 200);
    if (round / 4 == 1) graph.failing = {12'345, 17'001};
    const bool is_coded = round / 2 % 2 == 1;
    const std::string alone = outcome_of(verify(graph, {{}}, {}));
    const unsigned ranks = 2 + (round % 3);
    const auto outcomes = on_ranks(ranks, [&](engine::Cluster& cluster) {
      const CodedModel model(graph, is_coded ? 77 * (cluster.rank() + 1) : 0);
      return outcome_of(verify(model, {{}}, {.threads = 1 + (cluster.rank() % 2), .cluster = &cluster}));
    });
    EXPECT_EQ(outcomes, std::vector(ranks, alone)) << round;
  }
}

TEST(Ranks, AllGiveUpWhenOneMeetsALimit) {
  const auto outcomes = on_ranks(3, [&](engine::Cluster& cluster) {
    const GraphModel graph = scattered(50'000, 40);
    CodedModel model(graph, 0);
    model.edges = [&](Word state) {
      if (cluster.rank() == 2 && state > 49'000) throw LimitReached(Limit::memory);
      return graph.edges(state);
    };
    return verify(model, {{}}, {.cluster = &cluster}).checks[0].reason;
  });
  EXPECT_EQ(outcomes, std::vector<std::string>(3, describe(Limit::memory)));
}

TEST(Ranks, RefuseToSearchDifferentModels) {
  const auto outcomes = on_ranks(2, [&](engine::Cluster& cluster) {
    const GraphModel graph = scattered(100, 40 + cluster.rank());
    return outcome_of(verify(CodedModel(graph, 0), {{}}, {.cluster = &cluster}));
  });
  EXPECT_NE(outcomes[0].find("do not have the same model"), std::string::npos) << outcomes[0];
}

// It stops as if interrupted after expanding so many states, which it counts down.
std::string resumed(const GraphModel& graph, Word code, const TemporaryFolder& folder, std::atomic<std::int64_t>& left,
                    engine::Cluster* cluster = nullptr) {
  CodedModel model(graph, code);
  model.edges = [edges = model.edges, &left](Word state) {
    if (--left < 0) throw LimitReached(Limit::interrupt);
    return edges(state);
  };
  engine::Checkpoint checkpoint(folder.path(), cluster == nullptr ? 0 : cluster->rank(), 1);
  return outcome_of(verify(model, {{}}, {.threads = 2, .cluster = cluster, .checkpoint = &checkpoint}));
}

TEST(Checkpoint, LetsASearchFinishInPartsThatAreEachTooShort) {
  for (unsigned round = 0; round < 4; ++round) {
    GraphModel graph = scattered(60'000, round % 2 == 0 ? 40 : 200);
    if (round / 2 == 1)
      graph.edges = [edges = graph.edges](Word state) {
        return state == 59'999 ? std::vector<GraphModel::Edge>() : edges(state);
      };
    const std::string whole = outcome_of(verify(graph, {{}}, {}));
    const TemporaryFolder folder;
    std::atomic<std::int64_t> left = 35'000;
    EXPECT_TRUE(resumed(graph, round == 3 ? 0 : 5, folder, left).starts_with("inconclusive") || round / 2 == 1);
    left = round / 2 == 1 ? 200'000 : 40'000;
    const std::string rest = resumed(graph, round == 3 ? 0 : 9, folder, left);
    // Which of the shortest runs is shown depends on the code.
    EXPECT_EQ(round == 2 ? std::to_string(std::ranges::count(rest, ' ')) : rest,
              round == 2 ? std::to_string(std::ranges::count(whole, ' ')) : whole)
        << round;
  }
}

TEST(Checkpoint, OfRanksGoesOnFromTheLevelThatAllHave) {
  const GraphModel graph = scattered(60'000, 200);
  const TemporaryFolder folder;
  const auto run = [&](std::int64_t allowance) {
    std::atomic<std::int64_t> left = allowance;
    return on_ranks(2, [&](engine::Cluster& cluster) { return resumed(graph, 0, folder, left, &cluster); })[0];
  };
  EXPECT_TRUE(run(35'000).starts_with("inconclusive"));
  const TemporaryFolder earlier;
  std::filesystem::copy(folder.path() / "rank-1", earlier.path());
  const std::string whole = outcome_of(verify(graph, {{}}, {}));
  EXPECT_EQ(run(40'000), whole);
  std::filesystem::copy(earlier.path(), folder.path() / "rank-1", std::filesystem::copy_options::overwrite_existing);
  EXPECT_EQ(run(40'000), whole);
  EXPECT_EQ(run(10), whole);
}

TEST(Checkpoint, IsRefusedWhereverItIsDamaged) {
  const GraphModel graph = scattered(12'000, 40);
  const TemporaryFolder folder;
  std::atomic<std::int64_t> left = 1'000'000;
  const std::string whole = resumed(graph, 0, folder, left);
  for (const char* name : {"identity", "search-1", "search-1.head"}) {
    const auto file = folder.path() / "rank-0" / name;
    const std::string sound = read_file(file, mebibyte);
    for (std::size_t at = 0; at < sound.size(); at += 1 + (sound.size() / 7)) {
      std::string damaged = sound;
      damaged[at] ^= 1;
      write_file(file, at % 2 == 0 ? damaged : sound.substr(0, at));
      EXPECT_THROW(resumed(graph, 0, folder, left), InputError) << name << " at " << at;
    }
    write_file(file, sound);
  }
  EXPECT_EQ(resumed(graph, 0, folder, left), whole);
  EXPECT_THROW(engine::Checkpoint(folder.path(), 0, 2), InputError);
}

TEST(Hunt, NeverSaysHoldsAndShowsARunToWhatItFinds) {
  GraphModel graph = scattered(3000, 40);
  const engine::SearchOptions options{.threads = 2, .hunt = Seconds(300)};
  const engine::Result clean = verify(graph, {{}}, options);
  EXPECT_EQ(clean.verdict(), Verdict::inconclusive);
  EXPECT_NE(clean.checks[0].reason.find("3,000 states, probably all"), std::string::npos) << clean.checks[0].reason;
  graph.failing = {2222};
  EXPECT_TRUE(outcome_of(verify(graph, {{}}, options)).ends_with(" 2222 !"));
}

}  // namespace
}  // namespace hanrei::testing
