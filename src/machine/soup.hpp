// All that waits in one running system, as in a chemical abstract machine. It runs no code.
#pragma once

#include <functional>

#include "machine/ports.hpp"
#include "machine/scope.hpp"
#include "machine/timers.hpp"

namespace nupi {

// An enabled step: one silent prefix or observed output, or an output with an input.
struct Step {
  NameId port = kSilent;
  Party actor;
  Party partner;  // The input, if there is one.
  // The replication of which the two lie in different copies, if they do. Both are then given in its spare.
  ScopeId across = kTopScope;

  [[nodiscard]] bool has_partner() const { return partner.frame != kNoFrame; }
};

// Hears of each process that comes to or leaves a head that is counted, while it can still be looked at. A
// general choice comes and goes as its unit.
class HeadWatcher {
 public:
  HeadWatcher() = default;
  HeadWatcher(const HeadWatcher&) = delete;
  HeadWatcher& operator=(const HeadWatcher&) = delete;
  virtual ~HeadWatcher() = default;

  virtual void changed(Part process, std::int32_t change) = 0;
};

class Soup {
 public:
  explicit Soup(const Program& program);

  Frames frames;
  Ports ports;
  Timers timers;
  std::vector<Scope> scopes;  // kTopScope is a sequence that never ends.
  HeadWatcher* head_watcher = nullptr;

  // Puts a new process, whose offers are made, into a sequence that is not tentative.
  void admit(const Frames::View& process, ScopeId home) {
    if (home != kTopScope) set_parent(Part::process(process.frame), home);
    account(process, 1);
  }
  // Takes back the offers of a process that was admitted. Its frame and its place in its sequence stay.
  // Returns whether the frame is still needed, by the rest of its crowd.
  [[gnu::always_inline]] bool withdraw(const Frames::View& process) {
    const bool crowded = process.site->uniform && crowd_at(process.header->site) == process.frame;
    account(process, -1);
    if (crowded) {
      resize_crowd(process, -1);
    } else {
      retract(process);
    }
    return crowded;
  }

  // Crowds.
  [[nodiscard]] Frame crowd_at(SiteId site) const { return crowds_[site].frame; }
  [[nodiscard]] bool in_crowd(Frame frame) const {
    return frames.site(frame).uniform && crowd_at(frames.site_id(frame)) == frame;
  }
  // How many processes a frame stands for.
  [[nodiscard]] std::uint32_t copies(Frame frame) const {
    return in_crowd(frame) ? ports.crowd_size(crowds_[frames.site_id(frame)].id) : 1;
  }
  [[gnu::always_inline]] void join_crowd(SiteId site) {
    const Frames::View crowd = frames.view(crowds_[site].frame, frames.site_at(site));
    resize_crowd(crowd, 1);
    account(crowd, 1);
  }
  // Tells of a process admitted at a uniform site, which may then become the first of a crowd.
  void consider_crowd(Frame like);
  // Members that join or leave a crowd. Its ports are left to the caller.
  struct Migration {
    CrowdId crowd;
    std::int32_t change;
    Frame frame;
    DefinitionId counted;  // Or kNone.
  };
  [[nodiscard]] Migration migration(const Frames::View& crowd, std::int32_t change) const {
    return {crowds_[crowd.header->site].id, change, crowd.frame,
            crowd.site->counted ? crowd.site->definition : kNone};
  }
  [[gnu::always_inline]] void migrate(const Migration& migration, std::int32_t times) {
    ports.resize_crowd(migration.crowd, migration.change * times);
    if (migration.counted != kNone) count_head(migration.counted, migration.frame, migration.change * times);
  }
  template <class Visit>
  void for_each_crowd(const Visit& visit) const {
    for (const SiteId site : crowded_) visit(crowd_at(site));
  }

  // Scopes.
  ScopeId add_scope(ScopeKind kind, ScopeId parent, Frame frame);
  void release_scope(ScopeId id);
  // For a parent that is not tentative.
  void set_parent(Part part, ScopeId parent) {
    if (part.is_scope) {
      scopes[part.id].parent = parent;
    } else {
      frames.set_scope(part.id, parent);
    }
    ++scopes[parent].running;
  }
  [[nodiscard]] bool tentative(Frame frame) const {
    return frames.scope(frame) != kTopScope && scopes[frames.scope(frame)].tentative;
  }
  [[nodiscard]] ScopeId unit_of(Frame tentative_frame) const;
  [[nodiscard]] bool is_unit(ScopeId scope) const {
    return scopes[scope].tentative && !scopes[scopes[scope].parent].tentative;
  }
  // The wanted processes in a process or unit, counted as heads are: a choice once, a spare copy not at all.
  [[nodiscard]] std::uint32_t count_where(Part whole, const std::function<bool(Frame)>& wanted) const;
  // Works out which of a unit's offers cannot meet, and which heads it counts for.
  void seal(const Heap& heap, ScopeId unit);
  // Decides each choice above a tentative process, and makes each copy that holds it real. The replications
  // that now lack a spare are added to `spent`.
  void commit(const Heap& heap, Frame frame, std::vector<ScopeId>& spent);
  // Removes a unit, but leaves it counted in its sequence.
  void discard_unit(ScopeId unit);
  // Calls visit(part) for a tentative part and all below it, each after its parent.
  template <class Visit>
  void for_each_part(Part top, const Visit& visit) const {
    if (!top.is_scope) {
      visit(top);
      return;
    }
    // Nested walks use the stack above their caller's entries.
    const std::size_t floor = to_walk_.size();
    for (to_walk_.push_back(top); to_walk_.size() > floor;) {
      const Part part = to_walk_.back();
      to_walk_.pop_back();
      if (part.is_scope)
        to_walk_.insert(to_walk_.end(), scopes[part.id].parts.rbegin(), scopes[part.id].parts.rend());
      visit(part);
    }
  }

