#include "grammar/plantuml.hpp"

#include <fmt/core.h>

#include "dialects/interaction/builder.hpp"
#include "dialects/interaction/match.hpp"

namespace nupi::uml {
namespace {

namespace plantuml_rules = grammar::plantuml;

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }
bool has_any(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}

auto match_life_event(std::string_view line) {
  const auto found = match<plantuml_rules::life_event>(line);
  return found ? found : match<plantuml_rules::short_life_event>(line);
}

Kind plantuml_kind(std::string_view shaft, std::string_view head) {
  if (std::ranges::count(shaft, '-') > 1 || has(shaft, "dashed") || has(shaft, "dotted")) return Kind::Reply;
  return has(head, ">>") || has(head, "<<") || has(head, "//") || has(head, "\\\\") ? Kind::Signal
                                                                                    : Kind::Call;
}

class PlantUmlReader {
 public:
  PlantUmlReader(const Sources& sources, FileId file, Diagnostics& diagnostics)
      : page_(sources, file, true), builder_(page_, diagnostics) {}

  Interaction run() {
    // Text round the two marks is no part of the diagram. A diagram from Markdown may lack both.
    std::optional<std::string_view> begin;
    if (has(lower_case(page_.text()), "startuml")) {
      begin = seek<plantuml_rules::begin>();
      if (!begin) refuse(page_.span_of(page_.text().substr(0, 0)), "syntax", "'@startuml' must start a line");
    }
    std::optional<std::string_view> line;
    while ((line = page_.next_line()) && !match<plantuml_rules::end>(*line)) read(without_comments(*line));
    if (begin && !line) refuse(page_.span_of(*begin), "syntax", "this diagram has no '@enduml'");
    if (const auto second = seek<plantuml_rules::begin>())
      refuse(page_.span_of(*second), "unsupported", "this is a second diagram",
             "give each a file of its own");
    return builder_.finish();
  }

 private:
  struct Ends {
    LifelineId from;
    LifelineId to;
  };

  template <class Rule>
  std::optional<std::string_view> seek() {
    std::optional<std::string_view> line = page_.next_line();
    while (line && !match<Rule>(*line)) line = page_.next_line();
    return line;
  }

  std::string_view line_within(std::string_view opening) {
    const auto line = page_.next_line();
    if (!line || match<plantuml_rules::end>(*line))
      refuse(page_.span_of(opening), "syntax", "this block is never closed");
    return *line;
  }

  template <class End>
  std::vector<std::string_view> block(std::string_view opening) {
    std::vector<std::string_view> lines;
    for (auto line = line_within(opening); !match<End>(line); line = line_within(opening))
      lines.push_back(line);
    return lines;
  }

  std::string_view without_comments(std::string_view line) {
    while (line.starts_with("/'")) {
      const std::string_view opening = line;
      for (line.remove_prefix(2); !has(line, "'/"); line = line_within(opening))
        builder_.remark(trimmed(line));
      builder_.remark(trimmed(line.substr(0, line.find("'/"))));
      line = trimmed(line.substr(line.find("'/") + 2));
    }
    if (line.starts_with('\'')) {
      builder_.remark(trimmed(line.substr(1)));
      return {};
    }
    return line.ends_with("'/") ? trimmed(line.substr(0, line.rfind("/'"))) : line;
  }

  void read(std::string_view line) {
    if (line.empty() || read_event(line) || read_note(line) || read_layout(line) || read_frame(line)) return;
    const Span span = page_.span_of(line);
    if (line.starts_with('!')) {
      refuse(span, "unsupported", "PlantUML's preprocessor is not supported",
             "expand the file first, with 'plantuml -preproc', or remove the line if it only sets a style");
    }
    if (match<plantuml_rules::reference>(line))
      refuse(span, "unsupported", "'ref' is not supported", "write out the messages that it stands for");
    refuse(span, "syntax", "this is not a line of a PlantUML sequence diagram",
           "a message is written 'Client -> Server : text'");
  }

  bool read_event(std::string_view line) {
    std::optional<Fields> found;
    if (found = match<plantuml_rules::message>(line); found && read_message(line, *found)) return true;
    if (found = match<plantuml_rules::participant>(line); found) {
      const LifelineId id = builder_.lifeline((*found)[Field::Name], (*found)[Field::Title]);
      if (!(*found)[Field::Word].empty()) builder_.create(line, id);
      if (!(*found)[Field::Marks].empty()) block<plantuml_rules::participant_end>(line);
    } else if (found = match_life_event(line); found) {
      read_life_event(line, *found);
    } else if (found = match<plantuml_rules::reply>(line); found) {
      read_return(line, (*found)[Field::Text]);
    } else if (found = match<plantuml_rules::autoactivate>(line); found) {
      autoactivate_ = lower_case((*found)[Field::Word]) == "on";
    }
    return found.has_value();
  }

  LifelineId party(std::string_view text) {
    if (text.empty()) return kOutside;
    const Fields naming = *match<plantuml_rules::naming>(text);
    return builder_.lifeline(naming[Field::Name], naming[Field::Title]);
  }

