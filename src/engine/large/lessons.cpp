#include "engine/large/lessons.hpp"

#include <stdexcept>

#include "engine/large/shared_findings.hpp"

namespace hanrei::engine {

// A record is a round, and then the knowledge that it led to.
Lessons::Lessons(Pupil& pupil, Cluster* cluster, const std::optional<std::filesystem::path>& path, const Budget& budget)
    : pupil_(pupil), cluster_(cluster), budget_(budget) {
  if (!path) return;
  std::vector<Word> records;
  if (cluster_ == nullptr || cluster_->leads()) {
    RecordFile& file = file_.emplace(*path, pupil_.knowledge());
    for (; !file.head().empty() && rounds_ < file.head().front(); ++rounds_)
      add_piece(records, file.expanded(file.read()));
  }
  if (cluster_ != nullptr) records = cluster_->gather(records, budget_).front();
  for (const StateView record : pieces_of(records)) {
    learn_round(record.first(record.size() - 1));
    if (pupil_.knowledge() != record.back())
      throw InputError({path->parent_path().parent_path()}, "the model has changed since the checkpoint",
                       "name a new folder, or delete this one");
  }
}

void Lessons::learn_round(StateView round) {
  for (const StateView lesson : pieces_of(round)) pupil_.learn(lesson);
}

bool Lessons::learn() {
  const std::vector<Word> own = pupil_.take_lesson();
  std::vector<Word> round;
  for (const std::vector<Word>& lesson :
       cluster_ == nullptr ? std::vector<std::vector<Word>>{own} : cluster_->gather(own, budget_)) {
    if (!lesson.empty()) add_piece(round, lesson);
  }
  if (round.empty()) return false;
  const Word before = pupil_.knowledge();
  learn_round(round);
  const Word knowledge = pupil_.knowledge();
  if (knowledge == before) throw std::logic_error("a step is held back, though there is nothing to learn from it");
  if (file_) {
    round.push_back(knowledge);
    file_->append(RecordFile::compressed(round));
    file_->commit({++rounds_});
  }
  // This also keeps every rank from saving a level before the first has saved what it depends on.
  if (cluster_ != nullptr) cluster_->agree(knowledge, "model", budget_);
  return true;
}

}  // namespace hanrei::engine