  // The values of Step::across with which a sender and a receiver on a port can meet. A party's crowd must
  // have two members for it to meet its own frame.
  [[nodiscard]] std::vector<ScopeId> ways_to_meet(const Heap& heap, NameId port, Party sender,
                                                  Party receiver) const;
  // One of a port's steps, each as likely as the others.
  Step pick(const Heap& heap, NameId port, Random& random) const {
    const Ports::Member sender = ports.pick(port, Senders, random);
    if (ports.observed(port)) return {port, sender.party};
    const Ports::Member receiver = ports.pick(port, Receivers, random);
    return pair_up(heap, port, sender.party, receiver.party, sender.number == receiver.number, random);
  }
  // The step of two members, or if they cannot meet, another pick.
  Step pair_up(const Heap& heap, NameId port, Party sender, Party receiver, bool same_number,
               Random& random) const;

  // Calls visit(frame) once for each waiting process or crowd, in no set order.
  template <class Visit>
  void for_each_process(const Visit& visit) const {
    const auto by_first_offer = [&](Party party, std::uint32_t /*copies*/) {
      if (party.branch == 0) visit(party.frame);
    };
    ports.for_each([&](NameId port) {
      ports.for_each_party(port, Senders, by_first_offer);
      ports.for_each_party(port, Receivers, by_first_offer);
    });
    for (const Timers::Timer& timer : timers.all()) by_first_offer(timer.party, 1);
  }
  // Calls visit(part) for each process, unit and waiting sequence that lies in no unit, in no set order.
  template <class Visit>
  void for_each_settled(const Visit& visit) const {
    for_each_process([&](Frame frame) {
      if (!tentative(frame)) visit(Part::process(frame));
    });
    for (ScopeId id = kTopScope + 1; id < scopes.size(); ++id) {
      if (scopes[id].tentative ? is_unit(id) : scopes[id].frame != kNoFrame) visit(Part::scope(id));
    }
  }
  [[nodiscard]] bool at_rest(Part settled) const;
  // The processes at the head of a definition in CompileOptions::counted.
  [[nodiscard]] std::int64_t count(DefinitionId definition) const { return counts_[definition]; }

  [[nodiscard]] std::size_t bytes_in_use(std::size_t names) const {
    return frames.arena().bytes_in_use() + ports.bytes_in_use(names) +
           (scopes.size() - unused_scopes_.size()) * sizeof(Scope);
  }
  [[nodiscard]] std::size_t bytes_held() const {
    return frames.arena().bytes_held() + ports.bytes_held() + scopes.capacity() * sizeof(Scope) +
           timers.all().size_bytes();
  }

 private:
  struct CrowdAtSite {
    Frame frame = kNoFrame;
    CrowdId id = 0;  // Before it is founded, how many processes have come here.
  };

  [[gnu::always_inline]] void retract(const Frames::View& process) {
    const std::uint32_t branches = process.site->branches.size;
    for (std::uint32_t i = 0; i < branches; ++i) {
      const Offer offer = process.offers()[i];
      if (offer.port == Offer::kTimer) [[unlikely]] {
        timers.remove(frames, offer.position);
      } else {
        ports.remove(frames, offer, process.side(i));
      }
    }
  }
  [[gnu::always_inline]] void account(const Frames::View& process, std::int32_t change) {
    if (process.site->counted) count_head(process.site->definition, process.frame, change);
    if (process.site->mixed) process.for_each_own_pair([&](NameId port) { ports.exclude(port, change); });
  }
  [[gnu::always_inline]] void count_head(DefinitionId definition, Frame frame, std::int32_t change) {
    counts_[definition] += change;
    if (head_watcher != nullptr) [[unlikely]]
      head_watcher->changed(Part::process(frame), change);
  }
  [[gnu::always_inline]] void resize_crowd(const Frames::View& crowd, std::int32_t change) {
    ports.resize_crowd(crowds_[crowd.header->site].id, change);
    for (std::uint32_t i = 0; i < crowd.site->branches.size; ++i)
      ports.resize_seat(crowd.offers()[i].port, crowd.side(i), change);
  }

  void unseal(ScopeId unit);
  void count_heads(ScopeId unit);

  void adopt(const Heap& heap, Part part);
  void discard(Part part);

  SparseBuffer<CrowdAtSite> crowds_;
  std::vector<SiteId> crowded_;
  SparseBuffer<std::int64_t> counts_;
  std::vector<ScopeId> unused_scopes_;
  mutable std::vector<Part> to_walk_;
};

}  // namespace nupi
