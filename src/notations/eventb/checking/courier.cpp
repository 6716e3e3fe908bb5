#include "notations/eventb/checking/machine_model.hpp"

namespace hanrei::eventb::concrete {
namespace {

void write_value(const Sort& sort, Word value, std::vector<engine::Word>& parcel) {
  if (sort.size != 0 || sort.is_bits) {
    parcel.push_back(value);
  } else if (sort.kind == Type::Kind::pair) {
    const auto [first, second] = sort.parts(value);
    write_value(*sort.left, first, parcel);
    write_value(*sort.right, second, parcel);
  } else if (sort.kind == Type::Kind::set) {
    parcel.push_back(sort.count(value));
    for (const Word member : sort.in_reading_order(value)) write_value(*sort.element, member, parcel);
  } else {
    const Items digits = value < first_large ? Items() : sort.heap->items(value - first_large);
    parcel.push_back(digits.empty() ? value : first_large + std::ssize(digits));
    parcel.insert(parcel.end(), digits.begin(), digits.end());
  }
}

Word read_value(const Sort& sort, engine::StateView& parcel) {
  if (sort.kind == Type::Kind::pair && sort.size == 0) {
    const Word first = read_value(*sort.left, parcel);
    return sort.pair(first, read_value(*sort.right, parcel));
  }
  const auto word = static_cast<Word>(parcel.front());
  parcel = parcel.subspan(1);
  if (sort.size != 0 || sort.is_bits) return word;
  if (sort.kind == Type::Kind::set) {
    SetBuilder members(sort);
    for (Word i = 0; i < word; ++i) members.add(read_value(*sort.element, parcel));
    return members.finish();
  }
  if (word < first_large) return word;
  const std::vector<Word> digits(parcel.begin(), parcel.begin() + (word - first_large));
  parcel = parcel.subspan(digits.size());
  return first_large + sort.heap->intern(digits);
}

}  // namespace

class MachineModel::Packer final : public engine::Courier {
 public:
  explicit Packer(const MachineModel& model) : model_(model) {}

  void write(engine::StateView states, std::vector<engine::Word>& parcel) override {
    for (; !states.empty(); states = states.subspan(model_.state_words())) {
      for (std::size_t i = 0; i < model_.positions_.size(); ++i)
        write_value(*model_.instance_.fields[i].sort, model_.positions_[i].read(states.data()), parcel);
      parcel.push_back(model_.last_event_.read(states.data()));
    }
  }

  void read(engine::StateView parcel, engine::State& states) override {
    for (; !parcel.empty(); parcel = parcel.subspan(1)) {
      states.resize(states.size() + model_.state_words());
      engine::Word* const state = std::span(states).last(model_.state_words()).data();
      for (std::size_t i = 0; i < model_.positions_.size(); ++i)
        model_.positions_[i].write(state, read_value(*model_.instance_.fields[i].sort, parcel));
      model_.last_event_.write(state, static_cast<Word>(parcel.front()));
    }
  }

 private:
  const MachineModel& model_;
};

bool MachineModel::has_portable_words() const {
  return std::ranges::all_of(instance_.fields,
                             [](const Field& field) { return field.sort->size != 0 || field.sort->is_bits; });
}

std::unique_ptr<engine::Courier> MachineModel::courier() const { return std::make_unique<Packer>(*this); }

}  // namespace hanrei::eventb::concrete
