#pragma once

#include <map>

#include "notations/java/input/program.hpp"

namespace hanrei::java {

// A program with some classes added or replaced.
class Overlay final : public Program {
 public:
  explicit Overlay(std::shared_ptr<const Program> original) : Program(*original), original_(std::move(original)) {}

  void add(const std::string& name, std::string bytes, Origin origin) { classes_[name] = {std::move(bytes), origin}; }

  [[nodiscard]] std::optional<ClassBytes> find_class(std::string_view name) const override {
    const auto found = classes_.find(name);
    return found == classes_.end() ? original_->find_class(name)
                                   : ClassBytes{found->second.first, found->second.second, found->first};
  }
  [[nodiscard]] std::optional<std::string_view> find_resource(std::string_view name) const override {
    return original_->find_resource(name);
  }
  [[nodiscard]] const SourceFile* find_source(std::string_view class_name,
                                              std::string_view source_file) const override {
    return original_->find_source(class_name, source_file);
  }

 private:
  std::shared_ptr<const Program> original_;
  std::map<std::string, std::pair<std::string, Origin>, std::less<>> classes_;
};

}  // namespace hanrei::java
