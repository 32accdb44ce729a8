#include "stepper/moves.hpp"

#include "program/operations.hpp"

namespace nupi {
namespace {

std::weak_ordering compare_with_serials(const Heap& heap, Value a, Value b) {
  if (a == b) return std::weak_ordering::equivalent;
  const std::weak_ordering order = compare_values(heap, a, b);
  return std::is_neq(order) ? order : heap.serial(a) <=> heap.serial(b);
}

Time typical_time_of_race(const Machine& machine) {
  const Soup& soup = machine.soup();
  double wait = 1 / soup.ports.total_rate();
  if (!soup.timers.empty())
    wait = std::min(wait, (soup.timers.first().deadline - machine.time()).value() / 2);
  return machine.time() + Time::decimal(wait);
}

}  // namespace

void take(Machine& machine, const Move& move, std::optional<Value> drawn) {
  if (move.delay != Move::Delay::None) machine.advance(move.time, move.delay == Move::Delay::Rate);
  machine.take(move.step, drawn);
}

std::optional<Distribution> distribution_of(const Machine& machine, Party party) {
  const Branch& branch = machine.soup().frames.branch(party);
  if (branch.kind != BranchKind::Draw) return std::nullopt;
  return machine.program().model->terms.processes[branch.prefix].distribution;
}

std::weak_ordering compare_parties(const Machine& machine, Party a, Party b) {
  const Frames& frames = machine.soup().frames;
  const ProcessId first = frames.branch(a).prefix;
  const ProcessId second = frames.branch(b).prefix;
  if (first != second) return machine.program().span_of(first) <=> machine.program().span_of(second);
  return compare_frames(machine, a.frame, b.frame);
}

std::weak_ordering compare_frames(const Machine& machine, Frame a, Frame b) {
  const Frames& frames = machine.soup().frames;
  if (frames.site_id(a) != frames.site_id(b)) {
    const auto place = [&](Frame frame) {
      return std::pair(machine.program().span_of(frames.site(frame).term), frames.site_id(frame));
    };
    return place(a) <=> place(b);
  }
  const auto left = frames.variables(a);
  const auto right = frames.variables(b);
  return std::lexicographical_compare_three_way(
      left.begin(), left.end(), right.begin(), right.end(),
      [&](Value x, Value y) { return compare_with_serials(machine.heap(), x, y); });
}

Moves::Moves(const Machine& machine, MoveOptions options) : machine_(machine), options_(std::move(options)) {
  const Ports& ports = machine.soup().ports;
  if (ports.instant_steps() > 0) {
    ports.for_each_instant([&](NameId port) { add_port(port, Move::Delay::None); });
  } else {
    ports.for_each_rated([&](NameId port) { add_port(port, Move::Delay::Rate); });
    add_timers();
  }
  // What is left tied stays in the order of the scheduler's queues, which garbage does not change.
  std::ranges::stable_sort(actors_, [&](const Actor& a, const Actor& b) {
    return std::is_lt(compare_parties(machine, a.member.party, b.member.party));
  });
  for (const Actor& actor : actors_) size_ += std::min(actor.moves * actor.member.copies, UINT64_MAX - size_);
}

void Moves::add_port(NameId port, Move::Delay delay) {
  const Ports& ports = machine_.soup().ports;
  std::array<const Audience*, 2> audiences{};
  ports.for_each_party(port, Senders, [&](Party party, std::uint32_t copies) {
    Actor actor{{party, options_.merge_crowds ? 1 : copies}, port, delay};
    const bool filtered = !passes(party);
    if (!ports.observed(port)) {
      const Audience*& audience = audiences[filtered ? 1 : 0];
      if (audience == nullptr) audience = &gather(port, filtered);
      actor.audience = audience;
      actor.moves = count_moves(actor);
    } else if (filtered) {
      return;
    }
    if (actor.moves > 0) actors_.push_back(actor);
  });
}

void Moves::add_timers() {
  const Timers& timers = machine_.soup().timers;
  for (const Timers::Timer& timer : timers.all()) {
    if (timer.deadline.due_by(timers.first().deadline) && passes(timer.party))
      actors_.push_back({{timer.party}, kSilent, Move::Delay::Timer});
  }
}

const Moves::Audience& Moves::gather(NameId port, bool filtered) {
  const Soup& soup = machine_.soup();
  Audience& audience = *audiences_.emplace_back(std::make_unique<Audience>());
  soup.ports.for_each_party(port, Receivers, [&](Party party, std::uint32_t copies) {
    if (filtered && !passes(party)) return;
    audience.members.push_back({party, options_.merge_crowds ? 1 : copies});
    audience.copies += audience.members.back().copies;
    if (soup.tentative(party.frame)) audience.in_unit[soup.unit_of(party.frame)].push_back(party);
  });
  std::ranges::stable_sort(audience.members, [&](Member a, Member b) {
    return std::is_lt(compare_parties(machine_, a.party, b.party));
  });
  return audience;
}

// How many of a receiver's copies one sender that is not tentative can meet.
std::uint64_t Moves::partners(Party sender, Member receiver) const {
  const Soup& soup = machine_.soup();
  if (sender.frame != receiver.party.frame || soup.frames.site(sender.frame).kind == SiteKind::Server)
    return receiver.copies;
  return std::min(receiver.copies, soup.copies(sender.frame) - 1);
}

std::uint64_t Moves::count_moves(const Actor& actor) const {
  const Soup& soup = machine_.soup();
  const Party sender = actor.member.party;
  const Audience& audience = *actor.audience;
  std::uint64_t own_inputs = 0;
  for (std::uint32_t i = 0; i < soup.frames.site(sender.frame).branches.size; ++i) {
    const Party own{sender.frame, i};
    if (soup.frames.branch(own).kind == BranchKind::Input && soup.frames.offer(own).port == actor.port &&
        (passes(sender) || passes(own))) {
      ++own_inputs;
    }
  }
  if (!soup.tentative(sender.frame))
    return audience.copies - own_inputs * (actor.member.copies - partners(sender, actor.member));

  const auto unit = audience.in_unit.find(soup.unit_of(sender.frame));
  if (unit == audience.in_unit.end()) return audience.copies;
  const auto [known, is_new] = audience.counts.try_emplace(
      {soup.frames.scope(sender.frame), soup.frames.site_id(sender.frame), own_inputs}, audience.copies);
  if (is_new) {
    for (const Party receiver : unit->second)
      known->second += soup.ways_to_meet(machine_.heap(), actor.port, sender, receiver).size() - 1;
  }
  return known->second;
}

Move Moves::move_of(const Actor& actor, Party partner, ScopeId across) const {
  Move move{{actor.port, actor.member.party, partner, across}, actor.delay, machine_.time()};
  if (actor.delay == Move::Delay::Timer) move.time = machine_.soup().timers.first().deadline;
  if (actor.delay == Move::Delay::Rate) move.time = typical_time_of_race(machine_);
  return move;
}

// The moves of one copy of an actor, but for the first `skip`, until there are `count` in all.
void Moves::append(const Actor& actor, std::uint64_t skip, std::size_t count,
                   std::vector<Move>& moves) const {
  if (actor.audience == nullptr) {
    moves.push_back(move_of(actor));
    return;
  }
  const Soup& soup = machine_.soup();
  const Party sender = actor.member.party;
  const auto add = [&](Party receiver, ScopeId across, std::uint64_t times) {
    const std::uint64_t skipped = std::min(skip, times);
    skip -= skipped;
    moves.insert(moves.end(), std::min<std::uint64_t>(times - skipped, count - moves.size()),
                 move_of(actor, receiver, across));
  };
  for (const Member receiver : actor.audience->members) {
    if (moves.size() == count) return;
    if (soup.tentative(sender.frame) && soup.tentative(receiver.party.frame)) {
      for (const ScopeId across : soup.ways_to_meet(machine_.heap(), actor.port, sender, receiver.party))
        add(receiver.party, across, 1);
    } else {
      add(receiver.party, kTopScope, partners(sender, receiver));
    }
  }
}

std::vector<Move> Moves::page(std::uint64_t first, std::size_t count) const {
  std::vector<Move> moves;
  for (const Actor& actor : actors_) {
    if (moves.size() == count) break;
    std::uint64_t copy = std::min<std::uint64_t>(first / actor.moves, actor.member.copies);
    first -= copy * actor.moves;
    for (; copy < actor.member.copies && moves.size() < count; ++copy)
      append(actor, std::exchange(first, 0), count, moves);
  }
  return moves;
}

}  // namespace nupi
