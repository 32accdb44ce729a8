// Waiting processes as words, and back. A shape holds all that is part of a state but its private names,
// which are holes numbered in order of appearance.
#pragma once

#include "machine/restorer.hpp"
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
};

struct ShapeHeader {
  ShapeKind kind = ShapeKind::Waiting;
  bool in_sequence = false;
  std::uint32_t holes = 0;
  Time time;  // 0 unless the clock is part of the state.
};

struct ShapeCode {
  ShapeHeader header;
  std::vector<std::pair<std::uint32_t, double>> rates;  // Of holes.
  Words body;

  ShapeId intern(Universe& universe) const;
  void read(const Universe& universe, ShapeId id);
};

// The private names and sequences of a machine, by the numbers that particles know them by.
class NameMap {
 public:
  void clear();
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(things_.size()); }
  // Numbers the thing if it has no number yet.
  std::uint32_t number_of_name(NameId name) { return number(by_name_, name); }
  std::uint32_t number_of_sequence(ScopeId scope) { return number(by_scope_, scope); }
  // The NameId or ScopeId with this number, or kNone.
  [[nodiscard]] std::uint32_t thing(std::uint32_t number) const {
    return number < size() ? things_[number] : kNone;
  }
  void reserve(std::uint32_t numbers) { things_.resize(std::max(size(), numbers), kNone); }
  void set_name(std::uint32_t number, NameId name) { set(by_name_, number, name); }
  void set_sequence(std::uint32_t number, ScopeId scope) { set(by_scope_, number, scope); }

 private:
  std::uint32_t number(std::vector<std::uint32_t>& numbers, std::uint32_t thing);
  void set(std::vector<std::uint32_t>& numbers, std::uint32_t number, std::uint32_t thing);

  std::vector<std::uint32_t> things_;
  std::vector<std::uint32_t> by_name_;
  std::vector<std::uint32_t> by_scope_;
};

// Writes the shape of a settled part, and appends the numbers of the names in its holes.
void encode_shape(const Machine& machine, Part part, bool clocked, NameMap& map, ShapeCode& code,
                  std::vector<std::uint32_t>& names);

// Puts a Waiting shape into a machine and appends its processes to `frames`, or starts a Sequel.
void restore_shape(Machine& machine, const ShapeCode& code, std::span<const std::uint32_t> names,
                   NameMap& map, std::vector<Frame>& frames);
// The same for a Waiting shape of which just this process is to step, so that alternatives which that would
// discard may be left out. Returns the process.
Frame restore_for_step(Machine& machine, const ShapeCode& code, std::span<const std::uint32_t> names,
                       NameMap& map, std::uint32_t process, std::vector<Frame>& frames);
// Puts a Waiting shape into a machine, and tries its waiting matches again.
void retry_shape(Machine& machine, const ShapeCode& code, std::span<const std::uint32_t> names, NameMap& map);

// The site of a Sequel, or the first in a Waiting shape, and where its variables start.
SiteId first_site(const ShapeCode& code, const Word** variables = nullptr);

}  // namespace nupi
