// A port is a channel at one arity, and has the NameId of that channel. There is one for every name, so it is
// kept to 32 bytes.
#pragma once

#include "machine/frames.hpp"

namespace nupi {

struct Port {
  // The compiler must assume that writing a std::uint8_t changes anything at all.
  using Byte = char8_t;

  // Most queues never hold two parties, so the first lives in the port itself.
  struct Queue {
    std::uint32_t size = 0;
    std::uint32_t first = 0;  // The one party's frame, or the array of parties.
  };
  static constexpr Byte kSpilled = 32;
  static constexpr std::uint32_t kObserved = 1U << 31U;

  // The collection that the scheduler finds it in. Ports with one pair are the common case, and need only a
  // flat list. Those with several have kSeveral plus their group in the WeightedSet.
  static constexpr Byte kIdle = 0;
  static constexpr Byte kSingle = 1;
  static constexpr Byte kRated = 2;
  static constexpr Byte kSeveral = 3;

  // On an observed port the environment is the one receiver, and has no frame.
  std::array<Queue, 2> queues;
  std::uint32_t width = 0;  // The arity plus one, and perhaps kObserved; 0 before it is opened.
  std::uint32_t slot = 0;   // In the collection for its state.
  std::uint32_t extra = 0;  // Its place among the extras, or 0.
  // For each queue, the branch of its one party, or kSpilled + n if it has an array with room for 2^n.
  std::array<Byte, 2> forms{};
  Byte state = kIdle;
  bool special : 1 = false;  // It has a rate, crowds, or pairs that cannot meet.
  bool dirty : 1 = false;

  [[nodiscard]] bool observed() const { return (width & kObserved) != 0; }
  [[nodiscard]] bool spilled(Side side) const { return forms[side] >= kSpilled; }
  [[nodiscard]] std::uint32_t room(Side side) const { return 1U << (forms[side] % kSpilled); }
  [[nodiscard]] std::uint32_t stored(Side side) const {
    return queues[side].size - (side == Receivers && observed() ? 1 : 0);
  }
};
static_assert(sizeof(Port) == 32);

}  // namespace nupi
