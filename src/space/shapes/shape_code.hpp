// Waiting processes as words, and back. A shape holds all that is part of a state but its private names,
// which are holes numbered in order of appearance.
#pragma once

#include "space/shapes/name_map.hpp"
#include "space/universe.hpp"

namespace nupi {

// A `;` is taken apart: it gets a private name of its own, which each part of its left side holds in hole 0.
enum class ShapeKind : std::uint8_t {
  Waiting,    // A process, or a whole unit.
  Sequel,     // The right side of a `;`. Its next hole is the name of that `;`.
  Tombstone,  // Stands for the garbage in a left side, which has vanished but not ended.
  Clock,      // Keeps the time when nothing else is left.
  Events,     // The watches that the latest step matched.
  Known,      // Says that the environment knows the name in its hole.
  Node,       // Of a loose shape that is taken apart.
  Fold,       // See folds.hpp.
};

struct ShapeHeader {
  ShapeKind kind = ShapeKind::Waiting;
  bool in_sequence = false;
  std::uint32_t holes = 0;
  Time time;           // 0 unless the clock is part of the state.
  bool loose = false;  // See loose_parts.hpp.
};

struct ShapeCode {
  ShapeHeader header;
  std::vector<std::pair<std::uint32_t, double>> rates;  // Of holes.
  Words body;

  ShapeId intern(Universe& universe) const;
  // With one of its alternatives as `part`, it is read as if that were all.
  void read(const Universe& universe, ShapeId id, std::optional<Slice> part = {});
  // If it is a choice among single processes, their places in the body. A step needs only its own.
  [[nodiscard]] std::vector<Slice> alternatives(const Program& program) const;
  // Where the words of the node at this place in the body end, and its first part starts.
  [[nodiscard]] std::uint32_t end_of_node(const Program& program, std::uint32_t at) const;

  // To change a body, put a particle's names in place of the holes' numbers, and afterwards number them anew.
  // The names of sequences are not in the body, so `open_holes` must be given those. It appends the others.
  void fill_holes(std::span<const std::uint32_t> names);
  void open_holes(std::vector<std::uint32_t>& names);
};

// Lists share their parts and words do not, so a value may be far larger written out than it is in a machine.
// This throws std::bad_alloc if it needs more than so many.
void check_room(const Heap& heap, Value value, std::size_t words);

// Orders processes by their site, and then by a hash of their variables that no renaming changes.
struct ProcessKey {
  SiteId site = kNone;
  std::uint64_t hash = 0;  // All 64 bits, since a tie among a choice's many branches makes its shape loose.

  [[nodiscard]] std::uint64_t mixed() const { return scramble(hash + site); }
  auto operator<=>(const ProcessKey&) const = default;
};
ProcessKey process_key(const Machine& machine, Frame frame, std::size_t most_words = SIZE_MAX);

// Writes the shape of a settled part, and appends the numbers of the names in its holes.
void encode_shape(const Universe& universe, const Machine& machine, Part part, NameMap& map, ShapeCode& code,
                  std::vector<std::uint32_t>& names);

// Puts a Waiting shape into a machine and appends its processes to `frames`, or starts a Sequel.
void restore_shape(Machine& machine, const ShapeCode& code, std::span<const std::uint32_t> names,
                   NameMap& map, std::vector<Frame>& frames);
// Puts a Waiting shape into a machine, and tries its waiting matches again.
void retry_shape(Machine& machine, const ShapeCode& code, std::span<const std::uint32_t> names, NameMap& map);

// The site of a Sequel, or the first in a Waiting shape, and where its variables start.
SiteId first_site(const ShapeCode& code, const Word** variables = nullptr);

}  // namespace nupi
