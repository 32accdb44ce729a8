// Finds the garbage among particles, in time linear in them.
#pragma once

#include "space/shapes/shapes.hpp"

namespace nupi {

class Sweeper {
 public:
  explicit Sweeper(Shapes& shapes) : shapes_(shapes) {}

  // Leaves the garbage with no copies, and adds a tombstone to each `;` that has lost a part.
  void sweep(Particles& particles);
  // If none of the particles is garbage, how many of the first names they hold.
  std::optional<std::uint32_t> names_kept_by(const Particles& particles);

 private:
  // An offer of a doubtful particle, which waits for a name of its channel to be held.
  struct Waiter {
    Meeting offer;
    std::uint32_t next;
  };

  void find_garbage(const Particles& particles);
  void keep(const Particles& particles, std::uint32_t particle);
  void keep_or_wait(const Particles& particles, Meeting offer);
  void keep_reachable(const Particles& particles);
  void keep_those_that_step(const Particles& particles);

  Shapes& shapes_;
  std::vector<std::uint32_t> doubtful_;  // Particles that may be garbage.
  std::vector<std::uint8_t> kept_;       // By particle.
  // By name: kHeld, or else the first that waits for it.
  static constexpr std::uint32_t kHeld = kNone - 1;
  std::vector<std::uint32_t> first_waiter_;
  std::vector<Waiter> waiters_;
  std::vector<std::uint32_t> woken_;  // Lists of waiters whose name has come to be held.
  std::vector<Meeting> inputs_;
};

}  // namespace nupi
