#include "engine/search_worker.hpp"

namespace hanrei::engine {

SearchWorker::SearchWorker(Workshop& workshop, unsigned number, StateStore& store, const Agenda& agenda)
    : expander(workshop.expanders[number]), examiner(workshop.space, agenda, workshop.budget), inserter(store) {}

bool SearchWorker::advance(bool ample) {
  if (unstored_.empty()) expand(ample);
  unstored_ = inserter.insert(unstored_);
  return unstored_.empty();
}

void SearchWorker::expand(bool ample) {
  if (unexpanded_.empty()) {
    unexpanded_ = expander.packer.unpack(packed_);
    batch_ = packed_;
    expanded_ = 0;
    packed_ = packed_.subspan(unexpanded_.size() / expander.words);
    examiner.examine_states(*expander.explorer, unexpanded_);
  }
  Successors& steps = expander.steps;
  if (ample) {
    expander.explorer->expand_ample(unexpanded_, steps);
  } else {
    expander.explorer->expand(unexpanded_, steps);
  }
  examiner.examine_steps(unexpanded_, steps);
  if (router) {
    unstored_ = router->route(expander, unexpanded_, expanded_);
  } else {
    unstored_ = expander.packer.pack(steps, expanded_);
    for (const std::uint32_t source : steps.doubtful())
      doubts.push_back({batch_[expanded_ + source], unstored_[steps.begin_of(source)]});
  }
  transitions += steps.size();
  reduced_states += steps.reduced();
  expanded_ += steps.sources();
  unexpanded_ = unexpanded_.subspan(steps.sources() * expander.words);
}

}  // namespace hanrei::engine
