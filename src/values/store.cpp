#include "values/store.hpp"

#include <algorithm>

namespace hanrei::values {
namespace {

constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15U;
constexpr unsigned kind_bits = 5;

// Its low bits are the kind, so equal hashes are of equal kinds.
std::uint32_t hash_of(Kind kind, Values items, std::uint32_t tag) {
  std::uint64_t hash = (tag + 1) * golden_ratio;
  for (const Value item : items) hash = ((hash ^ (hash >> 29U)) + item.word()) * golden_ratio;
  return static_cast<std::uint32_t>(hash >> (32 + kind_bits) << kind_bits) | static_cast<std::uint32_t>(kind);
}

}  // namespace

Value Store::make(Kind kind, Values items, std::uint32_t tag, Finality finality) {
  const bool is_provisional = finality == Finality::as_items ? std::ranges::any_of(items, &Value::is_provisional)
                                                             : finality == Finality::provisional;
  const auto is_it = [&](std::uint32_t number) {
    const Entry& entry = entries_[number];
    return entry.tag == tag && std::ranges::equal(items, Values(entry.items, entry.size));
  };
  const auto add = [&] { entries_.push_back({keep(items), static_cast<std::uint32_t>(items.size()), tag}); };
  return {kind, index_.number_of(hash_of(kind, items, tag), is_it, add), is_provisional};
}

const Value* Store::keep(Values items) {
  constexpr std::size_t block_size = 8192;
  if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() < items.size()) {
    budget_.check();
    blocks_.emplace_back().reserve(std::max(block_size, items.size()));
  }
  std::vector<Value>& block = blocks_.back();
  const Value* first = block.data() + block.size();
  for (const Value item : items) block.push_back(item);  // they may lie in this block
  return first;
}

std::strong_ordering Store::compare(Value left, Value right) const {
  // Interning leaves one pair of items to look into, so depth costs no stack.
  while (left != right) {
    const bool is_joined = left.is(Kind::compound) || right.is(Kind::compound);
    if (!is_joined && left.kind() != right.kind()) return left.kind() <=> right.kind();
    if (!is_joined && (!left.is_stored() || left.kind() >= Kind::first_own)) return left.number() <=> right.number();
    const Values ours = is_joined ? atoms(left) : items(left);
    const Values theirs = is_joined ? atoms(right) : items(right);
    const auto [our, their] = std::ranges::mismatch(ours, theirs);
    if (our == ours.end() || their == theirs.end())
      return ours.size() != theirs.size() ? ours.size() <=> theirs.size() : left.word() <=> right.word();
    std::tie(left, right) = std::pair(*our, *their);
  }
  return std::strong_ordering::equal;
}

}  // namespace hanrei::values
