#include "grammar/mermaid.hpp"

#include <fmt/core.h>

#include "dialects/interaction/builder.hpp"
#include "dialects/interaction/match.hpp"

namespace nupi::uml {
namespace {

namespace mermaid_rules = grammar::mermaid;

Kind mermaid_kind(std::string_view shaft, std::string_view head) {
  if (head == ")") return Kind::Signal;
  if (shaft == "--") return Kind::Reply;
  return head == "x" || head == "X" || head == "//" || head == "\\\\" ? Kind::Signal : Kind::Call;
}

std::string_view label_of(std::string_view text) {
  const auto wrapped = match<mermaid_rules::wrap>(text);
  return wrapped ? (*wrapped)[Field::Text] : text;
}

class MermaidReader {
 public:
  MermaidReader(const Sources& sources, FileId file, Diagnostics& diagnostics)
      : page_(sources, file, false), builder_(page_, diagnostics) {}

  Interaction run() {
    while (const auto line = page_.next_line()) {
      if (!begun_ && match<mermaid_rules::front_matter>(*line)) {
        skip_to<mermaid_rules::front_matter>(*line);
      } else if (match<mermaid_rules::directive>(*line)) {
        if (!match<mermaid_rules::directive_end>(*line)) skip_to<mermaid_rules::directive_end>(*line);
      } else if (match<mermaid_rules::description>(*line)) {
        if (!match<mermaid_rules::description_end>(*line)) skip_to<mermaid_rules::description_end>(*line);
      } else if (!match<mermaid_rules::fence>(*line)) {
        read_line(*line);
      }
    }
    if (!doomed_.empty())
      refuse(page_.span_of(doomed_.begin()->second), "syntax",
             "no message after this destroys the participant");
    return builder_.finish();
  }

 private:
  template <class End>
  void skip_to(std::string_view opening) {
    while (const auto line = page_.next_line()) {
      if (match<End>(*line)) return;
    }
    refuse(page_.span_of(opening), "syntax", "this block is never closed");
  }

  void read_line(std::string_view line) {
    while (!line.empty()) {
      if (const auto comment = match<mermaid_rules::comment>(line)) {
        builder_.remark((*comment)[Field::Text]);
        return;
      }
      if (!begun_) {
        const auto header = match<mermaid_rules::header>(line);
        if (!header)
          refuse(page_.span_of(line), "syntax", "a Mermaid sequence diagram starts with 'sequenceDiagram'");
        begun_ = true;
        line = (*header)[Field::Text];
        continue;
      }
      const Fields split = *match<mermaid_rules::statement>(line);
      read(trimmed(split[Field::Word]));
      line = trimmed(split[Field::Text]);
    }
  }

  void read(std::string_view line) {
    if (line.empty() || match<mermaid_rules::layout>(line)) return;
    if (const auto participant = match<mermaid_rules::participant>(line)) {
      const LifelineId id =
          builder_.lifeline((*participant)[Field::Name], label_of((*participant)[Field::Title]));
      if (!(*participant)[Field::Marks].empty()) builder_.create(line, id);
    } else if (const auto event = match<mermaid_rules::life_event>(line)) {
      if (lower_case((*event)[Field::Word]) == "destroy")
        doomed_[builder_.lifeline((*event)[Field::Name])] = line;
    } else if (const auto frame = match<mermaid_rules::fragment>(line)) {
      read_frame(line, lower_case((*frame)[Field::Word]), label_of((*frame)[Field::Text]));
    } else if (match<mermaid_rules::fragment_end>(line)) {
      builder_.close(line);
    } else if (const auto note = match<mermaid_rules::note>(line)) {
      const LifelineId left = builder_.lifeline((*note)[Field::Left]);
      const LifelineId right =
          (*note)[Field::Right].empty() ? left : builder_.lifeline((*note)[Field::Right]);
      builder_.note(left == right ? left : kOutside, label_lines(label_of((*note)[Field::Text])));
    } else if (const auto message = match<mermaid_rules::message>(line)) {
      read_message(line, *message);
    } else if (match<mermaid_rules::header>(line)) {
      refuse(page_.span_of(line), "unsupported", "this is a second diagram", "give each a file of its own");
    } else {
      refuse(page_.span_of(line), "syntax", "this is not a statement of a Mermaid sequence diagram",
             "a message is written 'Client->>Server: text', and a ';' ends a statement");
    }
  }

  void read_frame(std::string_view line, const std::string& word, std::string_view label) {
    const Span span = page_.span_of(line);
    if (word == "option")
      refuse(span, "unsupported", "'option' is not supported", "write the circumstances as an 'alt'");
    if (word != "else" && word != "and") {
      builder_.open(line, word == "par_over" ? "par" : word, label);
      return;
    }
    const std::string_view owner = word == "else" ? "alt" : "par";
    if (builder_.frame() != owner)
      refuse(span, "syntax", fmt::format("'{}' must stand directly in '{}'", word, owner));
    builder_.next_operand(line, label);
  }

  void read_message(std::string_view line, const Fields& message) {
    LifelineId from = builder_.lifeline(message[Field::Left]);
    LifelineId to = builder_.lifeline(message[Field::Right]);
    std::string_view head = message[Field::Head];
    if (const std::string_view tail = message[Field::Tail]; !tail.empty()) {
      if (!head.empty() || tail == "<<")
        refuse(page_.span_of(line), "unsupported", "this arrow has no one sender",
               "draw each message with '->>'");
      std::swap(from, to);
      head = tail;
    }
    builder_.message(line, mermaid_kind(message[Field::Shaft], head), from, to,
                     label_of(message[Field::Text]));
    for (const LifelineId id : {from, to}) {
      if (const auto doomed = doomed_.extract(id)) builder_.destroy(doomed.mapped(), id);
    }
  }

  Page page_;
  Builder builder_;
  // `destroy` is written before the participant's last message.
  std::map<LifelineId, std::string_view> doomed_;
  bool begun_ = false;
};

}  // namespace

std::optional<Interaction> read_mermaid(const Sources& sources, FileId file, Diagnostics& diagnostics) {
  return read_with<MermaidReader>(sources, file, diagnostics);
}

}  // namespace nupi::uml
