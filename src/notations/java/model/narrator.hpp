#pragma once

#include "notations/java/model/snapshots.hpp"

namespace hanrei::java {

// What a step did on one line of the user's program.
struct Episode {
  engine::StepDescription description;
  std::uint32_t state = 0;  // afterwards; none if it fails
};

// Follows one step of a machine, and tells it line by line. What happens in the JDK counts for the line that called it.
class Narrator final : public Observer {
 public:
  // Just before the step.
  Narrator(StoredMachine& machine, unsigned thread, bool splits);
  Narrator(const Narrator&) = delete;
  Narrator& operator=(const Narrator&) = delete;
  ~Narrator() override { machine_.vm.observer = nullptr; }

  // Just after it.
  std::vector<Episode> finish(Outcome outcome);

  void on_output(std::string_view text, bool is_error) override;
  void on_write(Ref object, const Field& field, std::uint32_t offset, Slot value) override;
  void on_action(std::string_view verb, Ref subject) override;
  void on_choice(const std::string& name, const std::string& value) override;
  [[nodiscard]] bool is_detailed() const override { return true; }

 private:
  // False if the step has been told at too great a length already.
  bool arrive();
  void begin_episode(const Site& site);
  void add_note(std::string note);
  void flush_output();

  StoredMachine& machine_;
  unsigned thread_;
  std::size_t most_episodes_;
  std::string actor_;
  std::vector<Episode> episodes_;
  Site site_;
  std::string output_;
  bool is_cut_short_ = false;
};

}  // namespace hanrei::java
