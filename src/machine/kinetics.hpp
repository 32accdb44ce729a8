// A rated step that only moves members between crowds is a chemical reaction. What it does to the counts is
// worked out the first time, and after that it runs no code. The run is the same as if it did.
#pragma once

#include "machine/soup.hpp"

namespace nupi {

class Kinetics {
 public:
  // Takes the step on a port that these random numbers pick, if it is a reaction.
  [[gnu::always_inline]] bool react(const Program& program, const Heap& heap, Soup& soup, Ports::Pick pick,
                                    const Random& random) {
    const bool known = pick.slot < latest_.size() && latest_[pick.slot].actor.frame != kNoFrame &&
                       soup.ports.has_one_kind_of_step(pick.port);
    const Reaction* const found = known ? &latest_[pick.slot] : find(program, heap, soup, pick, random);
    if (found == nullptr) return false;
    const Reaction& reaction = *found;
    for (const Soup::Migration& migration :
         std::span(migrations_.data() + reaction.migrations.first, reaction.migrations.size))
      soup.migrate(migration);
    for (const Ports::Shift& shift : std::span(shifts_.data() + reaction.shifts.first, reaction.shifts.size))
      soup.ports.apply(shift);
    return true;
  }

 private:
  struct Reaction {
    Party actor;
    Party partner;
    Slice migrations;
    Slice shifts;
    std::uint32_t earlier = kNone;  // The next reaction on its port.
  };

  const Reaction* find(const Program& program, const Heap& heap, Soup& soup, Ports::Pick pick, Random random);
  std::optional<Reaction> learn(const Program& program, Soup& soup, const Step& step);
  bool add_member(Soup& soup, const Reaction& reaction, SiteId site, std::int32_t change);

  Buffer<Reaction> latest_;  // By the slot of a port.
  Buffer<Reaction> earlier_;
  Buffer<Soup::Migration> migrations_;
  Buffer<Ports::Shift> shifts_;
};

}  // namespace nupi
