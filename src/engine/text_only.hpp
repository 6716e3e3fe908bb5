#pragma once

#include "engine/original.hpp"

namespace hanrei::engine {

// For a result that has a text to mark, and no states.
class TextOnly final : public Original {
 public:
  explicit TextOnly(Listing listing) : listing_(std::move(listing)) {}

  [[nodiscard]] Listing listing() const override { return listing_; }
  [[nodiscard]] std::vector<Diagram> diagrams() const override { return {}; }
  [[nodiscard]] std::string evaluate(const std::string& /*expression*/, const Model& /*model*/,
                                     StateView /*state*/) const override {
    throw InputError({}, "there is no state to evaluate it in");
  }

 private:
  Listing listing_;
};

}  // namespace hanrei::engine
