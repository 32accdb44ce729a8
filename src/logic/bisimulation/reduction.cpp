// Minimisation by refining signatures (Blom and Orzan), after cycles of silent steps have been contracted.
//
// A transition's renaming counts as part of its label, so states of one class have the same names in the same
// order, and each can stand for the others in any pair.
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <numeric>

#include "logic/bisimulation/lts.hpp"

namespace nupi::bisimulation {
namespace {

using Edge = std::pair<StateId, StateId>;

// Numbers each state's component. An edge never leads to a higher number.
std::vector<std::uint32_t> find_cycles(const std::vector<Edge>& edges, StateId states) {
  using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                   boost::no_property, StateId, std::uint64_t>;
  const Graph graph(boost::edges_are_sorted, edges.begin(), edges.end(), states, edges.size());
  std::vector<std::uint32_t> component(states);
  boost::strong_components(
      graph, boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, graph)));
  return component;
}

class Refiner {
 public:
  Refiner(Lts& lts, bool weak) : lts_(lts) {
    const StateId states = lts.states.size();
    std::vector<Edge> silent;
    std::vector<Step> steps;
    boost::unordered_flat_map<std::pair<LabelId, std::uint32_t>, std::uint32_t> numbers;
    for (StateId state = 0; state < states; ++state) {
      const Slice row = lts.transitions(state);
      for (std::uint32_t i = row.first; i < row.first + row.size; ++i) {
        const Transition transition = lts[i];
        const auto [entry, added] =
            numbers.try_emplace({transition.label, transition.renaming}, actions_.size());
        if (added) actions_.push_back(transition);
        const bool unseen = weak && transition.label == kSilentLabel && keeps_names(state, transition);
        if (unseen) silent.emplace_back(state, transition.target);
        steps.push_back({state, entry->second, transition.target, unseen});
      }
    }
    node_of_ = find_cycles(silent, states);
    blocks_.resize(*std::ranges::max_element(node_of_) + 1);
    Table<Knowledge> kinds;
    for (StateId state = 0; state < states; ++state)
      blocks_[node_of_[state]] = kinds.intern(lts.states.knowledge(state));
    for (const Step& step : steps) {
      const Step between{node_of_[step.from], step.action, node_of_[step.to], step.unseen};
      if (!between.unseen || between.from != between.to) steps_.push_back(between);
    }
    std::ranges::sort(steps_, {}, &Step::from);
  }

  // Returns the number of classes, which are numbered from 1, or 0 if the rounds did not suffice.
  std::uint32_t run(std::uint64_t most_rounds) {
    for (std::uint32_t count = 0; most_rounds > 0; --most_rounds) {
      const std::uint32_t before = std::exchange(count, refine());
      if (count == before) return count;
    }
    return 0;
  }

  [[nodiscard]] std::uint32_t class_of(StateId state) const { return blocks_[node_of_[state]]; }

  // The transitions that leave each class, in order, with classes as their targets.
  [[nodiscard]] std::vector<std::pair<std::uint32_t, Transition>> quotient() const {
    std::vector<std::pair<std::uint32_t, Transition>> found;
    for (const Step& step : steps_) {
      if (is_inert(step)) continue;
      found.emplace_back(blocks_[step.from], Transition{actions_[step.action].label, blocks_[step.to],
                                                        actions_[step.action].renaming});
    }
    std::ranges::sort(found);
    found.erase(std::ranges::unique(found).begin(), found.end());
    return found;
  }

 private:
  struct Step {
    std::uint32_t from;
    std::uint32_t action;
    std::uint32_t to;
    bool unseen;
  };

  [[nodiscard]] bool keeps_names(StateId state, Transition transition) const {
    const std::vector<std::uint32_t>& names = lts_.states.renamings[transition.renaming];
    return names.size() == lts_.states.knowledge(state).size() && std::ranges::is_sorted(names);
  }
  [[nodiscard]] bool is_inert(const Step& step) const {
    return step.unseen && blocks_[step.from] == blocks_[step.to];
  }

  // A signature is the old block, and then what can be done after inert steps.
  std::uint32_t refine() {
    Table<Word> signatures;
    std::vector<std::uint32_t> refined(blocks_.size());
    std::uint32_t count = 0;
    Words signature;
    auto step = steps_.begin();
    for (std::uint32_t node = 0; node < blocks_.size(); ++node) {
      lts_.poll(0, signatures.bytes() + steps_.size() * sizeof(Step));
      signature.assign(1, blocks_[node]);
      for (; step != steps_.end() && step->from == node; ++step) {
        if (is_inert(*step)) {
          const Words& inherited = signatures[refined[step->to]];
          signature.insert(signature.end(), inherited.begin() + 1, inherited.end());
        } else {
          signature.push_back(Word{step->action} << 32U | blocks_[step->to]);
        }
      }
      std::sort(signature.begin() + 1, signature.end());
      signature.erase(std::unique(signature.begin() + 1, signature.end()), signature.end());
      refined[node] = signatures.intern(signature);
      count = std::max(count, refined[node]);
    }
    blocks_ = std::move(refined);
    return count;
  }

  Lts& lts_;
  std::vector<Transition> actions_;
  std::vector<std::uint32_t> node_of_;  // By state.
  std::vector<Step> steps_;             // Between nodes.
  std::vector<std::uint32_t> blocks_;   // By node.
};

}  // namespace

std::vector<std::uint32_t> Lts::reduce(bool weak, std::uint64_t work) {
  // A chain takes as many rounds as it is long.
  constexpr std::uint64_t kVisitsForWork = 16;
  Refiner refiner(*this, weak);
  const std::uint32_t count = refiner.run(kVisitsForWork * work / states.size());
  if (count == 0) return {};
  std::vector<std::uint32_t> classes(states.size());
  std::vector<StateId> chosen(count + 1);
  for (StateId state = 0; state < states.size(); ++state)
    chosen[classes[state] = refiner.class_of(state)] = state;

  std::vector<Slice> rows(chosen.size());
  transitions_.clear();
  for (auto [from, transition] : refiner.quotient()) {
    if (rows[from].size++ == 0) rows[from].first = static_cast<std::uint32_t>(transitions_.size());
    transition.target = chosen[transition.target];
    transitions_.push_back(transition);
  }
  for (StateId state = 0; state < states.size(); ++state) rows_[state].transitions = rows[classes[state]];
  return classes;
}

}  // namespace nupi::bisimulation
