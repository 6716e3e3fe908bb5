#pragma once

#include "notations/java/model/java_model.hpp"

namespace hanrei::java {

// Boots the JDK for a program, and makes its models. Throws InputError.
class JavaModels final : public engine::ModelSource {
 public:
  JavaModels(std::shared_ptr<const Program> program, const MachineOptions& options, const Budget& budget);

  // It is a JavaModel.
  std::shared_ptr<const engine::Model> model_for(const engine::Demands& demands) override;
  void enlarge(const engine::Outgrown& outgrown) override;

  // They must all be added before the first model is made.
  Conditions& conditions() { return *conditions_; }
  // Adds what the searches remarked on. Where values were only sampled, nothing is said to hold.
  [[nodiscard]] std::function<void(engine::Result&)> conclusion() const;

 private:
  void learn_as_check_does();

  std::shared_ptr<Runtime> runtime_;
  std::shared_ptr<Conditions> conditions_;
  std::uint64_t rehearsals_ = 0;
  bool has_searched_ = false;
};

// Throws InputError unless the program's main method can be called.
void load_main(Runtime& runtime);

}  // namespace hanrei::java
