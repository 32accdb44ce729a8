#pragma once

#include "program/buffer.hpp"

namespace nupi {

// Weighted items, of which one is picked in logarithmic time. Each sum is recomputed from its two halves,
// so the weights do not drift.
class SumTree {
 public:
  using Slot = std::uint32_t;
  static constexpr std::size_t kFew = 8;  // So many slots are searched in turn.

  [[nodiscard]] double total() const { return total_; }

  // The item starts with no weight.
  Slot add(std::uint32_t item) {
    if (unused_.empty()) {
      if (items_.size() == leaves_) grow();
      items_.push_back(item);
      return static_cast<Slot>(items_.size() - 1);
    }
    items_[unused_.back()] = item;
    return unused_.pop_back();
  }
  void remove(Slot slot) {
    set(slot, 0);
    items_[slot] = kNoItem;
    unused_.push_back(slot);
  }
  [[gnu::always_inline]] void set(Slot slot, double weight) {
    double* const sums = sums_.data();
    std::size_t node = leaves_ + slot;
    do {
      sums[node] = weight;
      weight += sums[node ^ 1U];
    } while ((node /= 2) > 1);
    total_ = weight;
  }

  // A power of two. It never shrinks.
  [[nodiscard]] std::size_t slots() const { return leaves_; }
  [[nodiscard]] bool holds(Slot slot) const { return slot < items_.size() && items_[slot] != kNoItem; }
  [[nodiscard]] std::uint32_t item(Slot slot) const { return items_[slot]; }
  // The slot whose share of [0, total) holds the point. Rounding never leads to one with no weight.
  [[nodiscard, gnu::always_inline]] Slot find(double point) const {
    // Among a few items, what follows a pick branches on it anyway, so branching here lets the processor
    // guess early. Among many it would guess wrong at each level.
    if (leaves_ > kFew) return descend(point);
    for (std::size_t slot = 0; slot < leaves_; ++slot) {
      if (point < sums_[leaves_ + slot]) return static_cast<Slot>(slot);
      point -= sums_[leaves_ + slot];
    }
    return descend(0);
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::size_t slot = 0; slot < items_.size(); ++slot) {
      if (sums_[leaves_ + slot] > 0) visit(items_[slot]);
    }
  }

 private:
  static constexpr std::uint32_t kNoItem = UINT32_MAX;

  [[nodiscard, gnu::noinline]] Slot descend(double point) const {
    std::size_t node = 1;
    while (node < leaves_) {
      // The sixteen nodes four levels down lie together, so several levels can miss the cache at once.
      if (16 * node < sums_.size()) {
        for (const std::size_t offset : {0, 8, 15}) fetch_early(&sums_[16 * node + offset]);
      }
      const double left = sums_[2 * node];
      const auto right =
          static_cast<unsigned>(point >= left) & static_cast<unsigned>(sums_[2 * node + 1] > 0);
      point -= left * static_cast<double>(right);
      node = 2 * node + right;
    }
    return static_cast<Slot>(node - leaves_);
  }

  [[gnu::noinline]] void grow() {
    const std::size_t old = std::exchange(leaves_, std::max<std::size_t>(2, 2 * leaves_));
    sums_.resize(2 * leaves_);
    std::copy_n(sums_.data() + old, old, sums_.data() + leaves_);
    for (std::size_t node = leaves_; node-- > 2;) sums_[node] = sums_[2 * node] + sums_[2 * node + 1];
  }

  double total_ = 0;
  std::size_t leaves_ = 0;
  Buffer<double> sums_;  // A binary heap with the leaves last, whose root would be at 1.
  Buffer<std::uint32_t> items_;
  Buffer<Slot> unused_;
};

}  // namespace nupi
