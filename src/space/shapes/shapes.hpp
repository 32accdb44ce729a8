// One thread's knowledge of shapes: what each offers, when it is garbage, and what properties see in it.
// It finds out by putting the shape into a machine of its own.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>

#include "space/allowance.hpp"
#include "space/shapes/particles.hpp"

namespace nupi {

class Shapes {
 public:
  explicit Shapes(Universe& universe);

  // References last until `forget`.
  const Shape& operator[](ShapeId id) {
    if (id < kListed && listed_[id] != nullptr) return *listed_[id];
    return find(id);
  }
  const Shape& tombstone();
  const Shape& clock(Time time);
  const Shape& events(std::span<const WatchId> watches);
  const Shape& fold(std::span<const Shape* const> parts);

  // Appends all that waits in a machine, as particles. `map` numbers the names, and may know some already.
  void read(const Machine& machine, NameMap& map, Particles& particles);
  // Particles::add for a code whose holes are filled. See ShapeCode::open_holes.
  void add_filled(ShapeCode& code, std::vector<std::uint32_t> names, std::uint32_t copies,
                  Particles& particles);

  // Whether the shapes, with so many outcomes of their steps, are too many for a state of so many particles.
  bool are_too_many(std::size_t outcomes, std::size_t particles) {
    return allowance_.is_spent(known_.size() + outcomes, 4 * particles);
  }
  [[nodiscard]] bool has_met_loose() const { return has_met_loose_; }
  [[nodiscard]] bool has_met_wide_choice() const { return has_met_wide_choice_; }
  [[nodiscard]] bool has_met_bud() const { return has_met_bud_; }
  void forget();

 private:
  static constexpr std::size_t kListed = 4096;
  static constexpr std::size_t kWideChoice = 24;

  const Shape& find(ShapeId id);
  void study(Shape& shape);
  void study_fold(Shape& shape);
  [[nodiscard]] std::uint32_t gate_of(const Shape& shape) const;
  void add_offer(Shape& shape, std::uint32_t process, std::uint32_t branch);
  std::uint32_t tally(const Watch& watch, Part whole);

  Universe& universe_;
  Allowance allowance_{1U << 11U, 1U << 17U};
  bool has_met_loose_ = false;
  bool has_met_bud_ = false;  // A dormant shape with one name, from which folding starts.
  bool has_met_wide_choice_ = false;
  std::deque<Shape> known_;
  std::vector<const Shape*> listed_;
  boost::unordered_flat_map<ShapeId, const Shape*> unlisted_;

  // For `study`.
  const Machine empty_;
  Machine machine_;
  ShapeCode code_;
  NameMap map_;
  std::vector<Frame> frames_;
  std::vector<std::uint32_t> holes_;
  Words channel_;
  // For `read` and `fold`.
  ShapeCode read_code_;
};

}  // namespace nupi
