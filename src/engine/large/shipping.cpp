#include "engine/large/shipping.hpp"

#include "engine/state_hash.hpp"

namespace hanrei::engine {
namespace {

class PlainCourier final : public Courier {
 public:
  void write(StateView states, std::vector<Word>& parcel) override {
    parcel.insert(parcel.end(), states.begin(), states.end());
  }
  void read(StateView parcel, State& states) override { write(parcel, states); }
  Word fingerprint(StateView state) override { return hash_state(state); }
};

// A parcel is the number of the states, the wrapper's bits of each, and the model's own parcel.
class ExtendedCourier final : public Courier {
 public:
  ExtendedCourier(std::unique_ptr<Courier> inner, std::size_t model_words, const Extension& extension)
      : inner_(std::move(inner)),
        extension_(extension),
        model_words_(model_words),
        words_((extension.state_bits() + 63) / 64) {}

  void write(StateView states, std::vector<Word>& parcel) override {
    parcel.push_back(states.size() / words_);
    for (std::size_t at = 0; at < states.size(); at += words_) parcel.push_back(extension_.read(states.subspan(at)));
    extension_.strip(states, own_);
    inner_->write(own_, parcel);
  }
  void read(StateView parcel, State& states) override {
    const StateView bits = parcel.subspan(1, parcel.front());
    own_.clear();
    inner_->read(parcel.subspan(1 + bits.size()), own_);
    const std::size_t first = states.size();
    states.resize(first + (bits.size() * words_));
    for (std::size_t i = 0; i < bits.size(); ++i)
      extension_.write(&own_[i * model_words_], bits[i], &states[first + (i * words_)]);
  }
  Pupil* pupil() override { return inner_->pupil(); }
  Word fingerprint(StateView state) override {
    extension_.strip(state, own_);
    return inner_->fingerprint(own_) + scramble(extension_.read(state));
  }

 private:
  std::unique_ptr<Courier> inner_;
  Extension extension_;
  std::size_t model_words_;
  std::size_t words_;
  State own_;
};

}  // namespace

std::unique_ptr<Courier> courier_for(const StateSpace& space) {
  if (space.has_portable_words()) return std::make_unique<PlainCourier>();
  return space.courier();
}

Diagnostic not_portable(const std::string& subject) {
  return {Severity::warning,
          {},
          subject + " cannot leave the process, so ranks do not share the search, and no checkpoint has it",
          "not-portable"};
}

std::unique_ptr<Courier> courier_with(const StateSpace& model, const Extension& extension) {
  auto inner = courier_for(model);
  if (!inner) return nullptr;
  return std::make_unique<ExtendedCourier>(std::move(inner), model.state_words(), extension);
}

BulkPacker::BulkPacker(Packing& packing, const StateSpace& space)
    : words_(space.state_words()), is_narrow_(space.state_bits() < 64), packer_(packing), steps_(words_) {}

// Every `stride`th state, with `group` of them to a leader.
Keys BulkPacker::pack_against(Keys leaders, StateView states, std::size_t stride, std::size_t group) {
  packer_.unpack(leaders);
  const std::size_t count = ((states.size() / words_) + stride - 1) / stride;
  steps_.clear();
  steps_.make_room(count);
  for (std::size_t i = 0; i < count; ++i)
    std::copy_n(&states[i * stride * words_], words_, steps_.words() + (i * words_));
  for (std::size_t i = 1; i <= leaders.size(); ++i) steps_.end_source(std::min(count, i * group));
  return packer_.pack(steps_, 0);
}

Keys BulkPacker::pack(StateView states) {
  if (is_narrow_) return states;
  keys_.clear();
  const std::size_t groups = std::min(followers, packer_.batch_size());
  while (!states.empty()) {
    const StateView batch = states.first(std::min(states.size(), groups * followers * words_));
    const Key last = leaders_.empty() ? packer_.pack(batch.first(words_)) : leaders_.back();
    const Keys leaders = pack_against({&last, 1}, batch, followers, groups);
    leaders_.assign(leaders.begin(), leaders.end());
    const Keys keys = pack_against(leaders_, batch, 1, followers);
    keys_.insert(keys_.end(), keys.begin(), keys.end());
    states = states.subspan(batch.size());
  }
  return keys_;
}

}  // namespace hanrei::engine
