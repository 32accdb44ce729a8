#include "analysis/report.hpp"
#include "analysis/warnings/passes.hpp"
#include "syntax/walk.hpp"

namespace nupi {
namespace {

constexpr std::string_view kLineEnds = "\r\n";

bool is_line_end(char byte) { return kLineEnds.find(byte) != std::string_view::npos; }

std::size_t indentation_at(std::string_view text, std::size_t offset) {
  const std::size_t start = text.find_last_of(kLineEnds, offset) + 1;
  return text.find_first_not_of(" \t", start) - start;
}

// Whether line breaks and indentation set the choice apart from the parts beside it, as brackets would.
bool is_set_apart(std::string_view text, Span choice, bool first, bool last) {
  const std::size_t before = text.find_last_not_of(" \t|", choice.begin - 1);
  const std::size_t after = text.find_first_not_of(" \t|", choice.end);
  if (!first && !is_line_end(text[before])) return false;
  if (!last && !is_line_end(text[after]) && !text.substr(after).starts_with("//")) return false;
  if (text.substr(choice.begin, choice.end - choice.begin).find_first_of(kLineEnds) == std::string_view::npos)
    return true;
  const std::size_t bar = first ? text.find('|', choice.end) : choice.begin;
  return indentation_at(text, choice.end - 1) > indentation_at(text, bar);
}

}  // namespace

void warn_of_mixed_operators(const Model& model, Diagnostics& diagnostics) {
  const Terms& terms = model.terms;
  const auto check = [&](ProcessId id) {
    if (terms.processes[id].kind != ProcessKind::Parallel) return;
    const auto parts = terms.ids(terms.processes[id].parts);
    for (const ProcessId part : parts) {
      const Process& choice = terms.processes[part];
      if (choice.kind != ProcessKind::Choice || choice.bracketed) continue;
      if (is_set_apart(model.sources.text(choice.span.file), choice.span, part == parts.front(),
                       part == parts.back()))
        continue;
      report_warning(
          diagnostics, "mixed-operators", choice.span,
          "'+' binds tighter than '|', so this choice is one parallel part; brackets would show that");
    }
  };
  for (const Definition& definition : model.definitions) walk_process(terms, definition.body, check);
}

}  // namespace nupi
