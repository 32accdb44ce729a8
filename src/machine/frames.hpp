// Waiting processes. Each is one block: its site and scope, an offer for each branch, then its variables.
#pragma once

#include "program/program.hpp"

namespace nupi {

using Frame = Arena::Handle;
using ScopeId = std::uint32_t;
inline constexpr Frame kNoFrame = 0;
inline constexpr ScopeId kTopScope = 0;

// One branch of one waiting process.
struct Party {
  Frame frame = kNoFrame;
  std::uint32_t branch = 0;

  bool operator==(const Party&) const = default;
};

// Where a branch waits: in the queue of a port, or among the timers.
struct Offer {
  static constexpr NameId kTimer = UINT32_MAX;

  NameId port;
  std::uint32_t position;
};

class Frames {
 public:
  explicit Frames(const Program& program)
      : sites_(program.sites.data()), branches_(program.branches.data()) {}

  // `values[i]` gives the variables. The offers are left to the caller.
  template <class Values>
  Frame make(SiteId id, const Values& values) {
    const std::uint32_t branches = sites_[id].branches.size;
    const std::uint32_t count = sites_[id].variables.size;
    const Frame frame = arena_.allocate(1 + branches + count);
    *arena_.at<Header>(frame) = {id, kTopScope};
    auto* const variables = arena_.at<Value>(frame + 1 + branches);
    for (std::uint32_t i = 0; i < count; ++i) variables[i] = values[i];
    return frame;
  }
  void release(Frame frame) {
    arena_.release(frame, 1 + site(frame).branches.size + site(frame).variables.size);
  }

  [[nodiscard]] SiteId site_id(Frame frame) const { return arena_.at<Header>(frame)->site; }
  [[nodiscard]] const Site& site(Frame frame) const { return sites_[site_id(frame)]; }
  [[nodiscard]] ScopeId scope(Frame frame) const { return arena_.at<Header>(frame)->scope; }
  void set_scope(Frame frame, ScopeId scope) { arena_.at<Header>(frame)->scope = scope; }
  [[nodiscard]] std::span<const Value> variables(Frame frame) const {
    return {arena_.at<Value>(frame + 1 + site(frame).branches.size), site(frame).variables.size};
  }

  [[nodiscard]] const Branch& branch(Party party) const {
    return branches_[site(party.frame).branches.first + party.branch];
  }
  Offer& offer(Party party) { return *arena_.at<Offer>(party.frame + 1 + party.branch); }
  [[nodiscard]] const Offer& offer(Party party) const {
    return *arena_.at<Offer>(party.frame + 1 + party.branch);
  }

  [[nodiscard]] const Arena& arena() const { return arena_; }

 private:
  struct Header {
    SiteId site;
    ScopeId scope;
  };

  const Site* sites_;
  const Branch* branches_;
  Arena arena_;
};

}  // namespace nupi
