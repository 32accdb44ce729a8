// The steps of one molecule or of two, as one thread has worked them out.
#pragma once

#include "space/molecules/molecule_store.hpp"
#include "space/shapes/mixer.hpp"
#include "space/states/state.hpp"

namespace nupi {

using Product = MoleculeStore::Product;

struct Reaction {
  Bits bits = 0;              // The products, if `only_bits`.
  bool only_bits = true;      // Each product has a bit, and there is one of it.
  std::uint8_t sleepers = 0;  // Among the products, if `only_bits`.
  LabelId label = kSilentLabel;
  Slice products;
};

// An input or output on a public channel, where other molecules can meet it.
struct PublicOffer {
  std::uint32_t channel = 0;
  Speed speed = Instant;
  std::uint32_t particle = 0;
  const ShapeOffer* offer = nullptr;
  std::uint32_t serial = 0;  // Among all that this thread knows.
  // Most outputs meet the same input time after time.
  mutable std::uint32_t last_partner = kNone;
  mutable std::uint32_t last_reaction = 0;
};

struct Molecule {
  MoleculeId id = 0;
  bool at_rest = true;
  bool is_events = false;
  bool sleeps = false;  // It can do nothing until its first timer ends. See agenda.hpp.
  mutable std::array<bool, 2> may_step_alone{};           // By Speed.
  std::array<std::vector<PublicOffer>, 2> offers;         // By Side.
  mutable std::array<std::optional<Slice>, 2> reactions;  // By Speed, once asked for.
  std::vector<Tally> tallies;
  std::optional<Time> first_timer;
  mutable std::pair<Time, MoleculeId> last_retimed;  // See Reactions::retimed.
  Particles particles;
  std::vector<std::uint32_t> orbits;  // Empty if there is no symmetry.

  // Only one particle of each orbit needs to be tried.
  [[nodiscard]] bool represents(std::uint32_t particle) const {
    return orbits.empty() || orbits[particle] == particle;
  }
};

// These throw RunError. References last until `trim`, but spans only until the next call.
class Reactions {
 public:
  Reactions(Universe& universe, Labelling labelling);

  const Molecule& molecule(MoleculeId id) {
    if (id < kListed && listed_[id] != nullptr) return *listed_[id];
    return find(id);
  }
  std::span<const Reaction> alone(const Molecule& molecule, Speed speed) {
    if (!molecule.reactions[speed]) molecule.reactions[speed] = work_out_alone(molecule, speed);
    return std::span(reactions_).subspan(molecule.reactions[speed]->first, molecule.reactions[speed]->size);
  }
  const Reaction& together(const Molecule& sender, const PublicOffer& output, const Molecule& receiver,
                           const PublicOffer& input) {
    if (output.last_partner != input.serial) {
      output.last_reaction = find_together(sender, output, receiver, input);
      output.last_partner = input.serial;
    }
    return reactions_[output.last_reaction];
  }
  [[nodiscard]] std::span<const Product> products(const Reaction& reaction) const {
    return std::span(products_).subspan(reaction.products.first, reaction.products.size);
  }
  // Appends what the molecule is when this much time has passed.
  void later(const Molecule& molecule, Time delay, std::vector<Product>& products);
  // The molecule with all its timers moved alike, so that the first has this much left.
  const Molecule& retimed(const Molecule& original, Time left);
  // The molecules of a running machine, whose latest step matched these watches.
  std::vector<Product> molecules_of(const Machine& machine, std::span<const WatchId> events);

  Particles unfolded(const Molecule& molecule) {
    Particles particles = molecule.particles;
    unfold_all(shapes_, particles);
    return particles;
  }

  // Forgets what it has worked out, if that has grown large beside the particles of a state.
  void trim(std::size_t particles);

 private:
  static constexpr std::size_t kListed = 4096;

  const Molecule& find(MoleculeId id);
  void study(Molecule& molecule);
  bool sleeps(const Molecule& molecule);
  Slice work_out_alone(const Molecule& molecule, Speed speed);
  template <class Test>
  bool any_inner_pair(const Molecule& molecule, Speed speed, const Test& test);
  std::uint32_t find_together(const Molecule& sender, const PublicOffer& output, const Molecule& receiver,
                              const PublicOffer& input);
  void begin_reactions();
  void finish_reaction(LabelId label);
  Slice commit_reactions();
  void add_events(std::span<const WatchId> events, Particles& particles);

  Universe& universe_;
  Shapes shapes_;
  LocalSteps steps_;
  MoleculeStore store_;

  Allowance allowance_{1U << 13U, 1U << 18U};
  std::deque<Molecule> known_;  // Those past `known_count_` are kept for their room.
  std::size_t known_count_ = 0;
  std::size_t known_particles_ = 0;
  std::vector<const Molecule*> listed_;
  boost::unordered_flat_map<MoleculeId, const Molecule*> unlisted_;
  std::uint32_t offer_count_ = 0;
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> pairs_;
  std::vector<Reaction> reactions_;
  std::vector<Product> products_;
  std::vector<Product> retimed_;

  // The reactions under way.
  MoleculeStore::Drafts drafts_;
  std::vector<std::pair<LabelId, std::uint32_t>> drafted_;  // With the count of its products.
  Particles mixture_;
  Mixer mixer_;
  std::vector<std::pair<std::uint32_t, Meeting>> receivers_;  // With the next on the same list.
  std::vector<std::uint32_t> first_receiver_;
  std::vector<std::uint8_t> moves_;  // By particle: it stands for others too.
};

}  // namespace nupi
