#include "dialects/mwb/agents.hpp"

#include <algorithm>

namespace nupi::calculus::mwb {

void Agents::define(NodeId definition) {
  const Node& node = tree_[definition];
  Agent agent{tree_.head(node).name, definition, {}, pushes_};
  writer_.spend(context_.size(), node.span);
  for (const Pushed& pushed : context_) agent.parameters.push_back(pushed.name);
  std::ranges::copy(tree_.parameters(node), std::back_inserter(agent.parameters));
  retire(agent.name);
  agents_[tree_.head(node).name] = std::move(agent);
}

void Agents::clear(Symbol name) {
  retire(name);
  agents_.erase(name);
}

void Agents::clear_all() {
  agents_.clear();
  current_.clear();
}

// Whatever calls the agent, however indirectly, changes with it.
void Agents::retire(Symbol name) {
  const auto found = current_.find(name);
  if (found == current_.end()) return;
  for (std::vector<InstanceId> stale{found->second}; !stale.empty();) {
    const InstanceId id = stale.back();
    stale.pop_back();
    const auto entry = current_.find(instances_[id].agent.name);
    if (entry == current_.end() || entry->second != id) continue;
    current_.erase(entry);
    std::ranges::copy(instances_[id].callers, std::back_inserter(stale));
  }
}

// A defined agent is given the names that were pushed before it, and any other agent all of them.
void Agents::note_call(NodeId call) {
  const auto callee = agents_.find(tree_.head(tree_[call]).name);
  for (const Pushed& pushed : context_) {
    if (callee != agents_.end() && pushed.number >= callee->second.pushes) break;
    writer_.spend(1, tree_[call].span);
    implicit_[call].push_back(pushed.name);
  }
}

std::vector<NodeId> Agents::arguments(NodeId call) const {
  const auto implicit = implicit_.find(call);
  std::vector<NodeId> names = implicit == implicit_.end() ? std::vector<NodeId>() : implicit->second;
  std::ranges::copy(tree_.tail(tree_[call]), std::back_inserter(names));
  return names;
}

std::vector<Symbol> Agents::names() const {
  std::vector<Symbol> names;
  names.reserve(agents_.size());
  for (const auto& [name, agent] : agents_) names.push_back(name);
  std::ranges::sort(names, {}, [&](Symbol name) { return agents_.at(name).definition; });
  return names;
}

Agents::Head Agents::add_instance(const Agent& agent) {
  current_[agent.name] = static_cast<InstanceId>(instances_.size());
  Instance& instance = instances_.emplace_back(Instance{agent, agent.parameters});
  std::size_t given = 0;
  for (NodeId id = tree_.body(tree_[agent.definition]);; id = tree_[id].next) {
    const Node& node = tree_[id];
    switch (node.form) {
      case Form::Apply: given += node.children.size; break;
      case Form::Abstraction: {
        const std::size_t applied = std::min<std::size_t>(given, node.children.size);
        given -= applied;
        std::ranges::copy(tree_.children(node).subspan(applied), std::back_inserter(instance.parameters));
        break;
      }
      case Form::New:
      case Form::Match:
      case Form::Mismatch: break;
      case Form::Call: return {tree_.head(node).name, given + arguments(id).size()};
      default: instance.is_concretion = node.form == Form::Concretion; return {};
    }
  }
}

InstanceId Agents::instance(Symbol name, InstanceId caller) {
  if (!agents_.contains(name)) return kNone;
  const std::size_t first = instances_.size();
  std::vector<Head> heads;
  for (Symbol next = name; agents_.contains(next) && !current_.contains(next); next = heads.back().callee) {
    heads.push_back(add_instance(agents_.at(next)));
  }
  for (std::size_t i = heads.size(); i-- > 0;) {
    const auto found = current_.find(heads[i].callee);
    if (found == current_.end() || found->second == first + i) continue;
    Instance& callee = instances_[found->second];
    Instance& added = instances_[first + i];
    callee.callers.push_back(static_cast<InstanceId>(first + i));
    added.is_concretion = callee.is_concretion;
    writer_.spend(callee.parameters.size(), tree_[added.agent.definition].span);
    for (std::size_t k = heads[i].given; k < callee.parameters.size(); ++k)
      added.parameters.push_back(callee.parameters[k]);
  }
  const InstanceId id = current_.at(name);
  if (caller != kNone) instances_[id].callers.push_back(caller);
  return id;
}

}  // namespace nupi::calculus::mwb
