#include "space/shapes/continuations.hpp"

#include <set>

#include "space/shapes/shape_code.hpp"
#include "syntax/walk.hpp"

namespace nupi {

void Continuations::append(Party party, Words& key) {
  const Frames& frames = machine_.soup().frames;
  const ProcessId prefix = frames.branch(party).prefix;
  const ScopeId home = frames.scope(party.frame);
  key.push_back(Word{prefix} << 32U | (home == kTopScope ? kNone : map_.number_of_sequence(home)));
  for (const std::uint32_t index : needed_after(frames.site(party.frame), prefix))
    append(frames.variables(party.frame)[index], key);
}

void Continuations::append(Value value, Words& key) {
  const Ports& ports = machine_.soup().ports;
  Words rates;
  check_room(machine_.heap(), value, most_words_);
  flatten(machine_.heap(), value, key, [&](NameId name) {
    rates.push_back(std::bit_cast<Word>(name < ports.extent() ? ports.rate(name).value_or(-1) : -1));
    return map_.number_of_name(name);
  });
  key.insert(key.end(), rates.begin(), rates.end());
}

const std::vector<std::uint32_t>& Continuations::needed_after(const Site& site, ProcessId prefix) {
  const auto [entry, is_new] = needed_.try_emplace(prefix);
  if (!is_new) return entry->second;
  const Terms& terms = machine_.program().model->terms;
  std::set<BinderId> used;
  walk_process(terms, terms.processes[prefix].next, [&](ProcessId process) {
    walk_own_exprs(terms, terms.processes[process], [&](ExprId expr) {
      if (terms.exprs[expr].kind == ExprKind::Variable) used.insert(terms.exprs[expr].target);
    });
  });
  const auto variables = machine_.program().variables_of(site);
  for (std::uint32_t i = 0; i < variables.size(); ++i) {
    if (site.kind == SiteKind::Server || used.contains(variables[i])) entry->second.push_back(i);
  }
  return entry->second;
}

}  // namespace nupi
