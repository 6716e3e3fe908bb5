#include "notations/java/model/courier.hpp"

#include "notations/java/machine/paused_frames.hpp"

// A node's content is its part and its length, and then its words without those that name children.
namespace hanrei::java {
namespace {

// It stands in the first two words of an object, in place of the address of its class.
struct ClassName {
  std::uint32_t id;
  std::uint32_t is_of_statics;
};

static_assert(sizeof(ClassName) == sizeof(void*) && offsetof(Object, type) == 0);

}  // namespace

// Calls visit(word, part of the child).
template <typename Take>
void SnapshotCourier::for_each_child(Part part, const Take& visit) {
  using enum StoredMachine::RootWord;
  if (part == Part::root) {
    visit(words_[overlay_list], Part::overlays);
    if (words_[pinned_list] != 0) visit(words_[pinned_list], Part::list);
    const std::size_t first_list = root_header + StoredMachine::threads_in(words_);
    for (std::size_t i = root_header; i < words_.size(); ++i)
      visit(words_[i], i < first_list ? Part::thread : Part::list);
  } else if (part == Part::overlays) {
    for (std::size_t i = 1; i < words_.size(); i += 2) visit(words_[i], Part::object);
  } else if (part == Part::list) {
    for (std::uint32_t& word : words_) visit(word, Part::object);
  }
}

std::span<std::uint32_t> SnapshotCourier::frames() {
  constexpr std::size_t count = sizeof(ThreadStatus) / sizeof(std::uint32_t);
  return std::span(words_).subspan(count + 1, words_[count]);
}

void SnapshotCourier::open(Node node, std::vector<engine::Word>& content, std::vector<Node>& children) {
  const auto part = static_cast<Part>(node >> 32U);
  const Store::Words stored = store_.at(static_cast<std::uint32_t>(node));
  words_.assign(stored.begin(), stored.end());
  for_each_child(part, [&](std::uint32_t& word, Part of_child) {
    children.push_back((static_cast<Node>(of_child) << 32U) | std::exchange(word, 1));
  });
  if (part == Part::thread) replace_code_by_ids(frames(), runtime_);
  if (part == Part::object) {
    const Class& type = *reinterpret_cast<const Object*>(stored.data())->type;
    const bool is_of_statics = type.element == 0 && type.component != nullptr;
    const ClassName name{is_of_statics ? type.component->id : type.id, is_of_statics ? 1U : 0U};
    std::memcpy(words_.data(), &name, sizeof name);
  }
  content.push_back((static_cast<engine::Word>(part) << 32U) | words_.size());
  const std::size_t kept = part == Part::list   ? 0
                           : part == Part::root ? std::size_t{StoredMachine::root_header}
                                                : words_.size();
  words_.push_back(0);
  for (std::size_t i = 0; i < kept; i += 2) content.push_back(words_[i] | (engine::Word{words_[i + 1]} << 32U));
}

SnapshotCourier::Node SnapshotCourier::make(engine::StateView content, std::span<const Node> children) {
  const auto part = static_cast<Part>(content[0] >> 32U);
  words_.resize(static_cast<std::uint32_t>(content[0]));
  for (std::size_t i = 0; i < std::min(words_.size(), 2 * (content.size() - 1)); ++i)
    words_[i] = static_cast<std::uint32_t>(content[1 + (i / 2)] >> (32 * (i % 2)));
  auto child = children.begin();
  for_each_child(part, [&](std::uint32_t& word, Part /*of_child*/) { word = static_cast<std::uint32_t>(*child++); });
  if (part == Part::thread) replace_ids_by_code(frames(), runtime_);
  if (part == Part::object) {
    ClassName name{};
    std::memcpy(&name, words_.data(), sizeof name);
    const Class* type = runtime_.class_with_id(name.id);
    if (name.is_of_statics != 0) type = type->statics_type.get();
    std::memcpy(words_.data(), static_cast<const void*>(&type), sizeof name);
  }
  return (static_cast<Node>(part) << 32U) | store_.add(words_, cursor_);
}

}  // namespace hanrei::java
