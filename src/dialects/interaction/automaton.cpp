#include "dialects/interaction/automaton.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/dot.hpp"

namespace nupi::uml {
namespace {

using Propositions = std::set<std::string>;
using Subset = std::set<std::uint32_t>;

std::string full_name(const Lifeline& lifeline, const Proposition& proposition) {
  return fmt::format("{}.{}", lifeline.name, proposition.name);
}

Propositions initial_propositions(const Interaction& interaction) {
  Propositions held;
  for (const Lifeline& lifeline : interaction.lifelines) {
    for (const Proposition& proposition : lifeline.propositions) {
      if (proposition.initially) held.insert(full_name(lifeline, proposition));
    }
  }
  return held;
}

Propositions after(const Interaction& interaction, const Statement& event, Propositions held) {
  for (const auto& [index, value] : event.changes) {
    const Lifeline& lifeline = interaction.lifelines[event.from];
    const std::string name = full_name(lifeline, lifeline.propositions[index]);
    held.erase(name);
    if (value) held.insert(name);
  }
  return held;
}

// The subset construction.
class Observer {
 public:
  Observer(const Interaction& interaction, const StateGraph& graph)
      : interaction_(interaction), graph_(graph) {
    const Vocabulary words(interaction);
    for (const std::string& label : graph.labels) steps_.push_back(words.step_of(label));
  }

  Automaton run() {
    number_of({0}, initial_propositions(interaction_));
    Automaton automaton;
    while (automaton.states.size() < found_.size())
      automaton.states.push_back(expand(*found_[automaton.states.size()]));
    return automaton;
  }

 private:
  using Key = std::pair<Subset, Propositions>;

  [[nodiscard]] bool is_seen(const StateGraph::Edge& edge) const {
    return steps_[edge.label].role < Step::Role::Choice;
  }

  std::uint32_t number_of(Subset subset, Propositions held) {
    for (std::vector open(subset.begin(), subset.end()); !open.empty();) {
      const std::uint32_t state = open.back();
      open.pop_back();
      if (state >= graph_.edges.size()) continue;
      for (const StateGraph::Edge& edge : graph_.edges[state]) {
        if (!is_seen(edge) && subset.insert(edge.target).second) open.push_back(edge.target);
      }
    }
    const auto [entry, is_new] = numbers_.try_emplace({std::move(subset), std::move(held)}, found_.size());
    if (is_new) found_.push_back(&entry->first);
    return entry->second;
  }

  Automaton::State expand(const Key& key) {
    const auto& [subset, held] = key;
    Automaton::State result{held};
    std::map<std::uint32_t, Subset> targets;
    for (const std::uint32_t state : subset) {
      result.cut_short = state >= graph_.edges.size();
      if (result.cut_short) break;
      result.accepting = result.accepting || graph_.edges[state].empty();  // An interaction cannot deadlock.
      for (const StateGraph::Edge& edge : graph_.edges[state]) {
        if (is_seen(edge)) targets[edge.label].insert(edge.target);
      }
    }
    for (auto& [label, states] : targets) {
      const Step& step = steps_[label];
      result.transitions.push_back(
          {step, number_of(std::move(states), after(interaction_, *step.statement, held))});
    }
    return result;
  }

  const Interaction& interaction_;
  const StateGraph& graph_;
  std::vector<Step> steps_;  // By label.
  std::map<Key, std::uint32_t> numbers_;
  std::vector<const Key*> found_;
};

// Moore's refinement: joins the states that have the same future.
Automaton minimised(Automaton automaton) {
  using Future = std::vector<std::tuple<Step::Role, const Statement*, std::uint32_t>>;
  std::vector<std::uint32_t> classes(automaton.states.size());
  for (std::size_t count = 0, before = 1; count != before;) {
    std::map<std::tuple<Propositions, bool, bool, Future>, std::uint32_t> numbers;
    std::vector<std::uint32_t> finer;
    for (const auto& [held, accepting, cut_short, transitions] : automaton.states) {
      Future future;
      for (const auto& [step, target] : transitions)
        future.emplace_back(step.role, step.statement, classes[target]);
      finer.push_back(
          numbers.try_emplace({held, accepting, cut_short, future}, numbers.size()).first->second);
    }
    classes = std::move(finer);
    before = std::exchange(count, numbers.size());
  }
  Automaton result;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    if (classes[i] < result.states.size()) continue;
    for (Automaton::Transition& transition : automaton.states[i].transitions)
      transition.target = classes[transition.target];
    result.states.push_back(std::move(automaton.states[i]));
  }
  return result;
}

std::string event_text(const Interaction& interaction, const Step& step) {
  const Statement& event = *step.statement;
  const auto title = [&](LifelineId id) { return id == kOutside ? "" : interaction.lifelines[id].title; };
  if (event.kind == Kind::Note) return fmt::format("{}: {}", title(event.from), event.text);
  if (event.kind == Kind::Destroy) return title(event.from) + " is destroyed";
  const std::string_view text = event.text.empty() ? std::string_view("a message") : event.text;
  if (step.role == Step::Role::Send || event.to == kOutside)
    return fmt::format("{} sends {}", title(event.from), text);
  if (step.role == Step::Role::Receive || event.from == kOutside)
    return fmt::format("{} receives {}", title(event.to), text);
  return fmt::format("{} → {}: {}", title(event.from), title(event.to), text);
}

}  // namespace

Automaton automaton_of(const Interaction& interaction, const StateGraph& graph) {
  constexpr std::size_t kMostJoined = 2000;  // No larger picture can be read, and refining is quadratic.
  Automaton automaton = Observer(interaction, graph).run();
  return automaton.states.size() <= kMostJoined ? minimised(std::move(automaton)) : automaton;
}

void write_dot(const Interaction& interaction, const Automaton& automaton, std::ostream& out) {
  out << "digraph interaction {\n  node [shape=box, style=rounded, fontname=Helvetica, fontsize=10, "
         "height=0.3];\n"
         "  edge [fontname=Helvetica, fontsize=10];\n";
  for (std::size_t i = 0; i < automaton.states.size(); ++i) {
    const auto& [held, accepting, cut_short, transitions] = automaton.states[i];
    const std::string label = fmt::format("s{}{}{}", i, held.empty() ? "" : "\n", fmt::join(held, "\n"));
    out << fmt::format("  {} [label={}{}{}{}];\n", i, dot_quoted(label), i == 0 ? ", penwidth=2" : "",
                       accepting ? ", peripheries=2" : "", cut_short ? ", style=\"rounded,dashed\"" : "");
    for (const auto& [step, target] : transitions)
      out << fmt::format("  {} -> {} [label={}];\n", i, target,
                         dot_quoted(fmt::format(" {} ", event_text(interaction, step))));
  }
  out << "}\n";
}

}  // namespace nupi::uml
