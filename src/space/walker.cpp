#include "space/walker.hpp"

#include "machine/draws.hpp"

namespace nupi {

Walker::Walker(Search& search)
    : search_(search),
      expander_(search.universe(), Labelling::ByParties),
      watcher_(search.universe()),
      machine_(search.universe().new_machine()),
      trial_(machine_),
      recorder_(machine_, [this](Record record) { records.push_back(std::move(record)); }) {
  machine_.start(machine_.program().model->main);
}

StateId Walker::locate(const Machine& machine, std::span<const WatchId> events) {
  return search_.table().find(expander_.state_of(machine, events));
}

bool Walker::try_moves(const Attempt& attempt) {
  constexpr std::size_t kPage = 64;
  const Moves moves(machine_, {.merge_crowds = true});
  for (std::uint64_t first = 0; first < moves.size(); first += kPage) {
    for (const Move& move : moves.page(first, kPage)) {
      std::optional<std::vector<Value>> values;
      if (const auto distribution = distribution_of(machine_, move.step.actor)) {
        try {
          values = outcomes(machine_.heap(), *distribution, machine_.preview(move.step.actor));
        } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): taking the move reports it.
        }
      }
      const auto attempt_with = [&](Value value) { return attempt(move, value); };
      if (values ? std::ranges::any_of(*values, attempt_with) : attempt(move, std::nullopt)) return true;
    }
  }
  return false;
}

StateId Walker::try_move(const Move& move, std::optional<Value> drawn) {
  trial_ = machine_;
  watcher_.listen(trial_);
  take(trial_, move, drawn);
  return locate(trial_, watcher_.events());
}

void Walker::step(const std::function<bool(StateId)>& wanted) {
  if (!machine_.can_step()) {
    state_ = locate(machine_, {});
    return;
  }
  // To try a move takes time for the whole state. The search's own steps, by the same parties, mostly tell
  // where it would lead.
  std::vector<Successor> successors;
  if (state_ < search_.expanded()) expander_.expand(search_.table()[state_], successors);
  std::vector<StateId> targets;
  search_.table().find_all(successors, targets);
  struct Forecast {
    StateId target;  // kNone if there are several.
    bool may_be_wanted = false;
  };
  boost::unordered_flat_map<LabelId, Forecast> forecasts;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    Forecast& forecast = forecasts.try_emplace(successors[i].label, Forecast{targets[i]}).first->second;
    if (forecast.target != targets[i]) forecast.target = kNone;
    forecast.may_be_wanted |= wanted(targets[i]);
  }

  const bool found = try_moves([&](const Move& move, std::optional<Value> drawn) {
    const auto forecast = forecasts.find(step_key(machine_, move.step));
    const auto [target, may_be_wanted] =
        forecast == forecasts.end() ? Forecast{kNone, true} : forecast->second;
    if (!may_be_wanted) return false;
    const StateId next = target != kNone ? target : try_move(move, drawn);
    if (!wanted(next)) return false;
    take(machine_, move, drawn);
    state_ = next;
    return true;
  });
  if (!found) throw std::logic_error("internal error: a path of the state graph is not a run of the model");
}

// The repeat of an ended run is an edge but no step, so a path that closes with one is a step shorter.
void Walker::prefer_ends(StateId first, StateId last, std::vector<std::uint8_t>& on_path) {
  std::vector<StateId> ends;
  std::vector<Successor> successors;
  for (StateId state = first; state < last; ++state) {
    if (on_path[state] == 0) continue;
    successors.clear();
    expander_.expand(search_.table()[state], successors);
    if (successors.empty()) ends.push_back(state);
  }
  if (ends.empty()) return;
  std::fill(on_path.begin() + first, on_path.begin() + last, 0);
  for (const StateId state : ends) on_path[state] = 1;
}

void Walker::go_to_first(StateId first, const std::function<bool(StateId)>& wanted) {
  const std::vector<StateId>& levels = search_.levels();
  const auto depth = static_cast<std::size_t>(std::ranges::upper_bound(levels, first) - levels.begin()) - 1;
  std::vector<std::uint8_t> on_path(levels[depth + 1]);
  const auto on_path_at = [&](std::size_t level) {
    return [&, level](StateId state) {
      return state >= levels[level] && state < levels[level + 1] && on_path[state] != 0;
    };
  };
  for (StateId state = first; state < levels[depth + 1]; ++state) on_path[state] = wanted(state) ? 1 : 0;
  for (std::size_t level = depth; level-- > 1;) {
    search_.mark_predecessors(levels[level], levels[level + 1], on_path_at(level + 1), on_path);
    if (level + 1 == depth && search_.universe().has_events)
      prefer_ends(levels[level], levels[depth], on_path);
  }
  for (std::size_t level = 1; level <= depth; ++level) step(on_path_at(level));
}

std::optional<Diagnostic> Walker::take_failing_step() {
  std::optional<Diagnostic> fault;
  try_moves([&](const Move& move, std::optional<Value> drawn) {
    Machine trial = machine_;
    trial.observer = nullptr;
    const Recorder recorder(trial, [](const Record& /*record*/) {});
    try {
      take(trial, move, drawn);
    } catch (const RunError& error) {
      fault = error.diagnostic;
      if (recorder.unfinished()) records.push_back(*recorder.unfinished());
    }
    return fault.has_value();
  });
  return fault;
}

}  // namespace nupi
