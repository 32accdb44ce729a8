// A rated step that only moves members between crowds is a chemical reaction. What it does to the counts is
// worked out the first time, and after that it runs no code. The run is the same as if it did.
#pragma once

#include "machine/soup.hpp"

namespace nupi {

// A number for each of two neighbouring slots, which the processor works on at once.
using Lanes [[gnu::vector_size(16)]] = double;

class Kinetics {
 public:
  // What a reaction does to each of the first few slots, for a SmallNetwork.
  struct Change {
    Lanes senders;
    Lanes receivers;
    Lanes excluded;
  };
  using Changes = std::array<Change, SumTree::kFew / 2>;

  // Takes the step on a port that these random numbers pick, if it is a reaction.
  [[gnu::always_inline]] bool react(const Program& program, const Heap& heap, Soup& soup, Ports::Pick pick,
                                    const Random& random) {
    const Reaction* const found =
        knows(soup.ports, pick) ? &latest_[pick.slot] : find(program, heap, soup, pick, random);
    if (found != nullptr) apply(soup, *found, 1);
    return found != nullptr;
  }

  // Whether every step on a port is one reaction, which has been worked out.
  [[nodiscard, gnu::always_inline]] bool knows(const Ports& ports, Ports::Pick pick) const {
    return pick.slot < latest_.size() && latest_[pick.slot].actor.frame != kNoFrame &&
           ports.has_one_kind_of_step(pick.port);
  }
  // By slot, for the reactions that it knows.
  [[nodiscard]] std::span<const Changes> changes() const { return {changes_.begin(), changes_.end()}; }
  [[nodiscard]] std::array<std::int32_t, SumTree::kFew> changes_of(DefinitionId counted) const;
  // Takes those reactions, so many times each.
  void repeat(Soup& soup, std::span<const std::int32_t> times) const;

 private:
  struct Reaction {
    Party actor;
    Party partner;
    Slice migrations;
    Slice shifts;
    std::uint32_t earlier = kNone;  // The next reaction on its port.
  };

  [[gnu::always_inline]] void apply(Soup& soup, const Reaction& reaction, std::int32_t times) const {
    for (const Soup::Migration& migration : migrations_of(reaction)) soup.migrate(migration, times);
    for (const Ports::Shift& shift : shifts_of(reaction)) soup.ports.apply(shift, times);
  }
  [[nodiscard]] std::span<const Soup::Migration> migrations_of(const Reaction& reaction) const {
    return {migrations_.data() + reaction.migrations.first, reaction.migrations.size};
  }
  [[nodiscard]] std::span<const Ports::Shift> shifts_of(const Reaction& reaction) const {
    return {shifts_.data() + reaction.shifts.first, reaction.shifts.size};
  }
  void tabulate(const Ports& ports, SumTree::Slot slot);
  const Reaction* find(const Program& program, const Heap& heap, Soup& soup, Ports::Pick pick, Random random);
  std::optional<Reaction> learn(const Program& program, Soup& soup, const Step& step);
  bool add_member(Soup& soup, const Reaction& reaction, SiteId site, std::int32_t change);

  Buffer<Reaction> latest_;  // By the slot of a port.
  Buffer<Reaction> earlier_;
  Buffer<Soup::Migration> migrations_;
  Buffer<Ports::Shift> shifts_;
  Buffer<Changes> changes_;
};

}  // namespace nupi
