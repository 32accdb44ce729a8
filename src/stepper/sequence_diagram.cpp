#include "stepper/sequence_diagram.hpp"

#include <fmt/format.h>

namespace nupi {
namespace {

// How one language writes each thing.
struct Dialect {
  std::string_view begin;
  std::string_view participant;  // Its number, then its name.
  std::string_view message;      // From, to and the text.
  std::string_view note;         // Over, then the text.
  std::string_view loop;
  std::string_view end;
  std::string_view entity;   // A character, by its code.
  std::string_view special;  // The characters that could be read as markup.
};

constexpr Dialect kPlantUml{"@startuml\n",       "participant \"{1}\" as P{0}\n",
                            "P{} -> P{} : {}\n", "note over P{} : {}\n",
                            "loop for ever\n",   "@enduml\n",
                            "<U+{:04X}>",        "\"$%&<\\~"};
constexpr Dialect kMermaid{"sequenceDiagram\n",
                           "participant P{} as {}\n",
                           "P{}->>P{}: {}\n",
                           "Note over P{}: {}\n",
                           "loop for ever\n",
                           "",
                           "#{};",
                           "\"#$%&:;<>\\`{}"};

class DiagramWriter {
 public:
  explicit DiagramWriter(const Dialect& dialect) : dialect_(dialect) {}

  void add(const Event& event, bool in_loop) {
    const Record& record = event.record;
    if (in_loop && !std::exchange(looping_, true)) body_ += dialect_.loop;
    if (!record.is_step()) {
      note(environment(), sentence_of(record));
      time_ = record.time;
      return;
    }
    const std::size_t actor = lifeline(*event.actor.agent);
    std::string text = fmt::format("({}) {}", record.step, label_of(record));
    if (std::exchange(time_, record.time) != record.time) text += fmt::format(" at time {:g}", record.time);
    if (record.sends()) {
      const std::size_t to = event.partner.agent ? lifeline(*event.partner.agent) : environment();
      body_ += fmt::format(fmt::runtime(dialect_.message), actor, to, escaped(text));
    } else {
      note(actor, text);
    }
    for (const std::string& remark : record.notes) note(actor, remark);
  }

  std::string finish() {
    if (lifelines_.empty()) environment();
    return fmt::format("{}{}{}{}{}", dialect_.begin, head_, body_, looping_ ? "end\n" : "", dialect_.end);
  }

 private:
  // PlantUML's other markup is made of doubled marks, such as ** and [[.
  [[nodiscard]] std::string escaped(std::string_view text) const {
    constexpr std::string_view kDoubled = "*/-_[=.'";
    std::string result;
    for (std::size_t i = 0; i < text.size(); ++i) {
      const char c = text[i];
      const auto code = static_cast<unsigned char>(c);
      const bool doubled =
          i > 0 && kDoubled.find(c) != std::string_view::npos && (text[i - 1] == c || text[i - 1] == '/');
      const bool special = code < ' ' || doubled || dialect_.special.find(c) != std::string_view::npos;
      result += special ? fmt::format(fmt::runtime(dialect_.entity), unsigned{code}) : std::string(1, c);
    }
    return result;
  }

  void note(std::size_t over, std::string_view text) {
    body_ += fmt::format(fmt::runtime(dialect_.note), over, escaped(text));
  }

  std::size_t lifeline(const Agent& agent) {
    const auto [entry, is_new] = lifelines_.try_emplace(agent.id, lifelines_.size() + 1);
    if (is_new) {
      const std::string name = abridged(agent.name);
      const std::size_t nth = ++namesakes_[name];
      head_ += fmt::format(fmt::runtime(dialect_.participant), entry->second,
                           escaped(nth == 1 ? name : fmt::format("{} ({})", name, nth)));
    }
    return entry->second;
  }
  std::size_t environment() { return lifeline({0, "environment"}); }

  const Dialect& dialect_;
  std::unordered_map<std::uint64_t, std::size_t> lifelines_;
  std::unordered_map<std::string, std::size_t> namesakes_;
  std::string head_;
  std::string body_;
  double time_ = 0;
  bool looping_ = false;
};

}  // namespace

std::string sequence_diagram(const Stepper& stepper, DiagramLanguage language) {
  DiagramWriter writer(language == DiagramLanguage::PlantUml ? kPlantUml : kMermaid);
  const bool loops = stepper.loop() && stepper.loop()->end == stepper.position();
  stepper.walk(0, stepper.position(),
               [&](const Event& event) { writer.add(event, loops && event.record.starts_loop); });
  return writer.finish();
}

}  // namespace nupi
