// The symmetries of a wiring, as a recipe that picks one of all the ways to seat given particles in it.
#pragma once

#include <span>

#include "space/molecules/partition.hpp"

namespace nupi {

// A particle in its place in a wiring.
struct Seat {
  std::uint64_t content;  // Its shape and copies.
  std::uint32_t particle;
};

// A run of places. Either it is `count` pieces of `length` each, which can stand in any order, as clients of
// one server can. Or it is one piece, which can be turned in `count` ways, as a ring can.
struct Symmetry {
  std::uint32_t first = 0;
  std::uint32_t length = 0;
  std::uint32_t count = 0;
  std::vector<std::uint32_t> turns;  // For each way, the place from which each place is filled.
  std::vector<Symmetry> after_turn;  // Those that are left, with places counted from `first`.
};

// Inner ones come before those that move them about.
using Symmetries = std::vector<Symmetry>;

class Seater {
 public:
  // Moves the seats so that their contents come out the same for all seatings that the symmetries relate.
  // Particles that can change places with no change of contents are united in `orbits`.
  void settle(const Symmetries& symmetries, std::span<Seat> seats, Partition* orbits = nullptr);

 private:
  void sort_pieces(const Symmetry& symmetry, std::span<Seat> seats, Partition* orbits);
  void turn(const Symmetry& symmetry, std::span<Seat> seats, Partition* orbits);

  std::vector<std::uint32_t> starts_;
  std::vector<std::uint64_t> keys_;
  std::vector<Seat> sorted_;
  std::vector<Seat> trial_;
  std::vector<Seat> best_;
};

}  // namespace nupi
