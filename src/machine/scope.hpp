// The structure above waiting processes: general choice, general replication and `;`.
#pragma once

#include <vector>

#include "machine/frames.hpp"

namespace nupi {

enum class ScopeKind : std::uint8_t {
  Unused,
  Choice,       // Its parts are alternatives.
  Group,        // A branch of a choice that has parallel parts.
  Replication,  // Its parts are one spare copy.
  Sequence,     // Its parts are the left side of a `;`.
};

// A waiting process or a scope.
struct Part {
  std::uint32_t id = 0;  // A Frame or a ScopeId.
  bool is_scope = false;

  static Part process(Frame frame) { return {frame, false}; }
  static Part scope(ScopeId scope) { return {scope, true}; }
  bool operator==(const Part&) const = default;
};

// All that lies in a choice or a spare copy is *tentative*: it makes its offers like any process, but the
// first step that it takes commits it, and until then it does not change. An outermost tentative scope is a
// *unit*.
struct Scope {
  struct Exclusion {
    NameId port;
    std::int64_t pairs;
  };

  ScopeKind kind = ScopeKind::Unused;
  bool tentative = false;
  bool lost_parts = false;  // Garbage was taken from this sequence's left side, so that will never end.

  ScopeId parent = kTopScope;
  Frame frame = kNoFrame;           // The site and variables of a replication, or of a sequence's right side.
  std::uint64_t running = 0;        // The parts of a sequence that is not tentative.
  std::uint64_t shared_serial = 0;  // All copies share the private names up to this serial number.
  std::optional<double> clock;      // `now` when a replication began, if its copies read that as they unfold.
  std::vector<Part> parts;          // While it is tentative.

  // What a unit adds to the ports and the counts, to be taken back when it commits.
  std::vector<Exclusion> exclusions;
  std::vector<DefinitionId> heads;
};

}  // namespace nupi
