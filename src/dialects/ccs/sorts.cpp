#include "dialects/ccs/sorts.hpp"

#include <algorithm>

namespace nupi::calculus::ccs {

Sorts::Sorts(TermWriter& writer, const Program& program)
    : writer_(writer), program_(program), tree_(program.tree()) {
  for (const Node& node : tree_.nodes) {
    if (node.form != Form::Set && node.form != Form::Restrict && node.form != Form::Relabel) continue;
    for (const NodeId label : tree_.children(node)) tracked_.insert(tree_[label].name);
  }
  for (const NodeId id : tree_.statements) {
    if (tree_[id].form != Form::Define) continue;
    regions_.try_emplace(id);
    survey(tree_.body(tree_[id]), id);
  }
  spread_outwards();
  spread_captures();
}

void Sorts::survey(NodeId id, NodeId region) {
  for (; id != kNone; id = tree_[id].next) {
    const Node& node = tree_[id];
    if (node.form == Form::Parallel || node.form == Form::Restrict || node.form == Form::Relabel) {
      nest(id, std::exchange(region, id));
    }
    if (node.form == Form::Call) {
      nest(program_.callee(node), region);
    } else if (node.form == Form::Parallel || node.form == Form::Choice) {
      for (const NodeId part : tree_.children(node)) survey(part, region);
    } else if ((node.form == Form::Input || node.form == Form::Output) &&
               tracked_.contains(tree_.head(node).name)) {
      add(region, tree_.head(node).name,
          {.input = node.form == Form::Input, .output = node.form == Form::Output});
    }
  }
}

void Sorts::nest(NodeId inner, NodeId outer) {
  regions_[inner].outer.insert(outer);
  regions_[outer].inner.insert(inner);
}

void Sorts::add(NodeId region, Symbol label, Use use) {
  writer_.spend(1, tree_[region].span);
  Use& known = regions_[region].sort[label];
  const bool parallel = tree_[region].form == Form::Parallel;
  const Use both{known.input || use.input, known.output || use.output,
                 known.parallel_input || use.parallel_input || (parallel && use.input),
                 known.parallel_output || use.parallel_output || (parallel && use.output)};
  if (std::exchange(known, both) != both) changed_.emplace_back(region, label);
}

void Sorts::spread_outwards() {
  while (!changed_.empty()) {
    const auto [id, label] = changed_.back();
    changed_.pop_back();
    const Form form = tree_[id].form;
    const Symbol shown = form == Form::Relabel ? program_.relabelled(id, label) : label;
    if (shown == kTau || (form == Form::Restrict && program_.affects(id, label))) continue;
    const Use use = regions_[id].sort[label];
    for (const NodeId outer : regions_[id].outer) add(outer, shown, use);
  }
}

void Sorts::spread_captures() {
  for (const auto& [id, region] : regions_) {
    if (tree_[id].form != Form::Restrict && tree_[id].form != Form::Relabel) continue;
    for (const auto& [label, use] : region.sort) {
      if (program_.affects(id, label)) changed_.emplace_back(id, label);
    }
  }
  while (!changed_.empty()) {
    const auto [id, label] = changed_.back();
    changed_.pop_back();
    Region& region = regions_[id];
    const auto use = region.sort.find(label);
    if (use == region.sort.end() || std::exchange(use->second.captured, true)) continue;
    writer_.spend(region.inner.size(), tree_[id].span);
    for (const NodeId inner : region.inner) changed_.emplace_back(inner, label);
  }
}

std::vector<Symbol> Sorts::parameters(NodeId definition) const {
  std::vector<Symbol> labels;
  for (const auto& [label, use] : regions_.at(definition).sort) {
    if (use.captured) labels.push_back(label);
  }
  return labels;
}

bool Sorts::is_substitution(NodeId relabelling) const {
  std::map<Symbol, Use> merged;  // By new label, for the old ones seen so far.
  return std::ranges::none_of(regions_.at(relabelling).sort, [&](const auto& entry) {
    const auto& [label, use] = entry;
    const Symbol shown = program_.relabelled(relabelling, label);
    Use& others = merged[shown];
    const bool meets =
        (use.parallel_input && others.parallel_output) || (use.parallel_output && others.parallel_input);
    others.parallel_input |= use.parallel_input;
    others.parallel_output |= use.parallel_output;
    return meets || shown == kTau;
  });
}

}  // namespace nupi::calculus::ccs
