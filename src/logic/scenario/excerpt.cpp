#include "logic/scenario/excerpt.hpp"

#include <algorithm>
#include <set>

#include "syntax/walk.hpp"

namespace nupi {

Excerpt::Excerpt(Model& model, const std::vector<DefinitionId>& roots) : model_(model), main_(model.main) {
  std::set<DefinitionId> reached;
  for (std::vector<DefinitionId> rest = roots; !rest.empty();) {
    const DefinitionId definition = rest.back();
    rest.pop_back();
    if (!reached.insert(definition).second) continue;
    walk_process(model.terms, model.definitions[definition].body, [&](ProcessId id) {
      if (model.terms.processes[id].kind != ProcessKind::Call) return;
      calls_.push_back(id);
      rest.push_back(model.terms.processes[id].target);
    });
  }
  originals_.assign(reached.begin(), reached.end());
  for (const DefinitionId definition : originals_) others_.push_back(model.definitions[definition]);

  model.definitions.swap(others_);
  model.main = number_of(roots.front());
  for (const ProcessId call : calls_) {
    DefinitionId& target = model.terms.processes[call].target;
    target = number_of(target);
  }
}

Excerpt::~Excerpt() {
  model_.definitions.swap(others_);
  model_.main = main_;
  for (const ProcessId call : calls_) {
    DefinitionId& target = model_.terms.processes[call].target;
    target = originals_[target];
  }
}

DefinitionId Excerpt::number_of(DefinitionId original) const {
  return static_cast<DefinitionId>(std::ranges::lower_bound(originals_, original) - originals_.begin());
}

}  // namespace nupi
