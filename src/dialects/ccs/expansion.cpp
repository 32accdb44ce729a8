#include "dialects/ccs/expansion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace nupi::calculus::ccs {
namespace {

constexpr std::size_t kMaxStates = 20'000;
constexpr std::size_t kMaxWork = 20'000'000;
constexpr std::size_t kMaxUnfolding = 2 * kMaxDepth;

using TermId = std::uint32_t;

// A prefix or choice that waits, a Restrict or Relabel around one part, or with no node parts in parallel.
struct Term {
  NodeId node = kNone;
  std::vector<TermId> parts;

  auto operator<=>(const Term&) const = default;
};

class Expander {
 public:
  Expander(const Program& program, NodeId relabelling)
      : program_(program), tree_(program.tree()), relabelling_(relabelling) {}

  std::vector<std::vector<Move>> run() {
    std::vector<TermId> states{start(relabelling_, 0)};
    std::map<TermId, std::uint32_t> numbers{{states[0], 0}};
    std::vector<std::vector<Move>> graph;
    while (graph.size() < states.size()) {
      for (Move& move : graph.emplace_back(distinct(moves(states[graph.size()], 0)))) {
        const auto [entry, is_new] = numbers.emplace(move.target, states.size());
        if (is_new) states.push_back(move.target);
        move.target = entry->second;
      }
      if (states.size() > kMaxStates) refuse();
    }
    return graph;
  }

 private:
  static constexpr TermId kNil = 0;

  [[noreturn]] void refuse() const {
    fail("relabelling", tree_[relabelling_].span,
         "this relabelling merges or hides labels, which .pi can say only by listing every state of the "
         "process",
         fmt::format("the states are endless or too many: the limit is {}", kMaxStates));
  }

  static std::vector<Move> distinct(const std::vector<Move>& all) {
    std::set<std::tuple<Form, Symbol, TermId>> seen;
    std::vector<Move> kept;
    for (const Move& move : all) {
      if (seen.emplace(move.form, move.label, move.target).second) kept.push_back(move);
    }
    return kept;
  }

  void spend(std::size_t work, std::size_t depth = 0) {
    work_ += work;
    if (work_ > kMaxWork || depth > kMaxUnfolding) refuse();
  }

  TermId intern(Term term) {
    spend(term.parts.size() + 10);
    const auto [entry, is_new] = ids_.try_emplace(std::move(term), static_cast<TermId>(terms_.size()));
    if (is_new) terms_.push_back(&entry->first);
    return entry->second;
  }

  TermId around(NodeId suffix, TermId part) { return part == kNil ? kNil : intern({suffix, {part}}); }

  // Up to order and nesting, and without the parts that have ended.
  TermId parallel(const std::vector<TermId>& parts) {
    Term term;
    for (const TermId part : parts) {
      if (terms_[part]->node == kNone) {
        std::ranges::copy(terms_[part]->parts, std::back_inserter(term.parts));
      } else {
        term.parts.push_back(part);
      }
    }
    std::ranges::sort(term.parts);
    return term.parts.size() == 1 ? term.parts[0] : intern(std::move(term));
  }

  TermId start(NodeId id, std::size_t depth) {
    spend(1, depth);
    const Node& node = tree_[id];
    switch (node.form) {
      case Form::Nil: return kNil;
      case Form::Call: return start(tree_.body(tree_[program_.callee(node)]), depth + 1);
      case Form::Restrict:
      case Form::Relabel: return around(id, start(node.next, depth + 1));
      case Form::Parallel: {
        std::vector<TermId> parts;
        for (const NodeId part : tree_.children(node)) parts.push_back(start(part, depth + 1));
        return parallel(parts);
      }
      default: return intern({id});
    }
  }

  std::vector<Move> moves(TermId id, std::size_t depth) {
    spend(1, depth);
    const Term& term = *terms_[id];
    if (term.node == kNone) return parallel_moves(term.parts, depth);
    if (!term.parts.empty()) return moves_through(term.node, moves(term.parts[0], depth + 1));
    const Node& node = tree_[term.node];
    if (node.form != Form::Choice) {
      return {
          {node.form, node.form == Form::Tau ? kTau : tree_.head(node).name, start(node.next, 0), term.node}};
    }
    std::vector<Move> all;
    for (const NodeId part : tree_.children(node)) {
      std::ranges::copy(moves(start(part, depth + 1), depth + 1), std::back_inserter(all));
    }
    return all;
  }

  std::vector<Move> moves_through(NodeId suffix, std::vector<Move> all) {
    const bool restricts = tree_[suffix].form == Form::Restrict;
    if (restricts) std::erase_if(all, [&](const Move& move) { return program_.affects(suffix, move.label); });
    for (Move& move : all) {
      if (!restricts) move.label = program_.relabelled(suffix, move.label);
      if (move.label == kTau) move.form = Form::Tau;
      move.target = around(suffix, move.target);
    }
    return all;
  }

  std::vector<Move> parallel_moves(const std::vector<TermId>& parts, std::size_t depth) {
    std::vector<Move> all;
    std::vector<std::pair<std::size_t, Move>> earlier;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      for (const Move& move : moves(parts[i], depth + 1)) {
        std::vector<TermId> after = parts;
        after[i] = move.target;
        all.push_back({move.form, move.label, parallel(after), move.prefix});
        spend(earlier.size());
        for (const auto& [j, other] : earlier) {
          if (j == i || other.label != move.label || other.form == move.form) continue;
          after[j] = other.target;
          all.push_back({Form::Tau, kTau, parallel(after), move.prefix});
          after[j] = parts[j];
        }
        earlier.emplace_back(i, move);
      }
    }
    return all;
  }

  const Program& program_;
  const Tree& tree_;
  NodeId relabelling_;
  std::map<Term, TermId> ids_{{Term{}, kNil}};
  std::vector<const Term*> terms_{&ids_.begin()->first};
  std::size_t work_ = 0;
};

}  // namespace

std::vector<std::vector<Move>> expand(const Program& program, NodeId relabelling) {
  return Expander(program, relabelling).run();
}

}  // namespace nupi::calculus::ccs
