// What `run_later` comes to while its steps are known reactions among a few rated ports.
#include "machine/machine.hpp"
#include "machine/small_network.hpp"

namespace nupi {

template <std::size_t kSlots>
void Machine::run_small_network(std::uint64_t last, Time horizon, Burst* burst) {
  SmallNetwork<kSlots> network(kinetics_, soup_.ports);
  std::array<std::int32_t, kSlots> fired{};
  Random random = random_;
  Time time = time_;
  const std::uint64_t most = last - steps_;
  std::uint64_t taken = 0;
  Time next = next_rated_ ? *next_rated_ : time.after_a_wait(network.total_rate(), random);
  for (next_rated_.reset();; next = time.after_a_wait(network.total_rate(), random)) {
    const SumTree::Slot slot = network.pick(Random(random).unit());
    if (!next.precedes(horizon) || !network.knows(slot)) [[unlikely]] {
      next_rated_ = next;
      break;
    }
    network.react(slot);
    ++fired[slot];
    if (burst != nullptr) {
      burst->times[taken] = next;
      burst->slots[taken] = slot;
    }
    time = next;
    random = random.stream(steps_ + ++taken);
    if (taken == most || network.total_rate() == 0) [[unlikely]]
      break;
  }
  random_ = random;
  time_ = time;
  steps_ += taken;
  if (burst != nullptr) burst->size = taken;
  kinetics_.repeat(soup_, fired);
}

void Machine::run_reactions(std::uint64_t last, Time until, Burst* burst) {
  if (steps_ >= last || soup_.head_watcher != nullptr) return;
  // Taking the network out of the soup pays only if a few reactions are to be expected.
  constexpr double kWorthwhile = 3;
  const Time horizon = soup_.timers.empty() ? until : std::min(until, soup_.timers.first().deadline);
  if ((horizon - time_).roughly() * soup_.ports.total_rate() < kWorthwhile) return;
  switch (soup_.ports.rated_slots()) {
    case 2: run_small_network<2>(last, horizon, burst); break;
    case 4: run_small_network<4>(last, horizon, burst); break;
    case SumTree::kFew: run_small_network<SumTree::kFew>(last, horizon, burst); break;
    default: break;
  }
}

void Machine::run_burst(const Bounds& bounds, Burst& burst) {
  burst.size = 0;
  // A reaction is known only once it has been taken, so the clock is already continuous.
  if (kinetics_.changes().empty() || observer != nullptr || soup_.ports.instant_steps() > 0) return;
  try {
    run_reactions(std::min(bounds.steps, steps_ + Burst::kLongest), bounds.until, &burst);
  } catch (const ValueError& error) {
    throw RunError(error, {}, "");
  }
}

}  // namespace nupi
