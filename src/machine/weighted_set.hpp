#pragma once

#include <vector>

#include "machine/random.hpp"
#include "program/buffer.hpp"

namespace nupi {

// Items with whole weights of 2 or more, of which one is picked in constant time, by composition and
// rejection (Slepoy, Thompson and Plimpton, 2008). Items are grouped by the bit length of their weight. A
// group is picked by its total, and then its items are tried at random, of which half or more are accepted.
class WeightedSet {
 public:
  struct Place {
    std::uint32_t slot;
    unsigned group;
  };

  [[nodiscard]] std::uint64_t total() const { return total_; }
  static unsigned group_of(std::uint64_t weight) { return static_cast<unsigned>(std::bit_width(weight - 1)); }
  // Any number is taken as a group; one that is none holds no weight.
  static bool holds(unsigned group, std::uint64_t weight) {
    return group - 1 < 63 && (weight - 1) >> (group - 1) == 1;
  }

  Place add(std::uint32_t item, std::uint64_t weight) {
    const unsigned index = group_of(weight);
    if (index >= groups_.size()) groups_.resize(index + 1);
    Group& group = groups_[index];
    group.entries.push_back({weight, item});
    group.total += weight;
    total_ += weight;
    occupied_ |= std::uint64_t{1} << index;
    return {static_cast<std::uint32_t>(group.entries.size() - 1), index};
  }
  // The weight must belong in the same group.
  void reweigh(Place place, std::uint64_t weight) {
    Group& group = groups_[place.group];
    const std::uint64_t change = weight - std::exchange(group.entries[place.slot].weight, weight);
    group.total += change;
    total_ += change;
  }
  // Returns the item that now has this place, which is the one removed if it was the last.
  std::uint32_t remove(Place place) {
    reweigh(place, 0);
    Group& group = groups_[place.group];
    const Entry last = group.entries.pop_back();
    group.entries[place.slot] = last;
    if (group.entries.empty()) occupied_ &= ~(std::uint64_t{1} << place.group);
    return last.item;
  }

  // `point` is uniform below the total.
  [[gnu::always_inline]] std::uint32_t pick(std::uint64_t point, Random& random) const {
    const int index = group_at(point);
    const Buffer<Entry>& entries = groups_[index].entries;
    if (entries.size() == 1) return entries[0].item;
    for (;;) {
      const Entry& entry = entries[random.steadily_below(entries.size())];
      if (random.next() >> (64 - index) < entry.weight) return entry.item;
    }
  }

  // Fetches the first two items that `pick` would try.
  void prefetch(std::uint64_t point, Random& random) const {
    const Buffer<Entry>& entries = groups_[group_at(point)].entries;
    for (int tries = 0; tries < 2; ++tries, random.next())
      fetch_early(&entries[random.steadily_below(entries.size())]);
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const Group& group : groups_) {
      for (const Entry& entry : group.entries) visit(entry.item);
    }
  }

 private:
  struct Entry {
    std::uint64_t weight;
    std::uint32_t item;
  };
  struct Group {
    Buffer<Entry> entries;
    std::uint64_t total = 0;
  };

  // It goes through all groups, since the processor could not guess where to stop.
  [[nodiscard, gnu::always_inline]] int group_at(std::uint64_t point) const {
    int found = __builtin_ctzll(occupied_);
    std::uint64_t below = groups_[found].total;
    for (std::uint64_t left = occupied_; (left &= left - 1) != 0;) {
      const int index = __builtin_ctzll(left);
      found = point >= below ? index : found;
      below += groups_[index].total;
    }
    return found;
  }

  std::vector<Group> groups_;
  std::uint64_t occupied_ = 0;  // A bit for each group.
  std::uint64_t total_ = 0;
};

}  // namespace nupi
