// The successors of a state, for one thread.
#pragma once

#include "space/reactions.hpp"

namespace nupi {

struct Successor {
  State state;
  LabelId label = kSilentLabel;
};

// What properties can see of a state.
struct Facts {
  std::vector<std::int64_t> tallies;  // By WatchId.
  bool done = false;
  bool deadlock = false;
};

class Expander {
 public:
  struct Member {
    const Molecule* molecule;
    std::uint32_t copies;
  };

  explicit Expander(Universe& universe) : universe_(universe), reactions_(universe) {}

  // Appends the successors, of which some may be equal. Throws RunError, also where the model has no exact
  // graph.
  void expand(State state, std::vector<Successor>& successors);
  // These two are about the state last expanded.
  [[nodiscard]] const Facts& facts() const { return facts_; }
  [[nodiscard]] State without_events() const { return without_events_; }

  // The state of a running machine, whose latest step matched these watches.
  State state_of(const Machine& machine, std::span<const WatchId> events);
  // They last until the next call.
  std::span<const Member> members_of(State state);

 private:
  struct Listener {
    const PublicOffer* offer;
    std::uint32_t member;
    std::uint32_t next;
  };
  struct Listeners {
    std::uint64_t stamp = 0;
    std::uint32_t first = kNone;
  };

  void decode(State state);
  State encode(Bits bits, std::span<const Product> rest);
  State combine(std::span<const Product> products);
  void gather_facts();
  bool add_steps(Speed speed, std::vector<Successor>& successors);
  void add_later_steps(std::vector<Successor>& successors);
  State apply(const Reaction& reaction, const Member& first, const Member* second);
  State apply_in_full(const Reaction& reaction, const Member& first, const Member* second);
  [[noreturn]] void refuse_race() const;

  Universe& universe_;
  Reactions reactions_;
  Facts facts_;
  State without_events_;

  // The state whose steps are being found.
  State state_;
  std::vector<Product> rest_;  // In order.
  std::vector<Member> members_;

  std::vector<Listeners> listeners_;  // By channel.
  std::vector<Listener> listening_;
  std::uint64_t stamp_ = 0;
  std::vector<Product> changed_;
  std::vector<Product> aged_;
  std::vector<std::byte> bytes_;
};

}  // namespace nupi
