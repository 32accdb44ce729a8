// Waiting processes. Each is one block: its site and scope, an offer for each branch, then its variables.
#pragma once

#include "program/program.hpp"

namespace nupi {

using Frame = Arena::Handle;
using ScopeId = std::uint32_t;
inline constexpr Frame kNoFrame = 0;
inline constexpr ScopeId kTopScope = 0;

enum Side : std::uint8_t { Senders, Receivers };

constexpr Side side_of(BranchKind kind) { return kind == BranchKind::Input ? Receivers : Senders; }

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
  struct Header {
    SiteId site;
    ScopeId scope;
  };
  // A frame, looked up once. It is good until the next one is made.
  struct View {
    Frame frame;
    const Site* site;
    Header* header;

    [[nodiscard]] Offer* offers() const { return reinterpret_cast<Offer*>(header + 1); }
    [[nodiscard]] Value* variables() const {
      return reinterpret_cast<Value*>(offers() + site->branches.size);
    }
    [[nodiscard]] Side side(std::uint32_t branch) const {
      return static_cast<Side>(site->inputs >> branch & 1U);
    }
    // Calls visit(port) for each output and input of this process that lie on one port.
    template <class Visit>
    void for_each_own_pair(const Visit& visit) const {
      const unsigned others = ~unsigned{site->inputs} & ((1U << site->branches.size) - 1);
      for (unsigned i = site->inputs; i != 0; i &= i - 1) {
        const NameId port = offers()[std::countr_zero(i)].port;
        for (unsigned j = others; j != 0; j &= j - 1) {
          if (offers()[std::countr_zero(j)].port == port) [[unlikely]]
            visit(port);
        }
      }
    }
  };

  explicit Frames(const Program& program)
      : sites_(program.sites.data()), branches_(program.branches.data()) {}

  // `variable(i)` gives the variables. The offers are left to the caller.
  template <class Variable>
  [[gnu::always_inline]] View make(SiteId id, const Variable& variable) {
    return make(id, sites_[id].branches.size, sites_[id].variables.size, variable);
  }
  // The same, for a caller that knows the site's counts.
  template <class Variable>
  [[gnu::always_inline]] View make(SiteId id, std::uint32_t branches, std::uint32_t count,
                                   const Variable& variable) {
    const Frame frame = arena_.allocate(1 + branches + count);
    auto* const header = arena_.at<Header>(frame);
    auto* const variables = reinterpret_cast<Value*>(header + 1) + branches;
    *header = {id, kTopScope};
    for (std::size_t i = 0; i < count; ++i) variables[i] = variable(i);
    return {frame, sites_ + id, header};
  }
  void release(const View& view) { arena_.release(view.frame, words(*view.site)); }
  void release(Frame frame) { release(view(frame)); }

  View view(Frame frame) { return view(frame, site(frame)); }
  View view(Frame frame, const Site& its_site) { return {frame, &its_site, arena_.at<Header>(frame)}; }
  [[nodiscard]] const Site& site_at(SiteId id) const { return sites_[id]; }
  [[nodiscard]] SiteId site_id(Frame frame) const { return arena_.at<Header>(frame)->site; }
  [[nodiscard]] const Site& site(Frame frame) const { return sites_[site_id(frame)]; }
  [[nodiscard]] ScopeId scope(Frame frame) const { return arena_.at<Header>(frame)->scope; }
  void set_scope(Frame frame, ScopeId scope) { arena_.at<Header>(frame)->scope = scope; }
  [[nodiscard]] std::span<const Value> variables(Frame frame) const {
    return {arena_.at<Value>(frame + 1 + site(frame).branches.size), site(frame).variables.size};
  }

  [[nodiscard]] const Branch* branches(const View& view) const {
    return branches_ + view.site->branches.first;
  }
  [[nodiscard]] const Branch& branch(Party party) const {
    return branches_[site(party.frame).branches.first + party.branch];
  }
  Offer& offer(Party party) { return *arena_.at<Offer>(party.frame + 1 + party.branch); }
  [[nodiscard]] const Offer& offer(Party party) const {
    return *arena_.at<Offer>(party.frame + 1 + party.branch);
  }

  // Without knowing its size. Most frames lie in one cache line or two.
  void prefetch(Frame frame) const {
    constexpr std::size_t kUsualWords = 6;
    fetch_early(arena_.at<Header>(frame));
    fetch_early(arena_.at<Header>(frame + kUsualWords - 1));
  }
  [[nodiscard]] const Arena& arena() const { return arena_; }

 private:
  static std::uint32_t words(const Site& site) { return 1 + site.branches.size + site.variables.size; }

  const Site* sites_;
  const Branch* branches_;
  Arena arena_;
};

}  // namespace nupi
