#include "dialects/interaction/builder.hpp"

#include <fmt/core.h>

#include <charconv>

#include "dialects/interaction/match.hpp"

namespace nupi::uml {
namespace {

constexpr std::size_t kMaxStatements = 20000;
constexpr std::size_t kMaxDepth = 64;

std::optional<Kind> fragment_kind(std::string_view word) {
  for (const Kind kind : {Kind::Alt, Kind::Opt, Kind::Loop, Kind::Break, Kind::Par}) {
    if (word_of(kind) == word) return kind;
  }
  return std::nullopt;
}

}  // namespace

Builder::Builder(const Page& page, Diagnostics& diagnostics) : page_(page), diagnostics_(diagnostics) {
  interaction_.span = page.span_of(page.text().substr(0, 0));
  frames_.push_back({.fragment = {.operands = {Operand()}}});
}

LifelineId Builder::lifeline(std::string_view name, std::string_view title) {
  name = trimmed(name);
  std::vector<Lifeline>& lifelines = interaction_.lifelines;
  const auto [entry, is_new] = ids_.try_emplace(composed(name), lifelines.size());
  if (is_new) {
    const Span span = page_.span_of(name);
    if (name.empty()) refuse(span, "syntax", "a participant's name is missing here");
    if (lifelines.size() == kMaxLifelines)
      refuse(span, "too-large", fmt::format("a diagram can have at most {} lifelines", kMaxLifelines));
    const std::string words = words_of(label_text(name));
    lifelines.push_back({names_.claim(words.empty() ? "Lifeline" : words), label_text(name), span});
  }
  if (!label_text(title).empty()) lifelines[entry->second].title = label_text(title);
  return entry->second;
}

void Builder::message(std::string_view line, Kind kind, LifelineId from, LifelineId to,
                      std::string_view label) {
  add({kind, page_.span_of(line), label_text(label), from, to, unborn_.erase(to) > 0});
}

void Builder::create(std::string_view line, LifelineId id) { unborn_[id] = page_.span_of(line); }

void Builder::destroy(std::string_view line, LifelineId id) {
  add({Kind::Destroy, page_.span_of(line), "", id, id});
}

void Builder::count(Span span) {
  started_ = true;
  if (++statements_ > kMaxStatements)
    refuse(span, "too-large",
           fmt::format("a diagram can have at most {} events and operands", kMaxStatements));
}

void Builder::add(Statement statement) {
  if (!statement.is_fragment()) count(statement.span);
  frames_.back().fragment.operands.back().body.push_back(std::move(statement));
}

void Builder::open(std::string_view line, const std::string& word, std::string_view label) {
  const Span span = page_.span_of(line);
  if (frames_.size() > kMaxDepth)
    refuse(span, "too-large", fmt::format("fragments can be at most {} deep", kMaxDepth));
  // Elsewhere, nothing could come between the events of a critical region on any one lifeline.
  if (word == "critical" && std::ranges::count(frames_, "par", &Frame::word) > 0)
    refuse(span, "unsupported", "'critical' is not supported inside 'par'");
  const std::optional<Kind> kind = fragment_kind(word);
  Statement fragment{.kind = kind.value_or(Kind::Alt), .span = span, .operands = {{span, label_text(label)}}};
  if (kind == Kind::Loop) read_bounds(fragment, trimmed(label));
  if (kind) count(span);
  frames_.push_back({word, std::move(fragment), !kind});
}

void Builder::read_bounds(Statement& loop, std::string_view label) const {
  const auto found = match<grammar::diagram::bounds>(label);
  if (!found) return;
  const auto number = [&](std::string_view digits) {
    std::uint32_t value = 0;
    if (std::from_chars(digits.begin(), digits.end(), value).ec != std::errc())
      refuse(page_.span_of(digits), "too-large", "this is too many passes for a loop");
    return value;
  };
  const std::string_view least = (*found)[Field::Left];
  const std::string_view most = (*found)[Field::Right];
  if (!least.empty()) loop.least = number(least);
  if (most != "*") loop.most = most.empty() ? loop.least : number(most);
  if (loop.most && *loop.most < loop.least)
    refuse(page_.span_of(label), "syntax", "the least number of passes must come first");
}

void Builder::next_operand(std::string_view line, std::string_view label) {
  const Span span = page_.span_of(line);
  Frame& frame = frames_.back();
  if (frames_.size() == 1) refuse(span, "syntax", "this stands in no 'alt' or 'par'");
  if (frame.word == "opt") {
    frame.fragment.kind = Kind::Alt;
  } else if (frame.word != "alt" && frame.word != "par") {
    refuse(span, "unsupported", fmt::format("a second operand has no meaning in '{}'", frame.word),
           "put the alternatives in an 'alt'");
  }
  count(span);
  frame.fragment.operands.push_back({span, label_text(label)});
}

void Builder::close(std::string_view line) {
  if (frames_.size() == 1) refuse(page_.span_of(line), "syntax", "this 'end' has nothing to close");
  Frame frame = std::move(frames_.back());
  frames_.pop_back();
  if (frame.only_drawn) {
    std::ranges::move(frame.fragment.operands[0].body,
                      std::back_inserter(frames_.back().fragment.operands.back().body));
  } else {
    add(std::move(frame.fragment));
  }
}

Interaction Builder::finish() {
  if (frames_.size() > 1)
    refuse(frames_.back().fragment.span, "syntax", fmt::format("this '{}' has no 'end'", frame()));
  if (!unborn_.empty())
    refuse(unborn_.begin()->second, "syntax", "no message after this creates the participant");
  if (interaction_.lifelines.empty()) refuse(interaction_.span, "syntax", "this diagram has no participants");
  interaction_.body = std::move(frames_[0].fragment.operands[0].body);
  settle_doubts();
  read_guards(interaction_.body);
  check_lifetimes(interaction_);
  return std::move(interaction_);
}

}  // namespace nupi::uml
