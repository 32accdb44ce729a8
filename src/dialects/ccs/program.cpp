#include "dialects/ccs/program.hpp"

#include <fmt/core.h>

namespace nupi::calculus::ccs {

Program::Program(TermWriter& writer) : writer_(writer), tree_(writer.tree()) {
  for (const NodeId id : tree_.statements) declare(id, tree_[id].form == Form::Set ? sets_ : definitions_);
  for (const NodeId id : tree_.statements) {
    if (tree_[id].form == Form::Define) {
      check(tree_.body(tree_[id]));
    } else {
      Effect& labels = effects_[id];
      for (const NodeId label : tree_.tail(tree_[id])) labels[tree_[label].name] = kTau;
    }
  }
}

void Program::declare(NodeId id, std::map<Symbol, NodeId>& names) {
  const Node& name = tree_.head(tree_[id]);
  if (const auto [first, is_new] = names.emplace(name.name, id); !is_new) {
    writer_.report(Severity::Error, "duplicate-definition", name.span,
                   fmt::format("'{}' is already defined", tree_.text(name)),
                   {"it is first defined here", tree_.head(tree_[first->second]).span});
  }
}

void Program::check(NodeId id) {
  for (; id != kNone; id = tree_[id].next) {
    const Node& node = tree_[id];
    const auto children = tree_.children(node);
    if (node.form == Form::Call && !definitions_.contains(tree_.head(node).name)) {
      writer_.report_undefined(tree_.head(node));
    } else if (node.form == Form::Parallel || node.form == Form::Choice) {
      for (const NodeId part : children) check(part);
    } else if (node.form == Form::Relabel) {
      for (std::size_t i = 0; i < children.size(); i += 2) {
        const Node& old = tree_[children[i + 1]];
        if (effects_[id].emplace(old.name, tree_[children[i]].name).second) continue;
        writer_.report(Severity::Error, "repeated-label", old.span,
                       fmt::format("'{}' is relabelled twice", tree_.text(old)));
      }
    } else if (node.form == Form::Restrict && set_name(node) == nullptr) {
      Effect& labels = effects_[id];
      for (const NodeId label : children) labels[tree_[label].name] = kTau;
    } else if (node.form == Form::Restrict && !sets_.contains(set_name(node)->name)) {
      writer_.report(Severity::Error, "undefined-set", set_name(node)->span,
                     fmt::format("there is no set '{}'", tree_.text(*set_name(node))));
    }
  }
}

const Node* Program::set_name(const Node& restriction) const {
  const bool named = restriction.children.size == 1 && tree_.head(restriction).form == Form::Call;
  return named ? &tree_.head(tree_.head(restriction)) : nullptr;
}

std::span<const NodeId> Program::restricted(const Node& restriction) const {
  const Node* set = set_name(restriction);
  return set == nullptr ? tree_.children(restriction) : tree_.tail(tree_[sets_.at(set->name)]);
}

const Program::Effect& Program::effect(NodeId suffix) const {
  const Node* set = set_name(tree_[suffix]);
  return effects_.at(set == nullptr ? suffix : sets_.at(set->name));
}

Symbol Program::relabelled(NodeId relabelling, Symbol label) const {
  const Effect& renamings = effect(relabelling);
  const auto found = renamings.find(label);
  return found == renamings.end() ? label : found->second;
}

}  // namespace nupi::calculus::ccs
