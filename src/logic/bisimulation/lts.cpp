#include "logic/bisimulation/lts.hpp"

#include <numeric>

namespace nupi::bisimulation {
namespace {

std::uint32_t place_in(const Names& names, std::uint32_t name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? kNone : static_cast<std::uint32_t>(found - names.begin());
}

// Writes the caller's names as the agent's own. Those that it lacks are new to it, and are returned.
Names to_own_names(const Agent& agent, Words& words, std::uint32_t first_new) {
  Names lacked;
  renumber_holes(words, [&](std::uint32_t name) {
    if (name >= kNewName) name += first_new - kNewName;
    if (const std::uint32_t own = place_in(agent.names, name); own != kNone) return own;
    if (place_in(lacked, name) == kNone) lacked.push_back(name);
    return kNewName + place_in(lacked, name);
  });
  return lacked;
}

}  // namespace

Agent Lts::start(DefinitionId root) {
  const Transition start = states.start(root);
  const std::vector<std::uint32_t>& names = states.renamings[start.renaming];
  return {start.target, {names.begin(), names.end()}};
}

Lts::Row Lts::expand(StateId state) {
  poll(callers_items_, callers_bytes_);
  found_.clear();
  std::vector<Equation> equations;
  states.expand(state, found_, equations);
  std::ranges::sort(found_);
  found_.erase(std::ranges::unique(found_).begin(), found_.end());
  if (transitions_.size() + found_.size() >= kNone) throw CutShort{Cutoff::Memory};

  Row row{{static_cast<std::uint32_t>(transitions_.size()), static_cast<std::uint32_t>(found_.size())},
          {static_cast<std::uint32_t>(equations_.size()), 0}};
  std::ranges::copy(found_, transitions_.extend(found_.size()));
  for (Equation& equation : equations) {
    equation.value.insert(equation.value.begin(), equation.name);
    const std::uint32_t id = equation_words_.intern(equation.value);
    if (std::find(equations_.begin() + row.equations.first, equations_.end(), id) != equations_.end())
      continue;
    equations_.push_back(id);
    ++row.equations.size;
  }
  rows_.resize(states.size());
  ++expanded_;
  return rows_[state] = row;
}

Slice Lts::transitions(StateId state, LabelId label) {
  const Slice all = transitions(state);
  const auto found = std::ranges::equal_range(std::span(transitions_.data() + all.first, all.size), label, {},
                                              &Transition::label);
  return {static_cast<std::uint32_t>(std::to_address(found.begin()) - transitions_.data()),
          static_cast<std::uint32_t>(found.size())};
}

Equation Lts::equation(const Agent& agent, std::uint32_t index) const {
  const Words& words = equation_words_[equations_[index]];
  Equation equation{agent.names[words[0]], {words.begin() + 1, words.end()}};
  renumber_holes(equation.value, [&](std::uint32_t own) { return agent.names[own]; });
  return equation;
}

LabelId Lts::label_of(const Agent& agent, Transition transition) {
  return states.labels.renamed(transition.label, [&](std::uint32_t own) { return agent.names[own]; });
}

LabelId Lts::own_label(const Agent& agent, LabelId label) {
  return states.labels.renamed(label, [&](std::uint32_t name) { return place_in(agent.names, name); });
}

Agent Lts::follow(const Agent& agent, Transition transition, const Names& new_names) const {
  Agent target{transition.target};
  const std::vector<std::uint32_t>& renaming = states.renamings[transition.renaming];
  target.names.resize(renaming.size(), boost::container::default_init);
  std::ranges::transform(renaming, target.names.data(), [&](std::uint32_t name) {
    return name < kNewName ? agent.names[name] : new_names[name - kNewName];
  });
  return target;
}

Agent Lts::after(const Agent& agent, Transition transition, const Action& action) {
  if (action.instance == kNone) {
    if (transition.renaming == 0) return {transition.target};
    Names new_names(states.labels.facts(transition.label).new_names);
    std::iota(new_names.begin(), new_names.end(), action.first_new);
    return follow(agent, transition, new_names);
  }
  const FlatValue values = states.labels.message(action.instance);
  Words message(values.begin(), values.end());
  const Names new_names = to_own_names(agent, message, action.first_new);
  const std::pair key(std::uint64_t{agent.state} << 32U | transition.input, messages_.intern(message));
  auto known = received_.find(key);
  if (known == received_.end())
    known = received_.emplace(key, states.receive(agent.state, transition.input, message)).first;
  return follow(agent, known->second, new_names);
}

Agent Lts::substituted(const Agent& agent, const Equation& equation, std::span<const Knowledge> knowledge) {
  Equation own{place_in(agent.names, equation.name), equation.value};
  if (own.name == kNone) return agent;
  const Names new_names = to_own_names(agent, own.value, 0);
  std::vector<Knowledge> kinds;
  for (const std::uint32_t name : new_names) kinds.push_back(knowledge[name]);
  return follow(agent, states.substitute(agent.state, own, kinds), new_names);
}

bool Lts::expand_all(std::uint64_t most) {
  for (StateId state = 0; state < states.size(); ++state) {
    if (states.size() > most || !equations_.empty() || states.candidates.version() > 0) return false;
    row(state);
  }
  return equations_.empty() && states.candidates.version() == 0;
}

void Lts::poll(std::uint64_t items, std::size_t bytes) {
  constexpr std::uint32_t kCheckEvery = 256;
  callers_items_ = items;
  callers_bytes_ = bytes;
  if (std::max<std::uint64_t>(items, states.size()) > options_.max_states) throw CutShort{Cutoff::States};
  if (++polls_ % kCheckEvery == 0) check_limits();
}

void Lts::check_limits() {
  const Limits& limits = states.universe().limits;
  const std::size_t bytes = callers_bytes_ + states.bytes() + rows_.bytes() + transitions_.bytes() +
                            equations_.bytes() + messages_.bytes() +
                            received_.bucket_count() * sizeof(decltype(received_)::value_type);
  if (limits.interrupted()) throw CutShort{Cutoff::Interrupt};
  if (states.size() > options_.max_states || states.effort > most_effort) throw CutShort{Cutoff::States};
  if (bytes > limits.memory) throw CutShort{Cutoff::Memory};
  if (options_.deadline && std::chrono::steady_clock::now() > *options_.deadline)
    throw CutShort{Cutoff::Time};
  if (options_.progress) options_.progress(expanded_, states.size() - expanded_, bytes);
}

bool Derivatives::is_new(const Agent& agent, bool acted) {
  lts_.states.effort += 1 + agent.names.size() / 4;
  const std::size_t slot = 2 * std::size_t{agent.state} + (acted ? 1 : 0);
  if (slot >= latest_.size()) latest_.resize(slot + 1);
  std::uint32_t first = latest_[slot];
  if (first >= stops_.size() || stops_[first].agent.state != agent.state || stops_[first].acted != acted)
    first = kNone;
  for (std::uint32_t at = first; at != kNone; at = stops_[at].next_alike) {
    ++lts_.states.effort;
    if (stops_[at].agent.names == agent.names) return false;
  }
  latest_[slot] = static_cast<std::uint32_t>(stops_.size());
  stops_.push_back({agent, acted, first});
  return true;
}

Derivatives::End Derivatives::for_each(const Agent& from, const Action& action, bool late,
                                       const Visit& visit) {
  const auto arrive = [&](const Agent& agent, bool acted) {
    return !is_new(agent, acted) || !acted || visit(agent, kNone);
  };
  // Silent steps teach an agent no names.
  if (weak_ && lts_.own_label(from, action.label) == kNone) return End::Complete;
  stops_.clear();
  if (!arrive(from, weak_ && action.label == kSilentLabel)) return End::Stopped;
  for (std::size_t next = 0; next < (weak_ ? stops_.size() : 1); ++next) {
    if (next == reach) return End::TooFar;
    const Stop stop = stops_[next];
    const Agent& agent = stop.agent;
    const Slice taken =
        stop.acted ? Slice{} : lts_.transitions(agent.state, lts_.own_label(agent, action.label));
    for (std::uint32_t i = taken.first; i < taken.first + taken.size; ++i) {
      if (!(late ? visit(agent, i) : arrive(lts_.after(agent, lts_[i], action), true))) return End::Stopped;
    }
    const Slice silent = weak_ ? lts_.transitions(agent.state, kSilentLabel) : Slice{};
    stops_made += silent.size;
    for (std::uint32_t i = silent.first; i < silent.first + silent.size; ++i) {
      if (!arrive(lts_.after(agent, lts_[i], {}), stop.acted)) return End::Stopped;
    }
  }
  return End::Complete;
}

Derivatives::End Derivatives::for_each_after(const Agent& from, std::uint32_t input, const Action& action,
                                             const Visit& visit) {
  const Agent agent = lts_.after(from, lts_[input], action);
  if (weak_) return for_each(agent, {}, false, visit);
  return visit(agent, kNone) ? End::Complete : End::Stopped;
}

}  // namespace nupi::bisimulation
