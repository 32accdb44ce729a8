// The texts that have a meaning: changes in notes, guards on propositions, and formulas.
#include <fmt/core.h>

#include "analysis/report.hpp"
#include "dialects/interaction/builder.hpp"
#include "dialects/interaction/match.hpp"
#include "syntax/parse.hpp"

namespace nupi::uml {
namespace {

namespace diagram_rules = grammar::diagram;

std::uint32_t index_of(const Lifeline& lifeline, std::string_view proposition) {
  const auto found = std::ranges::find(lifeline.propositions, composed(proposition), &Proposition::name);
  return found == lifeline.propositions.end()
             ? kNone
             : static_cast<std::uint32_t>(found - lifeline.propositions.begin());
}

std::vector<Fields> pieces_of(std::string_view text) {
  std::vector<Fields> pieces;
  while (const auto piece = match<diagram_rules::piece>(text)) {
    pieces.push_back(*piece);
    text = (*piece)[Field::Text];
  }
  return pieces;
}

// Empty if a condition cannot have this word.
std::string_view connective(std::string_view word) {
  if (word == "not" || word == "!") return "not";
  if (word == "and" || word == "&&") return "and";
  if (word == "or" || word == "||") return "or";
  if (word == "(" || word == "[") return "(";
  return word == ")" || word == "]" ? ")" : "";
}

// The shape of a condition, with `true` for each proposition, must be an expression.
bool is_well_formed(const std::string& shape) {
  Sources sources;
  Terms terms;
  Diagnostics faults;
  return parse_expression(sources, sources.add("", shape), terms, faults) != kNone;
}

}  // namespace

LifelineId Builder::find_lifeline(std::string_view name) const {
  const std::vector<Lifeline>& lifelines = interaction_.lifelines;
  const auto found = std::ranges::find(lifelines, composed(name), &Lifeline::name);
  return found == lifelines.end() ? kOutside : static_cast<LifelineId>(found - lifelines.begin());
}

void Builder::note(LifelineId owner, std::span<const std::string_view> lines) {
  std::map<LifelineId, Statement> notes;
  for (const std::string_view line : lines) {
    if (!match<diagram_rules::like_change>(line)) {
      remark(line);
    } else if (!read_changes(owner, line, notes)) {
      doubtful_.emplace_back(line, owner);
    }
  }
  for (auto& [id, note] : notes) {
    if (started_) {
      add(std::move(note));
      continue;
    }
    for (const Change& change : note.changes)
      interaction_.lifelines[id].propositions[change.proposition].initially = change.value;
  }
}

// Returns false, and changes nothing, unless the whole line is a list of changes.
bool Builder::read_changes(LifelineId owner, std::string_view line, std::map<LifelineId, Statement>& notes) {
  constexpr std::size_t kMaxPropositions = 256;
  std::vector<std::pair<LifelineId, Fields>> items;
  for (std::string_view rest = line; !rest.empty(); rest = items.back().second[Field::Text]) {
    const auto item = match<diagram_rules::change>(rest);
    if (!item) return false;
    const LifelineId id = (*item)[Field::Left].empty() ? owner : find_lifeline((*item)[Field::Left]);
    if (id == kOutside) return false;
    items.emplace_back(id, *item);
  }
  bool value = true;
  for (const auto& [id, item] : items) {
    Lifeline& lifeline = interaction_.lifelines[id];
    const std::string name = composed(item[Field::Name]);
    const Span span = page_.span_of(item[Field::Name]);
    if (name == lifeline.name || name == "_")
      refuse(span, "syntax", "this proposition needs a name of its own");
    if (index_of(lifeline, name) == kNone) lifeline.propositions.push_back({name});
    if (lifeline.propositions.size() > kMaxPropositions)
      refuse(span, "too-large", fmt::format("a lifeline can have at most {} propositions", kMaxPropositions));
    if (!item[Field::Word].empty()) value = lower_case(item[Field::Word]) == "set";
    Statement& note = notes.try_emplace(id, Kind::Note, page_.span_of(line), "", id, id).first->second;
    note.text += fmt::format("{}{} {}", note.text.empty() ? "" : ", ", value ? "set" : "clear", name);
    note.changes.push_back({index_of(lifeline, name), value});
  }
  return true;
}

void Builder::remark(std::string_view line) {
  auto found = match<diagram_rules::start_or_final>(line);
  const bool is_final = found && (*found)[Field::Name] == "Final";
  if (found && (*found)[Field::Word] == ":") {
    doubtful_.emplace_back(line, kOutside);
    return;
  }
  if (!found) found = match<diagram_rules::property>(line);
  if (!found) return;
  interaction_.requirements.push_back({composed((*found)[Field::Name]), page_.span_of((*found)[Field::Name]),
                                       page_.span_of((*found)[Field::Text]), is_final});
}

// Whether it names a proposition of `owner`, or anything after the dot of a lifeline that has propositions.
bool Builder::mentions_proposition(std::string_view text, LifelineId owner) const {
  return std::ranges::any_of(pieces_of(text), [&](const Fields& piece) {
    if (piece[Field::Left].empty())
      return owner != kOutside && index_of(interaction_.lifelines[owner], piece[Field::Word]) != kNone;
    const LifelineId id = find_lifeline(piece[Field::Left]);
    return id != kOutside && !interaction_.lifelines[id].propositions.empty();
  });
}

// Prose is ignored, but a slip in a line that was meant for nupi must not be.
void Builder::settle_doubts() {
  const bool has_propositions = std::ranges::any_of(
      interaction_.lifelines, [](const Lifeline& lifeline) { return !lifeline.propositions.empty(); });
  for (const auto& [line, owner] : doubtful_) {
    const Span span = page_.span_of(line);
    if (const auto formula = match<diagram_rules::start_or_final>(line)) {
      if (mentions_proposition(line, owner))
        refuse(span, "syntax", fmt::format("write '{} =' before a formula", (*formula)[Field::Name]));
    } else if (owner != kOutside && mentions_proposition(line, owner)) {
      refuse(span, "syntax", "this note names a proposition, but is not a list of changes",
             "write it as in 'set Get, clear Waiting'");
    } else if (match<diagram_rules::change>(line) &&
               (has_propositions || !interaction_.requirements.empty())) {
      refuse(span, "syntax", "it is not clear whose proposition this note changes",
             "put the note over one lifeline, or use the name that its messages use, as in 'set Client.Get'");
    }
  }
}

void Builder::read_guards(std::vector<Statement>& body) {
  for (Statement& statement : body) {
    for (Operand& operand : statement.operands) {
      if (statement.kind != Kind::Par && mentions_proposition(operand.text, kOutside))
        read_guard(statement, operand);
      read_guards(operand.body);
    }
  }
}

void Builder::read_guard(Statement& fragment, Operand& operand) {
  constexpr std::string_view kAdvice =
      "a guard joins propositions of one lifeline with 'not', 'and' and 'or', as in 'not Cache.In'";
  std::string shape;
  for (const Fields& piece : pieces_of(operand.text)) {
    const std::string_view word = connective(piece[Field::Word]);
    const LifelineId id = find_lifeline(piece[Field::Left]);
    if (word.empty()) {
      if (id == kOutside || index_of(interaction_.lifelines[id], piece[Field::Name]) == kNone) {
        refuse(operand.span, "unknown-name", fmt::format("no note sets or clears '{}'", piece[Field::Word]),
               std::string(kAdvice));
      }
      if (fragment.from != kOutside && fragment.from != id)
        refuse(operand.span, "unsupported", "the guards of a fragment must all be about one lifeline");
      fragment.from = id;
    }
    shape += fmt::format("{} ", word.empty() ? "true" : word);
    operand.guard += word.empty() ? fmt::format("{}' ", piece[Field::Name]) : fmt::format("{} ", word);
  }
  if (!is_well_formed(shape))
    refuse(operand.span, "syntax", "this guard is not a condition", std::string(kAdvice));
}

}  // namespace nupi::uml
