#pragma once

#include <map>
#include <mutex>

#include "engine/model.hpp"

namespace hanrei::engine {

// For a model whose state is the number of the root of a tree of interned nodes. A parcel has each node only once.
class TreeCourier : public Courier {
 public:
  void write(StateView states, std::vector<Word>& parcel) final;
  void read(StateView parcel, State& states) final;
  Word fingerprint(StateView state) final;

 protected:
  using Node = Word;

  // Appends the node's children, and words for the rest of it that mean the same in every process.
  virtual void open(Node node, std::vector<Word>& content, std::vector<Node>& children) = 0;
  // The node for which open() gave these.
  virtual Node make(StateView content, std::span<const Node> children) = 0;

 private:
  struct Visit {
    Node node;
    std::size_t content;   // where its own begin
    std::size_t children;  //
    std::size_t next;
  };
  struct Entry {
    Node node = ~Node{0};
    Word value = 0;
  };

  template <typename Recall, typename Finish>
  Word fold(Node root, const Recall& recall, const Finish& finish);
  Entry& position_of(Node node);
  void note_position(Node node, Word position);

  std::vector<Visit> visits_;
  std::vector<Word> content_;
  std::vector<Word> children_;
  std::vector<Entry> positions_;  // in the parcel: an open hash table
  std::vector<Entry> hashes_;     // a cache
  std::vector<Node> made_;
};

// For such a model, a lesson is some states from which a step was held back.
class TreePupil : public Pupil {
 public:
  explicit TreePupil(std::unique_ptr<Courier> courier) : courier_(std::move(courier)) {}

  // For any thread. One state is enough for all with the same `need`.
  void hold_back(Word need, Word state);
  std::vector<Word> take_lesson() final;
  void learn(StateView lesson) final;

 protected:
  // Takes every step from it, and holds none back.
  virtual void study(Word state) = 0;

 private:
  std::unique_ptr<Courier> courier_;
  std::mutex mutex_;
  std::map<Word, Word> held_;  // states by their needs
};

}  // namespace hanrei::engine
