#include "space/expander.hpp"

namespace nupi {
namespace {

constexpr Bits bit(MoleculeId molecule) { return Bits{1} << molecule; }

void put_in(Bits& bits, std::vector<Product>& rest, Product product) {
  if (product.molecule < State::kBits && (bits & bit(product.molecule)) == 0) {
    bits |= bit(product.molecule);
    if (--product.copies == 0) return;
  }
  const auto at = std::ranges::lower_bound(rest, product.molecule, {}, &Product::molecule);
  if (at == rest.end() || at->molecule != product.molecule) {
    rest.insert(at, product);
  } else {
    at->copies += product.copies;
    if (at->copies > INT32_MAX) throw std::bad_alloc();
  }
}

void take_out(Bits& bits, std::vector<Product>& rest, MoleculeId molecule) {
  const auto at = std::ranges::lower_bound(rest, molecule, {}, &Product::molecule);
  if (at == rest.end() || at->molecule != molecule) {
    bits &= ~bit(molecule);
  } else if (--at->copies == 0) {
    rest.erase(at);
  }
}

}  // namespace

// A rest lists each molecule as its distance from the one before, with a flag for a count of copies.
State Expander::encode(Bits bits, std::span<const Product> rest) {
  if (rest.empty()) return State::of(bits, 0);
  universe_.poll();
  bytes_.resize(std::max(bytes_.size(), 2 * kLongestVarint * rest.size()));
  std::byte* out = bytes_.data();
  MoleculeId last = 0;
  for (const auto [molecule, copies] : rest) {
    if (molecule > INT32_MAX) throw std::bad_alloc();
    out = write_varint(out, (molecule - std::exchange(last, molecule)) << 1U | (copies > 1 ? 1U : 0U));
    if (copies > 1) out = write_varint(out, copies);
  }
  return State::of(bits, universe_.rests.intern(Interner::Bytes(bytes_.data(), out)));
}

void Expander::decode(State state) {
  state_ = state;
  members_.clear();
  rest_.clear();
  const auto low = static_cast<std::uint64_t>(state.bits());
  const auto high = static_cast<std::uint64_t>(state.bits() >> 64U);
  for (std::uint64_t left = low; left != 0; left &= left - 1)
    members_.push_back({&reactions_.molecule(std::countr_zero(left)), 1});
  for (std::uint64_t left = high; left != 0; left &= left - 1)
    members_.push_back({&reactions_.molecule(64 + std::countr_zero(left)), 1});
  if (state.rest() == 0) return;

  const Interner::Bytes bytes = universe_.rests[state.rest()];
  std::size_t member = 0;
  MoleculeId molecule = 0;
  for (const std::byte* in = bytes.data(); in != bytes.data() + bytes.size();) {
    const std::uint32_t head = read_varint(in);
    molecule += head >> 1U;
    const std::uint32_t copies = (head & 1U) != 0 ? read_varint(in) : 1;
    rest_.push_back({molecule, copies});
    if (molecule >= State::kBits) {
      members_.push_back({&reactions_.molecule(molecule), copies});
    } else {
      while (members_[member].molecule->id != molecule) ++member;
      members_[member].copies += copies;
    }
  }
}

State Expander::combine(std::span<const Product> products) {
  Bits bits = 0;
  changed_.clear();
  for (const Product product : products) put_in(bits, changed_, product);
  return encode(bits, changed_);
}

State Expander::state_of(const Machine& machine, std::span<const WatchId> events) {
  reactions_.trim();
  std::vector<Product> products = reactions_.molecules_of(machine, events);
  std::ranges::sort(products, {}, &Product::molecule);
  return combine(products);
}

std::span<const Expander::Member> Expander::members_of(State state) {
  reactions_.trim();
  decode(state);
  return members_;
}

void Expander::expand(State state, std::vector<Successor>& successors) {
  members_of(state);
  if (!universe_.watches.empty()) gather_facts();
  without_events_ = state_;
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
  if (events != nullptr) decode(apply_in_full({}, *events, nullptr));
}

void Expander::add_later_steps(std::vector<Successor>& successors) {
  std::optional<Time> delay;
  for (const Member& member : members_) {
    if (const auto timer = member.molecule->first_timer)
      delay = std::min(*timer, delay.value_or(Time::never()));
  }
  if (add_steps(Rated, successors)) {
    if (delay || universe_.clocked) refuse_race();
  } else if (delay) {
    aged_.clear();
    for (const Member& member : members_) {
      const std::size_t first = aged_.size();
      reactions_.later(*member.molecule, *delay, aged_);
      for (Product& product : std::span(aged_).subspan(first)) product.copies *= member.copies;
    }
    decode(combine(aged_));
    add_steps(Instant, successors);
  } else {
    facts_.done =
        std::ranges::all_of(members_, [](const Member& member) { return member.molecule->at_rest; });
    facts_.deadlock = !facts_.done;
  }
}

[[gnu::always_inline]] inline State Expander::apply(const Reaction& reaction, const Member& first,
                                                    const Member* second) {
  const Member& other = second == nullptr ? first : *second;
  if (reaction.only_bits && (first.copies | other.copies) == 1 &&
      std::max(first.molecule->id, other.molecule->id) < State::kBits) {
    const Bits left = state_.code & ~(bit(first.molecule->id) | bit(other.molecule->id));
    if ((left & reaction.bits) == 0) return {left | reaction.bits};
  }
  return apply_in_full(reaction, first, second);
}

State Expander::apply_in_full(const Reaction& reaction, const Member& first, const Member* second) {
  Bits bits = state_.bits();
  changed_ = rest_;
  take_out(bits, changed_, first.molecule->id);
  if (second != nullptr) take_out(bits, changed_, second->molecule->id);
  for (const Product product : reactions_.products(reaction)) put_in(bits, changed_, product);
  return encode(bits, changed_);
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
void Expander::refuse_race() const {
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
