// The successors of a state, for one thread.
#pragma once

#include "space/states/roster.hpp"

namespace nupi {

// What properties can see of a state.
struct Facts {
  std::vector<std::int64_t> tallies;  // By WatchId.
  bool done = false;
  bool deadlock = false;
};

class Expander {
 public:
  explicit Expander(Universe& universe, Labelling labelling = Labelling::ByMessage)
      : universe_(universe),
        reactions_(universe, labelling),
        rests_(universe),
        agenda_(universe),
        roster_(universe, reactions_, rests_) {}

  // Appends the successors, of which some may be equal. Throws RunError, also where the model has no exact
  // graph.
  void expand(State state, std::vector<Successor>& successors);
  // These two are about the state last expanded.
  [[nodiscard]] const Facts& facts() const { return facts_; }
  [[nodiscard]] State without_events() const { return without_events_; }

  // The state of a running machine, whose latest step matched these watches.
  State state_of(const Machine& machine, std::span<const WatchId> events);
  // For display: all the particles of each molecule, and its copies.
  void for_each_molecule(State state, const std::function<void(const Particles&, std::uint32_t)>& visit);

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

  void trim();
  State open(State state);
  void enter(State state);
  void decode(State state);
  void put_in(std::span<const Product> products, std::uint32_t times = 1);
  void take_out(const Member& member, std::uint32_t copies);
  State changed_state();
  State with_agenda(State bare, AgendaId agenda);
  State encode();
  void gather_facts();
  bool add_steps(Speed speed, std::vector<Successor>& successors);
  void add_later_steps(std::vector<Successor>& successors);
  State apply(const Reaction& reaction, const Member& first, const Member* second);
  State apply_in_full(const Reaction& reaction, const Member& first, const Member* second);
  [[noreturn]] void refuse_race();

  // expander_timers.cpp
  [[nodiscard]] bool is_timeless(const Member& member) const {
    return member.molecule->sleeps && !agenda_.empty();
  }
  void measure_room();
  AgendaId schedule();
  Member real_member(const Agenda::Entry& entry);
  void list_real_sleepers();
  std::optional<Time> first_timer();
  void pass_time(Time delay);

  Universe& universe_;
  Reactions reactions_;
  Rests rests_;
  Agenda agenda_;
  Roster roster_;
  Facts facts_;
  State without_events_;

  // The state whose steps are being found. If it is large, the members are only the roster's active ones.
  State state_;  // Without its agenda.
  bool is_large_ = false;
  std::vector<Member> members_;
  std::array<std::uint32_t, State::kBits> extra_copies_{};  // Of the members that have a bit, in the rest.
  std::int64_t room_ = INT64_MAX;  // Fewer new sleepers than this leave the agenda as it is.

  std::vector<Listeners> listeners_;  // By channel.
  std::vector<Listener> listening_;
  std::uint64_t stamp_ = 0;
  std::vector<Change> changes_;  // For `encode` to make.
  std::vector<Product> aged_;
  std::vector<Agenda::Entry> arrivals_;
};

}  // namespace nupi
