// Multisets of molecules, each with one number: the part of a state that has no bits.
//
// A short one is a list. A long one is a tree, which splits on the low digits of the molecules' numbers and
// shares its branches with all others. So a step costs time and memory for what it changes, not for the
// whole.
#pragma once

#include "space/states/agenda.hpp"

namespace nupi {

// So many more copies of a molecule, or fewer. Lists of these are in order, with each molecule once.
struct Change {
  MoleculeId molecule = 0;
  std::int32_t copies = 0;
};

// For one thread. The empty multiset has the number 0.
class Rests {
 public:
  explicit Rests(Universe& universe) : table_(universe.rests) {}

  // How many different molecules it has, or 0 if they are few.
  [[nodiscard]] std::uint32_t size_if_long(RestId rest) const;
  // Appends the molecules, in no particular order.
  void read(RestId rest, std::vector<Change>& molecules) const;
  // Throws std::bad_alloc if there would be too many copies to count.
  RestId changed(RestId rest, std::span<const Change> changes) { return change(rest, changes, 0).rest; }
  // Appends the changes that turn one into the other, in no particular order.
  void difference(RestId from, RestId to, std::vector<Change>& changes);

  // A state has room for one number, so a rest with an agenda has a number too. The agenda must not be the
  // empty one. The other functions take only bare rests.
  RestId with_agenda(RestId bare, AgendaId agenda);
  [[nodiscard]] std::pair<RestId, AgendaId> split(RestId rest) const;

 private:
  static constexpr std::uint32_t kDigitBits = 4;
  static constexpr std::uint32_t kWays = 1U << kDigitBits;
  static constexpr std::uint32_t kLongestList = 96;
  // With this bit, the number is that of a single molecule, and nothing is stored.
  static constexpr RestId kSingle = 1U << 31U;

  struct Fork {
    std::uint32_t size = 0;
    std::array<RestId, kWays> branches{};
  };
  struct Result {
    RestId rest;
    std::int32_t growth;  // In different molecules.
  };

  [[nodiscard]] std::optional<Fork> fork_of(RestId rest) const;
  void read_in_order(RestId rest, std::vector<Change>& molecules) const;
  Result change(RestId rest, std::span<const Change> changes, std::uint32_t depth);
  Result change_fork(Fork fork, std::span<const Change> changes, std::uint32_t depth);
  RestId store(std::span<const Change> list);
  RestId store(const Fork& fork);
  RestId intern(Interner::Bytes bytes);

  Interner& table_;
  std::vector<Change> before_;
  std::vector<Change> after_;
  std::array<std::vector<Change>, 32 / kDigitBits> shares_;  // By depth: the changes for one branch.
};

}  // namespace nupi
