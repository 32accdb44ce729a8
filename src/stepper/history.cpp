#include "stepper/history.hpp"

namespace nupi {
namespace {

using Kind = Action::Kind;

constexpr auto kWorkBetweenCheckpoints = std::chrono::milliseconds(3);
constexpr std::size_t kMostCheckpoints = 48;
constexpr std::size_t kLeastCheckpoints = 3;
constexpr std::size_t kCheckpointBytes = std::size_t{128} << 20U;

std::vector<Value> names_with_serials(const Heap& heap, const std::vector<std::uint64_t>& serials) {
  std::vector<Value> names(serials.size());
  for (NameId name = 0; name < heap.name_extent(); ++name) {
    if (heap.kind(name) != Heap::NameKind::Private) continue;
    const auto found = std::ranges::find(serials, heap.serial(Value::name(name)));
    if (found != serials.end()) names[static_cast<std::size_t>(found - serials.begin())] = Value::name(name);
  }
  return names;
}

DefinitionId definition_named(const Model& model, const std::string& name) {
  const auto found = std::ranges::find(model.definitions, model.terms.symbols.find(name), &Definition::name);
  return static_cast<DefinitionId>(found - model.definitions.begin());
}

// Without its listeners, which belong to the original.
World copy_of(const World& world) {
  World copy = world;
  copy.machine.observer = nullptr;
  return copy;
}

}  // namespace

bool World::apply(const Action& action, Time until) {
  machine.log = [this](std::string_view line) {
    if (output.size() == kLinesKept) output.pop_front();
    output.emplace_back(line);
    ++lines;
  };
  Follower follower(machine, cast);
  const Move& move = action.move;
  switch (action.kind) {
    case Kind::Random: {
      const std::optional<Step> step = machine.pick(until);
      if (!step) return false;
      machine.take(*step);
      break;
    }
    case Kind::Chosen:
      take(machine, move,
           action.drawn.empty() ? std::nullopt
                                : std::optional(drawn_value(machine, move.step.actor, action.drawn)));
      break;
    case Kind::Wait: machine.advance(move.time); break;
    case Kind::Add:
      follower.start(definition_named(*machine.program().model, action.addition->definition),
                     names_with_serials(machine.heap(), action.addition->serials));
      break;
  }
  ++position;
  return true;
}

History::History(const Machine& machine, std::atomic<bool>* interrupt)
    : interrupt_(interrupt), world_{machine, Cast(machine.program())} {
  Follower(world_.machine, world_.cast).start(machine.program().model->main);
  checkpoints_.emplace(0, world_);
}

std::vector<History::Entry>::const_iterator History::entry_at(std::uint64_t position) const {
  return std::ranges::upper_bound(entries_, position, {}, &Entry::position) - 1;
}

const Action& History::action_at(std::uint64_t position) const { return entry_at(position)->action; }

std::optional<std::uint64_t> History::position_of_step(std::uint64_t step) const {
  if (step == 0) return 0;
  const auto after = std::ranges::lower_bound(entries_, step, {}, &Entry::steps);
  if (after == entries_.begin()) return std::nullopt;
  const Entry& entry = *(after - 1);
  if (entry.action.kind > Kind::Chosen || step - entry.steps > length_ - entry.position) return std::nullopt;
  return entry.position + (step - entry.steps);
}

std::vector<std::shared_ptr<const Addition>> History::additions_so_far() const {
  std::vector<std::shared_ptr<const Addition>> additions;
  for (const Entry& entry : entries_) {
    if (entry.position < position() && entry.action.addition) additions.push_back(entry.action.addition);
  }
  return additions;
}

bool History::extend(const Action& action, Time until) {
  const Clock::time_point start = Clock::now();
  const std::uint64_t before = position();
  const std::uint64_t steps = world_.machine.steps();
  if (!world_.apply(action, until)) return false;
  if (before < length_) {
    entries_.erase(std::ranges::lower_bound(entries_, before, {}, &Entry::position), entries_.end());
    checkpoints_.erase(checkpoints_.upper_bound(before), checkpoints_.end());
  }
  if (entries_.empty() || action.kind != Kind::Random || entries_.back().action.kind != Kind::Random)
    entries_.push_back({before, steps, action});
  length_ = position();
  account(start);
  return true;
}

const World& History::checkpoint_before(std::uint64_t position) const {
  return std::prev(checkpoints_.upper_bound(position))->second;
}

void History::restore() { replay(position(), true); }

void History::seek(std::uint64_t target) {
  replay(target, target < position() || checkpoint_before(target).position > position());
}

// What is replayed is known to end, so an interrupt only delays it.
void History::replay(std::uint64_t target, bool afresh) {
  for (;; afresh = true) {
    if (afresh) {
      world_ = checkpoint_before(target);
      work_ = {};
    }
    try {
      while (position() < target) {
        const Clock::time_point start = Clock::now();
        world_.apply(action_at(position()));
        account(start);
      }
      return;
    } catch (const RunError& error) {
      if (error.fault != Fault::Interrupt) throw;
      *interrupt_ = false;
    }
  }
}

World History::world_at(std::uint64_t target) const {
  const World& checkpoint = checkpoint_before(target);
  World world = copy_of(position() <= target && position() > checkpoint.position ? world_ : checkpoint);
  while (world.position < target) world.apply(action_at(world.position));
  return world;
}

// Checkpoints are spaced by work, not by steps, since one step can cost a million times another.
void History::account(Clock::time_point start) {
  const Clock::time_point end = Clock::now();
  work_ += end - start;
  if (work_ < std::max<Clock::duration>(kWorkBetweenCheckpoints, 2 * copying_)) return;
  checkpoints_.insert_or_assign(position(), copy_of(world_));
  const Clock::duration copying = Clock::now() - end;
  // A pause of the whole process must not look like a costly copy.
  copying_ = std::min<Clock::duration>(copying, 2 * copying_ + kWorkBetweenCheckpoints / 2);
  work_ = {};
  thin();
}

// Keeps the gaps between checkpoints in proportion to their distance from the present.
void History::thin() {
  const std::size_t bytes =
      world_.machine.soup().bytes_held() + world_.machine.heap().bytes_held() + world_.cast.bytes();
  const std::size_t most = std::clamp(kCheckpointBytes / bytes, kLeastCheckpoints, kMostCheckpoints);
  while (checkpoints_.size() > most) {
    auto cheapest = checkpoints_.end();
    double least = HUGE_VAL;
    for (auto at = std::next(checkpoints_.begin()); at != checkpoints_.end(); ++at) {
      if (at->first == position()) continue;
      const std::uint64_t next = std::next(at) == checkpoints_.end() ? length_ : std::next(at)->first;
      const double cost = static_cast<double>(next - std::prev(at)->first) /
                          std::abs(static_cast<double>(at->first) - static_cast<double>(position()));
      if (cost < least) {
        least = cost;
        cheapest = at;
      }
    }
    checkpoints_.erase(cheapest);
  }
}

}  // namespace nupi
