// From the channels, rates and delays that a process names to the ports and timers where it waits.
#include <fmt/core.h>

#include "machine/machine.hpp"
#include "program/operations.hpp"
#include "program/value_text.hpp"

namespace nupi {
namespace {

// The evaluator would point at the whole choice; this points at the one prefix.
[[noreturn]] void fail_at(const Machine& machine, Party party, const ValueError& error) {
  const Frames& frames = machine.soup().frames;
  throw RunError(error, machine.program().span_of(frames.branch(party).prefix),
                 machine.program().name_of(frames.site(party.frame).definition));
}

}  // namespace

void Machine::set_rate(NameId port, double rate) {
  soup_.ports.cover(heap().name_extent());
  if (!untimed || rate == 0) soup_.ports.set_rate(port, rate);
}

NameId Machine::open_port(Value channel, Party party) {
  Ports& ports = soup_.ports;
  const Branch& branch = soup_.frames.branch(party);
  const Side side = side_of(branch.kind);
  if (!channel.is_name()) {
    const auto message = fmt::format("{} needs a channel, but got {}",
                                     side == Senders ? "an output" : "an input", describe(heap(), channel));
    fail_at(*this, party, ValueError("wrong-kind", message));
  }
  NameId port = channel.id();
  if (open_fresh_port(port, branch.arity)) return port;
  if (ports.is_open(port) && ports.arity(port) != branch.arity) {
    port = heap().indexed(port, Value::tagged(Value::Tag::Arity, branch.arity));
  }
  if (!ports.is_open(port)) {
    ports.cover(heap().name_extent());
    ports.open(port, branch.arity);

    const NameId root = heap().root(port);
    const bool is_public = heap().kind(root) == Heap::NameKind::Public;
    if (is_public && program_->publics[root].observed && !program_->has_environment &&
        std::ranges::count(program_->heard, std::pair(channel.id(), branch.arity)) == 0) {
      ports.observe(port);
    }
    if (const auto rate = is_public ? program_->publics[root].rate : ports.rate(root)) set_rate(port, *rate);
  }
  if (side == Receivers && ports.observed(port)) {
    const auto message = fmt::format("an input on {}, which is observed: only the environment receives there",
                                     brief_text(heap(), channel));
    fail_at(*this, party, ValueError("observed-input", message));
  }
  return port;
}

NameId Machine::channel_of(NameId port) const {
  const bool other_arity =
      heap().kind(port) == Heap::NameKind::Indexed && heap().index(port).is(Value::Tag::Arity);
  return other_arity ? heap().base(port) : port;
}

bool Machine::is_visible(NameId channel) const {
  const NameId root = heap().root(channel);
  return heap().serial(Value::name(channel)) == 0 ||
         (heap().kind(root) == Heap::NameKind::Public && program_->publics[root].observed);
}

void Machine::offer_silently(Party party, BranchKind kind, Value subject) {
  Ports& ports = soup_.ports;
  NameId port = kSilent;
  try {
    if (kind == BranchKind::RatedTau) {
      // Steps with one rate share a port, as the pairs of a rated channel do.
      port = heap().indexed(kSilent, subject);
      if (!ports.is_open(port)) {
        const double rate = need_rate(heap(), subject);
        ports.cover(heap().name_extent());
        ports.open(port, 0);
        ports.observe(port);
        set_rate(port, rate);
      }
    } else if (kind == BranchKind::After) {
      if (copy_depth_ > 0 || refilling_) {
        throw ValueError("replicated-timer",
                         "an 'after' at the head of a replication would be due in endless copies at once");
      }
      const double delay = need_number(heap(), subject, "after");
      if (delay < 0)
        throw ValueError("bad-delay",
                         fmt::format("after needs a delay of 0 or more, but got the number {}", delay));
      const Time wait = subject.is_small() ? Time{subject.as_small(), 0} : Time::decimal(delay);
      if (!untimed && !wait.due_by({})) {
        soup_.timers.add(soup_.frames, time_ + wait, party);
        return;
      }
    }
  } catch (const ValueError& error) {
    fail_at(*this, party, error);
  }
  soup_.frames.offer(party) = ports.add(port, Senders, party);
}

// It points at one of the prefixes that wait so long.
void Machine::fail_for_time() const {
  Random random = random_;
  const Party party = soup_.timers.empty()
                          ? soup_.pick(heap(), soup_.ports.pick_rated(random).port, random).actor
                          : soup_.timers.first().party;
  fail_at(*this, party,
          ValueError("time-limit", "the next step would come after the last time, 4e18", Fault::Limit));
}

void Machine::announce_message() {
  const NameId channel = channel_of(port_);
  const std::span<const Value> message = evaluator_.message();
  if (observer != nullptr) observer->sent(channel, message);
  if (!log || !soup_.ports.observed(port_)) return;

  line_.clear();
  const bool plain = channel == program_->print;
  if (!plain) {
    append_value(line_, heap(), Value::name(channel));
    line_ += '<';
  }
  for (std::size_t i = 0; i < message.size(); ++i) {
    if (i > 0) line_ += plain ? " " : ", ";
    if (plain && message[i].is(Value::Tag::Text)) {
      line_ += heap().symbols()[message[i].id()];
    } else {
      append_value(line_, heap(), message[i]);
    }
  }
  if (!plain) line_ += '>';
  log(line_);
}

}  // namespace nupi
