#include "dialects/interaction/run_diagram.hpp"

#include <fmt/core.h>

#include <deque>

#include "dialects/interaction/vocabulary.hpp"

namespace nupi::uml {
namespace {

using Role = Step::Role;

std::size_t number_of(LifelineId id) { return id == kOutside ? DiagramWriter::kEdge : id + 1; }

Arrow arrow_of(Kind kind) {
  return kind == Kind::Call ? Arrow::Call : kind == Kind::Signal ? Arrow::Signal : Arrow::Reply;
}

// An arrow is drawn where it is sent. That misleads if its receiver has another event before it arrives.
enum class Arrival : std::uint8_t { Never, Next, Later };

// For each send and each receipt.
std::vector<Arrival> arrivals_of(const std::vector<Step>& steps, std::size_t lifelines) {
  std::vector<Arrival> arrivals(steps.size(), Arrival::Never);
  std::map<const Statement*, std::deque<std::size_t>> on_the_way;
  std::vector<std::size_t> last_event(lifelines);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Statement* event = steps[i].statement;
    if (steps[i].role > Role::Receive) continue;
    if (steps[i].role == Role::Send) on_the_way[event].push_back(i);
    if (std::deque<std::size_t>& sends = on_the_way[event];
        steps[i].role == Role::Receive && !sends.empty()) {
      arrivals[i] = arrivals[sends.front()] =
          last_event[event->to] > sends.front() ? Arrival::Later : Arrival::Next;
      sends.pop_front();
    }
    if (steps[i].role != Role::Receive && event->from != kOutside) last_event[event->from] = i;
    if (steps[i].role != Role::Send && event->to != kOutside) last_event[event->to] = i;
  }
  return arrivals;
}

void draw_start(const Interaction& interaction, DiagramWriter& writer) {
  for (const Lifeline& lifeline : interaction.lifelines) {
    const std::size_t number = writer.add_lifeline(lifeline.title);
    std::string text;
    for (const Proposition& proposition : lifeline.propositions)
      text += fmt::format("{}{} {}", text.empty() ? "" : ", ", proposition.initially ? "set" : "clear",
                          proposition.name);
    if (!text.empty()) writer.note(number, text);
  }
}

void draw(const Step& step, Arrival arrival, DiagramWriter& writer) {
  if (step.role > Role::Choice) return;
  const Statement& statement = *step.statement;
  const std::size_t from = number_of(statement.from);
  const std::size_t to = number_of(statement.to);
  if (step.role == Role::Choice) {
    const std::vector<LifelineId> covered = members_of(covered_by({&statement, 1}));
    writer.note(covered.empty() ? 1 : number_of(covered.front()),
                covered.empty() ? 1 : number_of(covered.back()), choice_text(step));
  } else if (step.role == Role::Receive) {
    if (arrival == Arrival::Later) writer.note(to, "receives " + statement.text);
  } else if (statement.kind == Kind::Note || statement.kind == Kind::Destroy) {
    writer.note(from, statement.kind == Kind::Note ? statement.text : "destroyed");
  } else {
    const std::string_view state = step.role != Role::Send || arrival == Arrival::Next ? ""
                                   : arrival == Arrival::Later                         ? " (received below)"
                                                               : " (not yet received)";
    writer.message(from, to, fmt::format("{}{}", statement.text, state), arrow_of(statement.kind));
  }
}

}  // namespace

std::string run_diagram(const Interaction& interaction, std::span<const RunEntry> run,
                        DiagramLanguage language) {
  const Vocabulary words(interaction);
  std::vector<Step> steps;
  for (const RunEntry& entry : run) steps.push_back(entry.is_remark ? Step() : words.step_of(entry.text));
  const std::vector<Arrival> arrivals = arrivals_of(steps, interaction.lifelines.size());

  DiagramWriter writer(language);
  draw_start(interaction, writer);
  for (std::size_t i = 0; i < run.size(); ++i) {
    if (run[i].starts_loop) writer.start_loop();
    if (run[i].is_remark) writer.note(1, interaction.lifelines.size(), run[i].text);
    draw(steps[i], arrivals[i], writer);
  }
  return writer.text();
}

}  // namespace nupi::uml
