// The molecules of a large state, indexed by what they offer. Most of them usually wait for nobody who is
// there, and the next state differs in a few, so this finds those that matter without looking at all.
#pragma once

#include <set>

#include "space/states/reactions.hpp"
#include "space/states/rests.hpp"

namespace nupi {

struct Member {
  const Molecule* molecule;
  std::uint32_t copies;
};

class Roster {
 public:
  Roster(const Universe& universe, Reactions& reactions, Rests& rests)
      : universe_(universe), reactions_(reactions), rests_(rests), tallies_(universe.watches.size()) {}

  void move_to(State state);
  // Appends the molecules that may take a step, that change with time, or that are events.
  void list_active(std::vector<Member>& members, bool and_sleepers);

  // These are about all molecules.
  [[nodiscard]] std::size_t particles() const { return particles_; }
  [[nodiscard]] bool at_rest() const { return restless_ == 0; }
  [[nodiscard]] const std::vector<std::int64_t>& tallies() const { return tallies_; }
  [[nodiscard]] std::uint32_t copies_of(MoleculeId molecule) const {
    const auto found = copies_.find(molecule);
    return found == copies_.end() ? 0 : found->second;
  }

 private:
  struct Entry {
    std::uint32_t channel;
    Side side;
    MoleculeId molecule;

    auto operator<=>(const Entry&) const = default;
  };

  void apply(Change change);
  void index(const Molecule& molecule, bool present);
  [[nodiscard]] bool is_lively(const Molecule& molecule) const;
  [[nodiscard]] bool is_offered(std::uint32_t channel, Side side) const;

  const Universe& universe_;
  Reactions& reactions_;
  Rests& rests_;

  State state_;
  boost::unordered_flat_map<MoleculeId, std::uint32_t> copies_;
  std::set<Entry> offers_;
  std::set<std::uint32_t> busy_;  // Channels with both a sender and a receiver.
  std::set<MoleculeId> lively_;   // Those that may be active with no partner, but for sleepers.
  std::set<MoleculeId> sleepers_;
  std::vector<std::int64_t> tallies_;
  std::size_t particles_ = 0;
  std::size_t restless_ = 0;

  std::vector<Change> changes_;
  std::vector<MoleculeId> active_;
};

}  // namespace nupi
