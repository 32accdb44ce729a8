// Puts an interaction together from the statements that a reader finds. Every view that it is given must lie
// in the page. Throws Refusal.
#pragma once

#include <map>

#include "dialects/interaction/interaction.hpp"
#include "dialects/interaction/names.hpp"
#include "dialects/interaction/page.hpp"

namespace nupi::uml {

class Builder {
 public:
  Builder(const Page& page, Diagnostics& diagnostics);

  // Declares it if it is new.
  LifelineId lifeline(std::string_view name, std::string_view title = {});
  void message(std::string_view line, Kind kind, LifelineId from, LifelineId to, std::string_view label);
  // The next message creates it.
  void create(std::string_view line, LifelineId id);
  void destroy(std::string_view line, LifelineId id);

  // `word` is in lower case. One that is not UML's, such as "group", only draws a frame.
  void open(std::string_view line, const std::string& word, std::string_view label);
  void next_operand(std::string_view line, std::string_view label);
  void close(std::string_view line);
  // The word of the innermost frame, or nothing.
  [[nodiscard]] std::string_view frame() const { return frames_.back().word; }

  // A note over one lifeline has it for `owner`, and any other has kOutside.
  void note(LifelineId owner, std::span<const std::string_view> lines);
  // A line of a comment or a legend, which may state a formula.
  void remark(std::string_view line);

  Interaction finish();

 private:
  struct Frame {
    std::string word;
    Statement fragment;
    bool only_drawn = false;
  };

  void add(Statement statement);
  void count(Span span);
  void read_bounds(Statement& loop, std::string_view label) const;

  // In notes.cpp.
  bool read_changes(LifelineId owner, std::string_view line, std::map<LifelineId, Statement>& notes);
  [[nodiscard]] LifelineId find_lifeline(std::string_view name) const;
  [[nodiscard]] bool mentions_proposition(std::string_view text, LifelineId owner) const;
  void read_guards(std::vector<Statement>& body);
  void read_guard(Statement& fragment, Operand& operand);
  void settle_doubts();

  const Page& page_;
  Diagnostics& diagnostics_;
  Interaction interaction_;
  Names names_;
  std::map<std::string, LifelineId> ids_;
  std::vector<Frame> frames_;  // The first is the diagram itself.
  std::map<LifelineId, Span> unborn_;
  // Lines that look like a change or a formula, and may be prose.
  std::vector<std::pair<std::string_view, LifelineId>> doubtful_;
  std::size_t statements_ = 0;
  bool started_ = false;  // Until then, notes give the initial state.
};

// Refuses an event on a lifeline that has been destroyed, and the creation of one that is in use.
void check_lifetimes(const Interaction& interaction);

// Runs a reader of one notation, and turns its refusal into a diagnostic.
template <class Reader>
std::optional<Interaction> read_with(const Sources& sources, FileId file, Diagnostics& diagnostics) {
  try {
    return Reader(sources, file, diagnostics).run();
  } catch (const Refusal& refusal) {
    diagnostics.push_back(refusal.diagnostic);
    return std::nullopt;
  }
}

}  // namespace nupi::uml
