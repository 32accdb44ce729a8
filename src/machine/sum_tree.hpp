#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace nupi {

// Weighted items, of which one is picked in logarithmic time. Each sum is recomputed from its two halves,
// so real weights do not drift.
template <class Weight>
class SumTree {
 public:
  using Slot = std::uint32_t;

  [[nodiscard]] Weight total() const { return sums_[1]; }

  // The item starts with no weight.
  Slot add(std::uint32_t item) {
    if (unused_.empty()) grow();
    const Slot slot = unused_.back();
    unused_.pop_back();
    items_[slot] = item;
    return slot;
  }
  void remove(Slot slot) {
    set(slot, 0);
    unused_.push_back(slot);
  }
  [[gnu::always_inline]] void set(Slot slot, Weight weight) {
    std::size_t node = leaves_ + slot;
    for (sums_[node] = weight; node > 1; node /= 2) sums_[node / 2] = weight += sums_[node ^ 1U];
  }

  // The item whose share of [0, total) holds the point. Rounding never leads to one with no weight.
  [[nodiscard]] std::uint32_t find(Weight point) const {
    // Among a few items, what follows a pick branches on it anyway, so branching here lets the processor
    // guess early. Among many it would guess wrong at each level.
    constexpr std::size_t kFew = 8;
    if (leaves_ <= kFew) {
      for (std::size_t slot = 0; slot < leaves_; ++slot) {
        if (point < sums_[leaves_ + slot]) return items_[slot];
        point -= sums_[leaves_ + slot];
      }
      point = 0;
    }
    std::size_t node = 1;
    while (node < leaves_) {
      const Weight left = sums_[2 * node];
      const auto right =
          static_cast<unsigned>(point >= left) & static_cast<unsigned>(sums_[2 * node + 1] > 0);
      point -= left * static_cast<Weight>(right);
      node = 2 * node + right;
    }
    return items_[node - leaves_];
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::size_t slot = 0; slot < leaves_; ++slot) {
      if (sums_[leaves_ + slot] > 0) visit(items_[slot]);
    }
  }

 private:
  [[gnu::noinline]] void grow() {
    std::vector<Weight> sums(4 * leaves_);
    std::copy_n(sums_.data() + leaves_, leaves_, sums.data() + 2 * leaves_);
    for (std::size_t slot = 2 * leaves_; slot-- > leaves_;) unused_.push_back(static_cast<Slot>(slot));
    leaves_ *= 2;
    for (std::size_t node = leaves_; node-- > 1;) sums[node] = sums[2 * node] + sums[2 * node + 1];
    sums_ = std::move(sums);
    items_.resize(leaves_);
  }

  std::size_t leaves_ = 1;
  std::vector<Weight> sums_ = std::vector<Weight>(2);  // A binary heap from 1, with the leaves last.
  std::vector<std::uint32_t> items_ = std::vector<std::uint32_t>(1);
  std::vector<Slot> unused_ = {0};
};

}  // namespace nupi
