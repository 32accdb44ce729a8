#include "space/states/expander.hpp"

namespace nupi {
namespace {

std::int32_t counted(std::int64_t copies) {
  if (std::abs(copies) > INT32_MAX) throw std::bad_alloc();
  return static_cast<std::int32_t>(copies);
}

}  // namespace

// The next state is likely to be about as large as the last.
void Expander::trim() { reactions_.trim(is_large_ ? roster_.particles() : members_.size()); }

// Moves to the state's agenda, and returns the state without it.
State Expander::open(State state) {
  if (!universe_.has_agendas) return state;
  const auto [bare, agenda] = rests_.split(state.rest());
  agenda_.move_to(agenda);
  return State::of(state.bits(), bare);
}

void Expander::enter(State state) {
  constexpr std::uint32_t kLarge = 256;
  state_ = state;
  is_large_ = state.rest() != 0 && rests_.size_if_long(state.rest()) > kLarge;
  members_.clear();
  if (is_large_) {
    roster_.move_to(state);
    roster_.list_active(members_, agenda_.empty());
  } else {
    decode(state);
  }
  if (universe_.has_agendas) measure_room();
}

void Expander::decode(State state) {
  for_each_bit(state.bits(), [&](MoleculeId molecule) {
    members_.push_back({&reactions_.molecule(molecule), 1});
    extra_copies_[molecule] = 0;
  });
  if (state.rest() == 0) return;
  changes_.clear();
  rests_.read(state.rest(), changes_);
  for (const auto [molecule, copies] : changes_) {
    if (molecule >= State::kBits) {
      members_.push_back({&reactions_.molecule(molecule), static_cast<std::uint32_t>(copies)});
      continue;
    }
    const Bits lower = state.bits() & (State::bit(molecule) - 1);
    const int index = std::popcount(static_cast<std::uint64_t>(lower)) +
                      std::popcount(static_cast<std::uint64_t>(lower >> 64U));
    members_[index].copies += extra_copies_[molecule] = static_cast<std::uint32_t>(copies);
  }
}

void Expander::put_in(std::span<const Product> products, std::uint32_t times) {
  for (const auto [molecule, copies] : products)
    changes_.push_back({molecule, counted(std::int64_t{copies} * times)});
}

void Expander::take_out(const Member& member, std::uint32_t copies) {
  changes_.push_back({member.molecule->id, -counted(copies)});
}

// The present state with the changes, of which a molecule's bit takes the first copy in and the last out.
State Expander::changed_state() {
  universe_.poll();
  std::ranges::sort(changes_, {}, &Change::molecule);
  Bits bits = state_.bits();
  auto kept = changes_.begin();
  for (auto next = changes_.begin(); next != changes_.end();) {
    const MoleculeId molecule = next->molecule;
    std::int64_t copies = 0;
    for (; next != changes_.end() && next->molecule == molecule; ++next) copies += next->copies;
    if (molecule < State::kBits && copies != 0) {
      const bool arrives = (bits & State::bit(molecule)) == 0;
      if (arrives || copies + (is_large_ ? roster_.copies_of(molecule) - 1 : extra_copies_[molecule]) < 0) {
        bits ^= State::bit(molecule);
        copies += arrives ? -1 : 1;
      }
    }
    if (copies != 0) *kept++ = {molecule, counted(copies)};
  }
  return State::of(bits, rests_.changed(state_.rest(), {changes_.begin(), kept}));
}

State Expander::with_agenda(State bare, AgendaId agenda) {
  return agenda == 0 ? bare : State::of(bare.bits(), rests_.with_agenda(bare.rest(), agenda));
}

// The changed state with its agenda.
State Expander::encode() {
  const AgendaId agenda = universe_.has_agendas ? schedule() : 0;
  return with_agenda(changed_state(), agenda);
}

State Expander::state_of(const Machine& machine, std::span<const WatchId> events) {
  trim();
  enter(open({}));
  changes_.clear();
  put_in(reactions_.molecules_of(machine, events));
  return encode();
}

void Expander::for_each_molecule(State state,
                                 const std::function<void(const Particles&, std::uint32_t)>& visit) {
  trim();
  members_.clear();
  decode(open(state));
  list_real_sleepers();
  for (const Member& member : members_) visit(reactions_.unfolded(*member.molecule), member.copies);
}

void Expander::expand(State state, std::vector<Successor>& successors) {
  trim();
  enter(open(without_events_ = state));
  if (!universe_.watches.empty()) gather_facts();
  facts_.done = facts_.deadlock = false;
  if (universe_.stops_at_watches && std::ranges::any_of(facts_.tallies, std::identity())) return;
  if (!add_steps(Instant, successors)) add_later_steps(successors);
}

// The events of the step that led here are dropped once they are counted.
void Expander::gather_facts() {
  facts_.tallies.assign(universe_.watches.size(), 0);
  const Member* events = nullptr;
  for (const Member& member : members_) {
    for (const Tally& tally : member.molecule->tallies)
      facts_.tallies[tally.watch] += std::int64_t{tally.count} * member.copies;
    if (member.molecule->is_events) events = &member;
  }
  if (is_large_) facts_.tallies = roster_.tallies();
  if (events != nullptr) enter(open(without_events_ = apply_in_full({}, *events, nullptr)));
}

void Expander::add_later_steps(std::vector<Successor>& successors) {
  const std::optional<Time> delay = first_timer();
  if (add_steps(Rated, successors)) {
    if (delay || universe_.clocked) refuse_race();
  } else if (delay) {
    if (delay == Time::never()) return;
    pass_time(*delay);
    add_steps(Instant, successors);
  } else {
    const auto at_rest = [](const Member& member) { return member.molecule->at_rest; };
    facts_.done = is_large_ ? roster_.at_rest() : std::ranges::all_of(members_, at_rest);
    facts_.deadlock = !facts_.done;
  }
}

[[gnu::always_inline]] inline State Expander::apply(const Reaction& reaction, const Member& first,
                                                    const Member* second) {
  const Member& other = second == nullptr ? first : *second;
  if (reaction.only_bits && reaction.sleepers < room_ && (first.copies | other.copies) == 1 &&
      std::max(first.molecule->id, other.molecule->id) < State::kBits) {
    const Bits left = state_.code & ~(State::bit(first.molecule->id) | State::bit(other.molecule->id));
    if ((left & reaction.bits) == 0) return with_agenda({left | reaction.bits}, agenda_.id());
  }
  return apply_in_full(reaction, first, second);
}

State Expander::apply_in_full(const Reaction& reaction, const Member& first, const Member* second) {
  changes_.clear();
  take_out(first, 1);
  if (second != nullptr) take_out(*second, 1);
  put_in(reactions_.products(reaction));
  return encode();
}

bool Expander::add_steps(Speed speed, std::vector<Successor>& successors) {
  const std::size_t before = successors.size();
  const std::uint64_t stamp = ++stamp_;
  listening_.clear();
  for (std::uint32_t i = 0; i < members_.size(); ++i) {
    const Molecule& molecule = *members_[i].molecule;
    for (const PublicOffer& input : molecule.offers[Receivers]) {
      if (input.speed != speed) continue;
      if (input.channel >= listeners_.size()) listeners_.resize(2 * input.channel + 1);
      Listeners& listeners = listeners_[input.channel];
      listening_.push_back({&input, i, listeners.stamp == stamp ? listeners.first : kNone});
      listeners = {stamp, static_cast<std::uint32_t>(listening_.size() - 1)};
    }
    if (!molecule.may_step_alone[speed]) continue;
    for (const Reaction& reaction : reactions_.alone(molecule, speed))
      successors.push_back({apply(reaction, members_[i], nullptr), reaction.label});
  }

  for (const Member& sender : members_) {
    for (const PublicOffer& output : sender.molecule->offers[Senders]) {
      if (output.channel >= listeners_.size() || listeners_[output.channel].stamp != stamp) continue;
      for (std::uint32_t at = listeners_[output.channel].first; at != kNone; at = listening_[at].next) {
        const Member& receiver = members_[listening_[at].member];
        if (&receiver == &sender && sender.copies == 1) continue;
        const Reaction& reaction =
            reactions_.together(*sender.molecule, output, *receiver.molecule, *listening_[at].offer);
        successors.push_back({apply(reaction, sender, &receiver), reaction.label});
      }
    }
  }
  return successors.size() > before;
}

// After a random delay the time left on a timer, or the clock, could be any real number.
void Expander::refuse_race() {
  list_real_sleepers();
  const Program& program = *universe_.program;
  Diagnostic diagnostic{.code = "no-exact-graph"};
  for (const Member& member : members_) {
    for (const Particle& particle : member.molecule->particles.items) {
      if (!particle.shape->first_timer) continue;
      ShapeCode code;
      code.read(universe_, particle.shape->id);
      const Site& site = program.sites[first_site(code)];
      const auto branches = program.branches_of(site);
      const auto timer = std::ranges::find(branches, BranchKind::After, &Branch::kind);
      const Span span = program.span_of(timer == branches.end() ? site.term : timer->prefix);
      if (diagnostic.span < span) continue;
      diagnostic.span = span;
      diagnostic.definition = program.name_of(site.definition);
    }
  }
  if (diagnostic.span.file == kNoFile) {
    diagnostic.span = program.reads_now.value_or(Span());
    diagnostic.message =
        "the clock is read here, and a step with a rate can set it to any real number, so there is no exact "
        "state graph";
  } else {
    diagnostic.message = "this timer races a step with a rate, so there is no exact state graph";
  }
  diagnostic.notes.push_back({"--untimed treats every timer and rated step as an instant one"});
  throw RunError(Fault::Error, std::move(diagnostic));
}

}  // namespace nupi
