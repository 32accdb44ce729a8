#include "stepper/breakpoint.hpp"

#include <fmt/core.h>

#include <charconv>

#include "program/value_text.hpp"
#include "stepper/names.hpp"
#include "syntax/unicode.hpp"

namespace nupi {
namespace {

std::string_view without_kind(std::string_view text) {
  return text.starts_with("def=") || text.starts_with("chan=") ? text.substr(text.find('=') + 1) : text;
}

}  // namespace

Breakpoint::Breakpoint(const Program& program, std::string_view text)
    : text_(composed(text)), shape_(without_kind(text_)) {
  const std::size_t colon = text.rfind(':');
  const std::string_view digits = text.substr(colon + 1);
  std::uint32_t line = 0;
  if (const auto [end, error] = std::from_chars(digits.begin(), digits.end(), line);
      error == std::errc() && end == digits.end()) {
    set_line(program, colon == std::string_view::npos ? "" : text.substr(0, colon), line);
    return;
  }
  const Model& model = *program.model;
  const bool is_name =
      !shape_.name().empty() && (is_letter(first_character(shape_.name()).code) || shape_.name()[0] == '_');
  if (!is_name || split_words(text).size() != 1) throw Refusal("give one definition, channel or line");
  check_name(model, shape_);
  const auto definition =
      std::ranges::find(model.definitions, model.terms.symbols.find(shape_.name()), &Definition::name);
  if (definition != model.definitions.end() && !text.starts_with("chan=")) {
    kind_ = Kind::Definition;
    if (shape_.parts().size() > definition->parameters.size)
      throw Refusal(fmt::format("{} does not have that many arguments", shape_.name()));
  } else if (text.starts_with("def=")) {
    throw Refusal(fmt::format("there is no definition '{}'", shape_.name()));
  }
}

void Breakpoint::set_line(const Program& program, std::string_view file, std::uint32_t line) {
  const Sources& sources = program.model->sources;
  kind_ = Kind::Line;
  line_ = line;
  for (FileId id = 0; id < (file.empty() ? 1 : sources.size()); ++id) {
    file_ = sources.path(id);
    if (!file.empty() && file_ != file && !file_.ends_with(fmt::format("/{}", file))) continue;
    if (std::ranges::any_of(program.branches,
                            [&](const Branch& branch) { return holds(program, branch.prefix); }))
      return;
  }
  throw Refusal(
      fmt::format("no prefix starts on line {} of {}", line, file.empty() ? sources.path(0) : file));
}

bool Breakpoint::holds(const Program& program, ProcessId prefix) const {
  const Sources& sources = program.model->sources;
  const Span span = program.span_of(prefix);
  return sources.path(span.file) == file_ && sources.position(span).line == line_;
}

std::string Breakpoint::meaning() const {
  if (kind_ == Kind::Line) return fmt::format("a step at {}:{}", file_, line_);
  return fmt::format("{} {}", kind_ == Kind::Definition ? "a call of" : "a message on", without_kind(text_));
}

template <class Test>
void BreakpointWatcher::check(Breakpoint::Kind kind, const Test& test) {
  for (const Breakpoint& breakpoint : breakpoints_) {
    if (hit == nullptr && breakpoint.kind_ == kind && test(breakpoint)) hit = &breakpoint;
  }
}

void BreakpointWatcher::stepping(const Step& step) {
  check(Breakpoint::Kind::Line, [&](const Breakpoint& breakpoint) {
    const auto holds = [&](Party party) {
      return breakpoint.holds(machine_.program(), machine_.soup().frames.branch(party).prefix);
    };
    return holds(step.actor) || (step.has_partner() && holds(step.partner));
  });
  Relay::stepping(step);
}

void BreakpointWatcher::sent(NameId channel, std::span<const Value> message) {
  check(Breakpoint::Kind::Channel, [&](const Breakpoint& breakpoint) {
    return breakpoint.shape_.matches(brief_text(machine_.heap(), Value::name(channel)));
  });
  Relay::sent(channel, message);
}

void BreakpointWatcher::entered(DefinitionId definition, std::span<const Value> arguments) {
  check(Breakpoint::Kind::Definition, [&](const Breakpoint& breakpoint) {
    return breakpoint.shape_.name() == machine_.program().name_of(definition) &&
           breakpoint.shape_.matches(call_text(machine_, definition, arguments));
  });
  Relay::entered(definition, arguments);
}

}  // namespace nupi
