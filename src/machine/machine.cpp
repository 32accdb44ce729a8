#include "machine/machine.hpp"

#include "machine/garbage.hpp"

namespace nupi {
std::string_view name_of(End end) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"done", "deadlock", "steps", "time", "interrupted"});
  return kNames[static_cast<std::size_t>(end)];
}

Machine::Machine(std::shared_ptr<const Program> program, std::uint64_t seed, Limits limits)
    : program_(std::move(program)),
      limits_(limits),
      seed_(seed),
      random_(seed),
      evaluator_(*program_),
      soup_(*program_) {
  soup_.ports.cover(heap().name_extent());
  soup_.ports.open(kSilent, 0);
  soup_.ports.observe(kSilent);
}

void Machine::start(DefinitionId definition, std::span<const Value> arguments) {
  home_ = kTopScope;
  call(program_->definitions[definition], arguments);
  // Little of what a run starts with is garbage.
  if (steps_ == 0) kept_bytes_ = bytes_in_use();
}

void Machine::reseed(std::uint64_t seed, Limits limits) {
  seed_ = seed;
  random_ = Random(seed);
  limits_ = limits;
}

void Machine::call(Address entry, std::span<const Value> arguments) {
  std::ranges::copy(arguments, evaluator_.arguments());
  evaluator_.begin_step();
  execute(entry);
  soup_.ports.refresh();
  next_rated_.reset();
}

void Machine::advance(Time to, bool continuous) {
  time_ = to;
  continuous_ |= continuous;
  next_rated_.reset();
  // A rated step that comes just before a timer still comes first.
  if (continuous) return;
  while (!soup_.timers.empty() && soup_.timers.first().deadline.due_by(to)) {
    const Party party = soup_.timers.first().party;
    soup_.timers.remove(soup_.frames, 0);
    soup_.frames.offer(party) = soup_.ports.add(kSilent, Senders, party);
  }
  if (!soup_.timers.empty()) soup_.frames.prefetch(soup_.timers.first().party.frame);
  soup_.ports.refresh();
}

End Machine::ending() const {
  bool at_rest = true;
  soup_.for_each_settled([&](Part part) { at_rest &= soup_.at_rest(part); });
  return at_rest ? End::Done : End::Deadlock;
}

std::size_t Machine::bytes_in_use() const {
  return heap().bytes_in_use() + soup_.bytes_in_use(heap().names_in_use());
}

std::size_t Machine::bytes_held() const {
  return evaluator_.bytes_held() + soup_.bytes_held() + nursery_.bytes_held();
}

void Machine::collect_garbage() {
  Collector collector(soup_, heap());
  evaluator_.mark(false, collector.found);
  collector.collect_processes();
  port_ = kSilent;
  kept_bytes_ = bytes_in_use();
}

// A collection costs as much as all that is held, so it waits until a like amount has been made.
void Machine::tidy() {
  constexpr std::size_t kSlack = std::size_t{256} << 10U;
  if (bytes_in_use() > std::max(2 * kept_bytes_, soup_.bytes_held() / 4) + kSlack) collect_garbage();
  if (bytes_held() <= limits_.memory) return;
  try {
    limits_.check(bytes_held());
  } catch (const ValueError& error) {
    throw RunError(error, {}, "");
  }
}

void Machine::poll_within_step() {
  constexpr std::size_t kSlack = std::size_t{32} << 20U;
  if (heap().bytes_in_use() > 2 * kept_bytes_ + kSlack) {
    Collector collector(soup_, heap());
    evaluator_.mark(true, collector.found);
    heap().mark(Value::name(port_), collector.found);
    if (drawn_) heap().mark(*drawn_, collector.found);
    if (held_ != kNoFrame) collector.mark_variables(held_);
    nursery_.for_each_frame([&](Frame frame) { collector.mark_variables(frame); });
    collector.collect_values();
    kept_bytes_ = bytes_in_use();
  }
  limits_.check(bytes_held());
}

}  // namespace nupi
