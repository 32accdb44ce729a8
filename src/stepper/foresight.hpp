// What can be told, before a process gets there, of the values in the code ahead of it.
#pragma once

#include "stepper/scene.hpp"
#include "syntax/walk.hpp"

namespace nupi {

// It follows variables, params, `let`, indexed channels and whole-number arithmetic. It decides no condition.
class Foresight {
 public:
  using Known = std::optional<Value>;

  explicit Foresight(const Scene& scene);

  // Calls visit(id) for each form in a frame's term. Meanwhile `value_of` knows the frame's variables.
  template <class Visit>
  void walk(Frame frame, const Visit& visit) {
    const Site& site = scene_.soup().frames.site(frame);
    const auto values = scene_.soup().frames.variables(frame);
    walk(site.term, scene_.program().variables_of(site), {values.begin(), values.end()}, visit);
  }
  template <class Visit>
  void walk(ProcessId term, std::span<const BinderId> variables, const std::vector<Known>& values,
            const Visit& visit) {
    values_.clear();
    for (std::size_t i = 0; i < variables.size(); ++i) values_[variables[i]] = values[i];
    walk_process(terms_, term, [&](ProcessId id) {
      const Process& form = terms_.processes[id];
      if (form.kind == ProcessKind::Let) values_[terms_.ids(form.binders)[0]] = value_of(form.subject);
      visit(id);
    });
  }

  Known value_of(ExprId id);

 private:
  Known arithmetic(const Expr& chain);

  const Scene& scene_;
  const Terms& terms_;
  std::unordered_map<Symbol, NameId> publics_;
  std::unordered_map<BinderId, Known> values_;
};

}  // namespace nupi
