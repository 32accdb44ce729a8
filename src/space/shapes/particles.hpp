// Waiting processes as the search handles them.
#pragma once

#include "space/shapes/shape_code.hpp"

namespace nupi {

enum Speed : std::uint8_t { Instant, Rated };

struct Outcome;

// An input or output that needs a partner.
struct ShapeOffer {
  std::uint32_t channel = 0;         // In Universe::channels.
  std::vector<std::uint32_t> holes;  // The shape's holes that fill the channel's. None if it is public.
  Side side = Senders;
  Speed speed = Instant;
  bool stopped = false;       // Its rate is 0.
  bool in_sequence = false;   // On the left of a `;`. It is worked out only for a waiting match.
  std::uint32_t process = 0;  // Among the shape's.
  std::uint32_t branch = 0;
  SiteId site = 0;
};

// What one thread has worked out about a shape.
struct Shape {
  ShapeId id = 0;
  ShapeHeader header;
  bool at_rest = true;
  bool rooted = true;                 // It is never garbage, whatever else there is.
  std::array<bool, 2> steps_alone{};  // By Speed.
  std::uint32_t gate = kNone;         // If it is dormant, the hole through which it can act. See folds.hpp.
  std::vector<ShapeId> parts;  // Of a fold: its head, and what hangs on each of the head's other holes.
  std::optional<Time> first_timer;
  std::vector<ShapeOffer> offers;
  std::vector<Tally> tallies;
  std::vector<Slice> alternatives;                                      // See ShapeCode.
  mutable std::array<std::optional<std::vector<Outcome>>, 2> outcomes;  // By Speed, once asked for.
};

struct Particle {
  const Shape* shape = nullptr;
  std::uint32_t copies = 1;
  std::uint32_t first = 0;  // In Particles::names.

  // All but its names.
  [[nodiscard]] std::uint64_t content() const { return std::uint64_t{shape->id} << 32U | copies; }
};

// One side of a communication.
struct Meeting {
  std::uint32_t particle;
  const ShapeOffer* offer;
};

// Particles whose private names are numbered from 0. No two that have copies have the same shape and names.
// Those that are used up stay, with no copies, so the indexes of all hold.
struct Particles {
  std::vector<Particle> items;
  std::vector<std::uint32_t> names;
  std::uint32_t name_count = 0;
  // The first `wired` particles were read from a molecule with this wiring, and still have its names.
  WiringId wiring = kNone;
  std::uint32_t wired = 0;

  [[nodiscard]] std::span<const std::uint32_t> names_of(const Particle& particle) const {
    return {names.data() + particle.first, particle.shape->header.holes};
  }
  [[nodiscard]] bool at_rest() const {
    return std::ranges::all_of(items, [](const Particle& particle) { return particle.shape->at_rest; });
  }
  // Offers on one channel have the same key.
  [[nodiscard]] std::uint64_t channel_key(Meeting meeting) const {
    const auto& holes = meeting.offer->holes;
    return std::uint64_t{meeting.offer->channel} << 32U |
           (holes.empty() ? 0 : names[items[meeting.particle].first + holes.back()]);
  }
  // Whether an output and an input are on one channel, and belong to two processes.
  [[nodiscard]] bool can_meet(Meeting output, Meeting input) const {
    const Particle& sender = items[output.particle];
    const Particle& receiver = items[input.particle];
    return output.offer->channel == input.offer->channel && (&sender != &receiver || sender.copies > 1) &&
           std::ranges::equal(output.offer->holes, input.offer->holes, [&](std::uint32_t i, std::uint32_t j) {
             return names[sender.first + i] == names[receiver.first + j];
           });
  }

  // Adds a particle whose names are the last in `names`. It may be another's twin, so merge it afterwards.
  void add(const Shape& shape, std::uint32_t copies) {
    items.push_back({&shape, copies, static_cast<std::uint32_t>(names.size() - shape.header.holes)});
  }
  // The last particle joins its twin. If it has none, it takes the place of one of these that is used up and
  // had the same names, which keeps the wiring.
  void merge_last(std::initializer_list<std::uint32_t> vacated = {});
  void merge_twins();
  // Adds other particles, and keeps their names apart from these.
  void append(const Particles& more);
  // Each copy of a molecule has private names of its own.
  void append_copies(const Particles& molecule, std::uint32_t copies);
  void clear() {
    items.clear();
    names.clear();
    name_count = wired = 0;
    wiring = kNone;
  }
};

// The first parts in which two compared values differed, of which one is a hole. For a list that was sorted,
// `right` is empty.
struct Comparison {
  Address at = 0;
  Words left;
  Words right;
};

// What a step leaves in place of the particles that took it. Its first names are theirs, and the rest are
// new.
struct Outcome {
  LabelId label = kSilentLabel;
  std::vector<WatchId> events;  // In order.
  Particles made;
  // See Sweeper::names_kept_by. If these are all the names that the step had, it leaves no garbage anywhere.
  std::optional<std::uint32_t> names_kept;
  // With an environment: the values that were sent, and the comparisons of private names.
  Words message;
  std::vector<Comparison> comparisons;
};

}  // namespace nupi
