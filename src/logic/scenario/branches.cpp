// The branches of what is tested, and whether a test has reached each.
#include <fmt/core.h>

#include "logic/scenario/chronicle.hpp"
#include "logic/scenario/trial.hpp"
#include "syntax/print.hpp"

namespace nupi {
namespace {

struct BranchFinder {
  const Terms& terms;
  const Coverage& coverage;
  DefinitionId definition = kNone;
  std::vector<TestedBranch> found;

  std::uint32_t add(TestedBranch branch) {
    found.push_back(std::move(branch));
    return static_cast<std::uint32_t>(found.size() - 1);
  }

  // An `else 0` that was left out is no branch.
  std::uint32_t add_arm(const Process& condition, ProcessId arm, std::string_view truth,
                        std::uint32_t parent) {
    const Span span = terms.processes[arm].span;
    if (span.begin == span.end) return parent;
    return add({span, definition,
                fmt::format("the case that {} is {}", print_expr(terms, condition.subject), truth), true,
                coverage.taken(arm), parent});
  }

  void visit(ProcessId id, std::uint32_t parent) {
    for (; id != kNone; id = terms.processes[id].next) {
      const Process& process = terms.processes[id];
      const auto parts = terms.ids(process.parts);
      if (is_prefix(process.kind)) {
        parent = add({process.span, definition, print_prefix(terms, id), false, coverage.fired(id), parent});
      } else if (process.kind == ProcessKind::Match) {
        parent = add_arm(process, process.next, "true", parent);
      } else if (process.kind == ProcessKind::If) {
        visit(parts[0], add_arm(process, parts[0], "true", parent));
        parent = add_arm(process, process.next, "false", parent);
      } else {
        for (const ProcessId part : parts) visit(part, parent);
      }
    }
  }
};

}  // namespace

std::vector<TestedBranch> TestBench::branches() const {
  BranchFinder finder{model_->terms, coverage_};
  for (DefinitionId id = 0; id < callable_.size(); ++id) {
    finder.definition = id;
    if (callable_[id] && is_under_test(*model_, id)) finder.visit(model_->definitions[id].body, kNone);
  }
  return std::move(finder.found);
}

}  // namespace nupi
