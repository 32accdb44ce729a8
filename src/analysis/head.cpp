#include "analysis/head.hpp"

#include <fmt/core.h>

namespace nupi {
namespace {

// Empty for a form that a head may pass through.
std::string_view obstacle_name(ProcessKind kind) {
  switch (kind) {
    case ProcessKind::Parallel: return "a '|'";
    case ProcessKind::ParOver: return "a 'par', which is a '|',";
    case ProcessKind::Sequence: return "a ';'";
    case ProcessKind::Replicate: return "a '!'";
    case ProcessKind::Call: return "a call";
    default: return {};
  }
}

void collect(const Terms& terms, ProcessId id, Head& head) {
  for (; id != kNone; id = terms.processes[id].next) {
    const Process& process = terms.processes[id];
    if (is_prefix(process.kind)) {
      head.prefixes.push_back(id);
      return;
    }
    if (!obstacle_name(process.kind).empty()) {
      if (head.obstacle == kNone) head.obstacle = id;
      return;
    }
    for (const ProcessId part : terms.ids(process.parts)) collect(terms, part, head);
  }
}

}  // namespace

Head head_of(const Terms& terms, const Definition& definition) {
  Head head;
  collect(terms, definition.body, head);
  return head;
}

std::optional<Diagnostic> check_head(const Terms& terms, const Definition& definition, std::string_view word,
                                     Span use) {
  const Head head = head_of(terms, definition);
  if (head.obstacle == kNone) return std::nullopt;
  const Process& obstacle = terms.processes[head.obstacle];
  return Diagnostic{
      .code = "no-head",
      .message = fmt::format(
          "'{}' needs a definition that waits at its head, but '{}' comes to {} before any prefix", word,
          terms.symbols[definition.name], obstacle_name(obstacle.kind)),
      .span = use,
      .notes = {{"a head may pass only through conditions, 'new', 'let', '+' and 'sum'", obstacle.span}}};
}

}  // namespace nupi
