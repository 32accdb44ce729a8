#include "logic/naive.hpp"

#include <algorithm>
#include <array>

namespace nupi::test {
namespace {

DefinitionId definition_named(const Model& model, const std::string& name) {
  return static_cast<DefinitionId>(
      std::ranges::find(model.definitions, model.terms.symbols.find(name), &Definition::name) -
      model.definitions.begin());
}

bool offers(const reference::Reducer& reducer, const reference::State& state, ProcessKind kind,
            const std::string& channel) {
  return std::ranges::any_of(reducer.prefixes(state), [&](const reference::Part& part) {
    const Process& prefix = reducer.source().at(part.place);
    return prefix.kind == kind && prefix.arguments.size + prefix.binders.size == 0 &&
           part.channel.kind == reference::Value::Kind::Public && part.channel.text == channel;
  });
}

// `step` led to the node, or is null.
bool is_true(const Atom& atom, const reference::Reducer& reducer, const reference::Graph::Node& node,
             const reference::Step* step) {
  const DefinitionId definition = definition_named(reducer.source().model, atom.name);
  switch (atom.kind) {
    case Atom::Kind::Deadlock: return node.is_deadlock;
    case Atom::Kind::Done: return node.edges.empty() && !node.is_deadlock;
    case Atom::Kind::At:
      return std::ranges::any_of(node.state.soup,
                                 [&](const auto& part) { return reducer.source().is_at(part, definition); });
    case Atom::Kind::Entered:
      return step != nullptr && std::ranges::count(step->calls, definition, &reference::Call::definition) > 0;
    case Atom::Kind::Did: return step != nullptr && step->label == atom.name + "<>";
    case Atom::Kind::CanSend: return offers(reducer, node.state, ProcessKind::Output, atom.name);
    default: return offers(reducer, node.state, ProcessKind::Input, atom.name);
  }
}

Nodes operator~(Nodes set) {
  set.flip();
  return set;
}

Nodes operator&(Nodes a, const Nodes& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = a[i] && b[i];
  return a;
}

Nodes operator|(const Nodes& a, const Nodes& b) { return ~(~a & ~b); }

Nodes fixpoint(Nodes set, const std::function<Nodes(const Nodes&)>& improve) {
  for (Nodes better = improve(set); better != set; better = improve(set)) set = better;
  return set;
}

}  // namespace

std::string Atom::text() const {
  const std::array<std::string, 7> texts{"deadlock",           "done",
                                         "at " + name,         "entered " + name,
                                         "did " + name + "<>", "can " + name + "<>",
                                         "can " + name + "()"};
  return texts.at(static_cast<std::size_t>(kind));
}

Kripke::Kripke(const Model& model, const std::vector<Atom>& atoms, bool untimed, std::size_t most_states) {
  reference::Options options{.untimed = untimed};
  for (const Atom& atom : atoms) {
    if (atom.kind == Atom::Kind::At) options.counted.insert(definition_named(model, atom.name));
  }
  const reference::Graph graph = reference::explore(model, most_states, options);
  const reference::Reducer reducer(model, options);
  states = graph.nodes.size();
  deadlocks = graph.deadlocks();

  std::map<std::pair<std::size_t, std::vector<bool>>, std::size_t> numbers;
  std::vector<std::size_t> state_of;
  const auto number_of = [&](std::size_t state, const reference::Step* step) {
    std::vector<bool> truths;
    truths.reserve(atoms.size());
    for (const Atom& atom : atoms) truths.push_back(is_true(atom, reducer, graph.nodes[state], step));
    const auto [entry, is_new] = numbers.try_emplace({state, truths}, nodes.size());
    if (is_new) {
      nodes.push_back({truths, {}, graph.nodes[state].edges.empty()});
      state_of.push_back(state);
    }
    return entry->second;
  };
  number_of(0, nullptr);
  for (std::size_t from = 0; from < nodes.size(); ++from) {
    std::vector<Edge> edges;
    for (const auto& [step, target] : graph.nodes[state_of[from]].edges)
      edges.push_back({step.label, number_of(target, &step)});
    if (edges.empty()) edges.push_back({"", number_of(state_of[from], nullptr)});
    nodes[from].edges = std::move(edges);
  }
}

std::string Ctl::text(const std::vector<Atom>& atoms) const {
  if (kind == Kind::Atom) return atoms[atom].text();
  constexpr std::array kSigns{"", "not", "and", "or", "->", "EX", "AX", "EF", "AF", "EG", "AG", "E", "A"};
  const std::string sign = kSigns.at(static_cast<std::size_t>(kind));
  const std::string first = "(" + operands.front().text(atoms) + ")";
  if (operands.size() == 1) return sign + " " + first;
  const std::string second = "(" + operands.back().text(atoms) + ")";
  return kind >= Kind::EU ? sign + "[" + first + " U " + second + "]" : first + " " + sign + " " + second;
}

Ctl random_ctl(std::mt19937& random, std::size_t atoms, int depth, bool temporal) {
  if (depth == 0) return {.atom = random() % atoms};
  Ctl formula{static_cast<Ctl::Kind>(random() % (temporal ? 13 : 5))};
  if (formula.kind == Ctl::Kind::Atom) return random_ctl(random, atoms, 0, temporal);
  const bool binary =
      formula.kind >= Ctl::Kind::EU || (formula.kind >= Ctl::Kind::And && formula.kind < Ctl::Kind::EX);
  for (int left = binary ? 2 : 1; left > 0; --left)
    formula.operands.push_back(random_ctl(random, atoms, depth - 1, temporal));
  return formula;
}

Nodes NaiveChecker::next(const Nodes& goal) const {
  Nodes set;
  for (const Kripke::Node& node : kripke_.nodes)
    set.push_back(
        std::ranges::any_of(node.edges, [&](const Kripke::Edge& edge) { return goal[edge.target]; }));
  return set;
}

Nodes NaiveChecker::until(const Nodes& through, const Nodes& goal) const {
  return fixpoint(goal, [&](const Nodes& set) { return goal | (through & next(set)); });
}

// Where a path stays within the set, and meets each goal again and again.
Nodes NaiveChecker::recurs(const Nodes& within, const std::vector<Nodes>& goals) const {
  return fixpoint(within, [&](const Nodes& set) {
    Nodes better = within & next(set);
    for (const Nodes& goal : goals) better = better & next(until(within, set & goal));
    return better;
  });
}

// For each constraint, a fair path either keeps meeting the goal or avoids the condition from some point on.
// All the combinations are tried.
Nodes NaiveChecker::always(const Nodes& within) const {
  Nodes ends;
  for (const Kripke::Node& node : kripke_.nodes) ends.push_back(node.ends);
  Nodes tails = recurs(within & ends, {});
  for (std::size_t met = 0; met < std::size_t{1} << fairness.size(); ++met) {
    Nodes allowed = within;
    std::vector<Nodes> goals;
    for (std::size_t i = 0; i < fairness.size(); ++i) {
      if ((met >> i & 1U) != 0) {
        goals.push_back(fairness[i].goal);
      } else {
        allowed = allowed & ~fairness[i].condition;
      }
    }
    tails = tails | recurs(allowed, goals);
  }
  return until(within, tails);
}

Nodes NaiveChecker::holds(const Ctl& formula) const {
  if (formula.kind == Ctl::Kind::Atom) {
    Nodes set;
    for (const Kripke::Node& node : kripke_.nodes) set.push_back(node.atoms[formula.atom]);
    return set;
  }
  const Nodes f = holds(formula.operands.front());
  const Nodes g = formula.operands.size() == 2 ? holds(formula.operands.back()) : f;
  switch (formula.kind) {
    case Ctl::Kind::Not: return ~f;
    case Ctl::Kind::And: return f & g;
    case Ctl::Kind::Or: return f | g;
    case Ctl::Kind::Implies: return ~f | g;
    case Ctl::Kind::EX: return next(f);
    case Ctl::Kind::AX: return ~next(~f);
    case Ctl::Kind::EF: return until(all(), f);
    case Ctl::Kind::AF: return ~always(~f);
    case Ctl::Kind::EG: return always(f);
    case Ctl::Kind::AG: return ~until(all(), ~f);
    case Ctl::Kind::EU: return until(f, g);
    default: return ~(until(~g, ~f & ~g & always(all())) | always(~g));
  }
}

}  // namespace nupi::test