  bool read_message(std::string_view line, const Fields& message) {
    std::string_view head = message[Field::Head];
    std::string_view tail = message[Field::Tail];
    if (!has_any(head, ">/\\xX") && !has_any(tail, "</\\xX")) return false;
    Ends ends{party(message[Field::Left]), party(message[Field::Right])};
    if (ends.from == kOutside && ends.to == kOutside) return false;
    if (has(message[Field::Shaft], "hidden")) return true;
    if (has_any(head, ">/\\") && has_any(tail, "</\\"))
      refuse(page_.span_of(line), "unsupported", "an arrow with two heads has no sender",
             "draw a message each way");
    if (has_any(tail, "</\\") || !has_any(head, ">/\\xX")) {
      std::swap(ends.from, ends.to);
      std::swap(head, tail);
    }

    const Kind kind = plantuml_kind(message[Field::Shaft], head);
    const std::string_view marks = message[Field::Marks];
    const bool is_lost = has_any(head, "xX") && ends.from != kOutside;
    if (has(marks, "*") && ends.to != kOutside) builder_.create(line, ends.to);
    builder_.message(line, kind, ends.from, is_lost ? kOutside : ends.to, message[Field::Text]);
    if (has(marks, "!") && ends.to != kOutside) builder_.destroy(line, ends.to);

    last_ = ends;
    if (marks.empty() && autoactivate_ && !is_lost) activate(kind != Kind::Reply);
    if (has(marks, "-")) activate(false);
    if (has(marks, "+")) activate(true);
    return true;
  }

  // Activations matter only in that `return` answers the message that began the latest.
  void activate(bool begins) {
    if (begins && last_) activations_.push_back(*last_);
    if (!begins && !activations_.empty()) activations_.pop_back();
  }

  void read_life_event(std::string_view line, const Fields& event) {
    const std::string word = lower_case(event[Field::Word]);
    const LifelineId id = party(event[Field::Left]);
    if (id == kOutside && word != "deactivate")
      refuse(page_.span_of(line), "syntax", "a participant's name must follow");
    if (word == "destroy") {
      builder_.destroy(line, id);
    } else {
      activate(word == "activate" || word == "++");
    }
  }

  void read_return(std::string_view line, std::string_view label) {
    if (activations_.empty() && !last_)
      refuse(page_.span_of(line), "syntax", "there is no message to return from");
    const Ends call = activations_.empty() ? *last_ : activations_.back();
    activate(false);
    last_ = {call.to, call.from};
    builder_.message(line, Kind::Reply, call.to, call.from, label);
  }

  bool read_note(std::string_view line) {
    const auto note = match<plantuml_rules::note>(line);
    if (!note) return false;
    std::vector<LifelineId> over;
    for (std::string_view rest = (*note)[Field::Left]; !rest.empty();) {
      const Fields next = *match<plantuml_rules::next_party>(rest);
      over.push_back(party(next[Field::Left]));
      rest = next[Field::Text];
    }
    builder_.note(over.size() == 1 ? over[0] : kOutside, (*note)[Field::Marks].empty()
                                                             ? block<plantuml_rules::note_end>(line)
                                                             : label_lines((*note)[Field::Text]));
    return true;
  }

  bool read_layout(std::string_view line) {
    if (match<plantuml_rules::text_block>(line) || match<plantuml_rules::legend>(line)) {
      for (const std::string_view text : block<plantuml_rules::text_block_end>(line)) builder_.remark(text);
    } else if (match<plantuml_rules::style_block>(line)) {
      if (!match<plantuml_rules::style_block_end>(line)) block<plantuml_rules::style_block_end>(line);
    } else if (match<plantuml_rules::picture>(line)) {
      if (!match<plantuml_rules::picture_end>(line)) block<plantuml_rules::picture_end>(line);
    } else if (match<plantuml_rules::braced_block>(line)) {
      const auto opened = [](std::string_view text) {
        return std::ranges::count(text, '{') - std::ranges::count(text, '}');
      };
      for (auto depth = opened(line); depth > 0;) depth += opened(line_within(line));
    } else {
      return match<plantuml_rules::layout>(line) || match<plantuml_rules::box_end>(line);
    }
    return true;
  }

  bool read_frame(std::string_view line) {
    if (match<plantuml_rules::fragment_end>(line)) {
      builder_.close(line);
      last_.reset();
      return true;
    }
    const auto frame = match<plantuml_rules::fragment>(line);
    if (!frame) return false;
    std::string word = lower_case((*frame)[Field::Word]);
    std::string_view label = (*frame)[Field::Text];
    if (const auto title = word == "group" ? match<plantuml_rules::group_title>(label) : std::nullopt) {
      word = lower_case((*title)[Field::Word]);
      label = (*title)[Field::Text];
      if (!match<plantuml_rules::fragment>(word))
        refuse(page_.span_of(line), "unsupported", fmt::format("the operator '{}' is not supported", word));
    }
    if (word == "else" || word == "also") {
      builder_.next_operand(line, label);
    } else {
      builder_.open(line, word == "par2" ? "par" : word, label);
    }
    return true;
  }

  Page page_;
  Builder builder_;
  std::optional<Ends> last_;
  std::vector<Ends> activations_;
  bool autoactivate_ = false;
};

}  // namespace

std::optional<Interaction> read_plantuml(const Sources& sources, FileId file, Diagnostics& diagnostics) {
  return read_with<PlantUmlReader>(sources, file, diagnostics);
}

}  // namespace nupi::uml
