// The steps that a machine can take next, in source order.
#pragma once

#include <map>
#include <unordered_map>

#include "machine/machine.hpp"

namespace nupi {

// An enabled step, with the time that must pass first. It holds for the machine that it was listed on and
// for that machine's copies, until they take a step.
struct Move {
  enum class Delay : std::uint8_t { None, Timer, Rate };

  Step step;
  Delay delay = Delay::None;
  // When it is taken. A rated step is listed at the mean time of the race, or halfway to the first timer if
  // that is sooner; any time from now until that timer will do.
  Time time;
};

// Lets the move's time pass and takes its step. `drawn` is the value of a draw, in place of a random one.
void take(Machine& machine, const Move& move, std::optional<Value> drawn = std::nullopt);

// The distribution, if the party is a draw. Machine::preview gives its arguments.
std::optional<Distribution> distribution_of(const Machine& machine, Party party);

// Source order, then the order of the variables' values. Neither depends on handles or on garbage.
std::weak_ordering compare_parties(const Machine& machine, Party a, Party b);
std::weak_ordering compare_frames(const Machine& machine, Frame a, Frame b);

struct MoveOptions {
  // If given, only the moves in which a party passes are listed.
  std::function<bool(Party)> filter;
  // Lists the moves of a crowd once, not once for each of its members.
  bool merge_crowds = false;
};

// Moves are ordered by their sender or silent prefix, then by their receiver. Only the parties are stored,
// so millions of pairs cost no more than their thousands of processes. The machine must outlive the list,
// and take no step meanwhile.
class Moves {
 public:
  explicit Moves(const Machine& machine, MoveOptions options = {});

  // It stops at UINT64_MAX.
  [[nodiscard]] std::uint64_t size() const { return size_; }
  // Up to `count` moves, from the one with index `first`.
  [[nodiscard]] std::vector<Move> page(std::uint64_t first, std::size_t count) const;
  [[nodiscard]] std::vector<Move> all() const { return page(0, SIZE_MAX); }

 private:
  struct Member {
    Party party;
    std::uint32_t copies = 1;
  };
  struct Audience {
    std::vector<Member> members;
    std::uint64_t copies = 0;
    // The members in each unit, which may be unable to meet a sender there, or able to in several ways.
    std::unordered_map<ScopeId, std::vector<Party>> in_unit;
    // The senders of a wide choice have as many moves as each other: by scope, site and inputs of their own.
    mutable std::map<std::tuple<ScopeId, SiteId, std::uint64_t>, std::uint64_t> counts;
  };
  struct Actor {
    Member member;
    NameId port = kSilent;
    Move::Delay delay = Move::Delay::None;
    const Audience* audience = nullptr;  // None for a step that needs no partner.
    std::uint64_t moves = 1;             // Of each copy.
  };

  void add_port(NameId port, Move::Delay delay);
  void add_timers();
  const Audience& gather(NameId port, bool filtered);
  [[nodiscard]] bool passes(Party party) const { return !options_.filter || options_.filter(party); }
  [[nodiscard]] std::uint64_t count_moves(const Actor& actor) const;
  [[nodiscard]] std::uint64_t partners(Party sender, Member receiver) const;
  [[nodiscard]] Move move_of(const Actor& actor, Party partner = {}, ScopeId across = kTopScope) const;
  void append(const Actor& actor, std::uint64_t skip, std::size_t count, std::vector<Move>& moves) const;

  const Machine& machine_;
  MoveOptions options_;
  std::vector<Actor> actors_;
  std::vector<std::unique_ptr<Audience>> audiences_;
  std::uint64_t size_ = 0;
};

}  // namespace nupi
