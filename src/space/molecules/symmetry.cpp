#include "space/molecules/symmetry.hpp"

#include <bit>

namespace nupi {
namespace {

// Two rows of seats are given by what they have at each place.
template <class Left, class Right>
std::strong_ordering compare_rows(std::size_t length, const Left& left, const Right& right) {
  for (std::size_t i = 0; i < length; ++i) {
    if (left(i).content != right(i).content) return left(i).content <=> right(i).content;
  }
  return std::strong_ordering::equal;
}

// Whether the left row is less. If they are equal, that is a symmetry of the particles too.
template <class Left, class Right>
bool is_less_row(std::size_t length, const Left& left, const Right& right, Partition* orbits) {
  const std::strong_ordering order = compare_rows(length, left, right);
  if (orbits != nullptr && std::is_eq(order)) {
    for (std::size_t i = 0; i < length; ++i) orbits->unite(left(i).particle, right(i).particle);
  }
  return std::is_lt(order);
}

auto row_at(const Seat* first) {
  return [first](std::size_t place) -> const Seat& { return first[place]; };
}

}  // namespace

void Seater::settle(const Symmetries& symmetries, std::span<Seat> seats, Partition* orbits) {
  for (const Symmetry& symmetry : symmetries) {
    if (symmetry.turns.empty()) {
      sort_pieces(symmetry, seats.subspan(symmetry.first, symmetry.count * symmetry.length), orbits);
    } else {
      turn(symmetry, seats.subspan(symmetry.first, symmetry.length), orbits);
    }
  }
}

void Seater::sort_pieces(const Symmetry& symmetry, std::span<Seat> seats, Partition* orbits) {
  const std::uint32_t length = symmetry.length;
  const auto less = [&](std::uint32_t a, std::uint32_t b) {
    return is_less_row(length, row_at(&seats[a]), row_at(&seats[b]), orbits);
  };
  // A step moves few pieces, so each is put among those before it, unless that proves to be much work.
  constexpr std::size_t kMostInserted = 4;
  std::size_t inserted = 0;
  starts_.assign(1, 0);
  for (std::uint32_t start = length; start < seats.size(); start += length) {
    if (inserted <= kMostInserted && less(start, starts_.back())) {
      ++inserted;
      starts_.insert(std::ranges::upper_bound(starts_, start, less), start);
    } else {
      starts_.push_back(start);
    }
  }
  if (inserted == 0) return;
  if (inserted > kMostInserted) std::ranges::sort(starts_, less);
  sorted_.resize(seats.size());
  Seat* out = sorted_.data();
  for (const std::uint32_t start : starts_) {
    for (std::uint32_t i = 0; i < length; ++i) *out++ = seats[start + i];
  }
  std::ranges::copy(sorted_, seats.begin());
}

// What is left after a turn has no turns, so this is never entered twice.
void Seater::turn(const Symmetry& symmetry, std::span<Seat> seats, Partition* orbits) {
  const std::size_t length = symmetry.length;
  const auto turned = [&](std::size_t way) {
    return [from = &symmetry.turns[way * length], all = seats.data()](std::size_t place) -> const Seat& {
      return all[from[place]];
    };
  };
  const auto fill = [&](std::vector<Seat>& row, std::size_t way) {
    row.resize(length);
    for (std::size_t place = 0; place < length; ++place) row[place] = turned(way)(place);
  };
  if (symmetry.after_turn.empty()) {
    // Any fixed order of the rows will do. To go by a hash of their first seats saves mispredicted branches.
    constexpr std::size_t kHashed = 8;
    keys_.resize(symmetry.count);
    std::uint64_t least_key = UINT64_MAX;
    for (std::size_t way = 0; way < symmetry.count; ++way) {
      std::uint64_t key = 0;
      for (std::size_t place = 0; place < std::min(length, kHashed); ++place)
        key = 9 * key + turned(way)(place).content;
      least_key = std::min(least_key, keys_[way] = std::rotl(key, 32) * 0x9E3779B97F4A7C15ULL);
    }
    auto least = static_cast<std::size_t>(std::ranges::find(keys_, least_key) - keys_.begin());
    for (std::size_t way = least + 1; way < symmetry.count; ++way) {
      if (keys_[way] == least_key && is_less_row(length, turned(way), turned(least), orbits)) least = way;
    }
    fill(best_, least);
  } else {
    for (std::size_t way = 0; way < symmetry.count; ++way) {
      fill(trial_, way);
      settle(symmetry.after_turn, trial_, orbits);
      if (way == 0 || is_less_row(length, row_at(trial_.data()), row_at(best_.data()), orbits))
        best_.swap(trial_);
    }
  }
  std::ranges::copy(best_, seats.begin());
}

}  // namespace nupi
