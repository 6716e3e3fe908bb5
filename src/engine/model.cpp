#include "engine/model.hpp"

#include "engine/state_hash.hpp"

namespace hanrei::engine {

Word Courier::fingerprint(StateView state) {
  static thread_local std::vector<Word> parcel;
  parcel.clear();
  write(state, parcel);
  return hash_state(parcel);
}

Step joined(std::vector<Step> parts) {
  if (parts.size() == 1) return std::move(parts.front());
  const Step& last = parts.back();
  return {
      last.fault ? last.label : parts.front().label, {}, last.target, last.fault, last.faulty_value, std::move(parts)};
}

std::vector<Stretch> Model::stretches_from(StateView state, std::optional<std::uint32_t> /*holder*/) const {
  std::vector<Stretch> stretches;
  for_each_step(state, [&](const Step& step) { stretches.push_back({step, std::nullopt}); });
  return stretches;
}

}  // namespace hanrei::engine
