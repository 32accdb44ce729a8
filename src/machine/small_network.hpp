// A few rated ports, taken out of the soup so that a burst of reactions among them needs no memory but a row
// of changes for each, and no branch. It works out the same numbers as Ports and SumTree would.
#pragma once

#include "machine/kinetics.hpp"

namespace nupi {

template <std::size_t kSlots>
class SmallNetwork {
 public:
  [[gnu::always_inline]] SmallNetwork(const Kinetics& kinetics, const Ports& ports)
      : changes_(kinetics.changes().data()), total_(ports.total_rate()) {
#pragma GCC unroll 8
    for (SumTree::Slot slot = 0; slot < kSlots; ++slot) {
      const Ports::Pick pick = ports.rated_at(slot);
      const MassAction<double> law = pick.port == kNone ? MassAction<double>() : ports.mass_action(pick.port);
      MassAction<Lanes>& laws = laws_[slot / 2];
      laws.rate[slot % 2] = law.rate;
      laws.senders[slot % 2] = law.senders;
      laws.receivers[slot % 2] = law.receivers;
      laws.excluded[slot % 2] = law.excluded;
      weights_[slot / 2] = laws.propensity();
      known_ |= static_cast<unsigned>(pick.port != kNone && kinetics.knows(ports, pick)) << slot;
    }
  }

  [[nodiscard]] double total_rate() const { return total_; }

  // The slot that a number below 1 picks. Rounding may lead to one past the last.
  [[nodiscard, gnu::always_inline]] SumTree::Slot pick(double unit) const {
    double point = unit * total_;
    SumTree::Slot slot = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kSlots; ++i) {
      slot += point < weights_[i / 2][i % 2] ? 0 : 1;
      point -= weights_[i / 2][i % 2];
    }
    return slot;
  }

  [[nodiscard]] bool knows(SumTree::Slot slot) const { return (known_ >> slot & 1U) != 0; }
  [[gnu::always_inline]] void react(SumTree::Slot slot) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < kSlots / 2; ++i) {
      const Kinetics::Change& change = changes_[slot][i];
      laws_[i].senders += change.senders;
      laws_[i].receivers += change.receivers;
      laws_[i].excluded += change.excluded;
      weights_[i] = laws_[i].propensity();
    }
    total_ = sum<kSlots / 2>(0);
  }

 private:
  template <std::size_t kCount>
  [[nodiscard, gnu::always_inline]] double sum(std::size_t first) const {
    if constexpr (kCount == 1) {
      return weights_[first][0] + weights_[first][1];
    } else {
      return sum<kCount / 2>(first) + sum<kCount / 2>(first + kCount / 2);
    }
  }

  const Kinetics::Changes* changes_;
  std::array<MassAction<Lanes>, kSlots / 2> laws_{};
  std::array<Lanes, kSlots / 2> weights_{};
  double total_;
  unsigned known_ = 0;  // A bit for each slot.
};

}  // namespace nupi
