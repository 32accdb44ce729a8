#include "stepper/sequence_diagram.hpp"

#include <fmt/format.h>

namespace nupi {
namespace {

class RunDrawer {
 public:
  explicit RunDrawer(DiagramLanguage language) : writer_(language) {}

  void add(const Event& event, bool in_loop) {
    const Record& record = event.record;
    if (in_loop) writer_.start_loop();
    if (record.by_environment) return;
    if (!record.is_step()) {
      writer_.note(environment(), sentence_of(record));
      time_ = record.time;
      return;
    }
    const std::size_t actor = lifeline(*event.actor.agent);
    std::string text = fmt::format("({}) {}", record.step, label_of(record));
    if (std::exchange(time_, record.time) != record.time) text += fmt::format(" at time {:g}", record.time);
    if (record.sends()) {
      writer_.message(actor, event.partner.agent ? lifeline(*event.partner.agent) : environment(), text);
    } else {
      writer_.note(actor, text);
    }
    for (const std::string& remark : record.notes) writer_.note(actor, remark);
  }

  std::string finish() {
    if (lifelines_.empty()) environment();
    return writer_.text();
  }

 private:
  std::size_t lifeline(const Agent& agent) {
    const bool is_outside = agent.name == kTheEnvironment;
    const auto [entry, is_new] = lifelines_.try_emplace(is_outside ? 0 : agent.id);
    if (is_new) {
      const std::string name = is_outside ? "environment" : abridged(agent.name);
      const std::size_t nth = ++namesakes_[name];
      entry->second = writer_.add_lifeline(nth == 1 ? name : fmt::format("{} ({})", name, nth));
    }
    return entry->second;
  }
  std::size_t environment() { return lifeline({0, std::string(kTheEnvironment)}); }

  DiagramWriter writer_;
  std::unordered_map<std::uint64_t, std::size_t> lifelines_;
  std::unordered_map<std::string, std::size_t> namesakes_;
  double time_ = 0;
};

}  // namespace

std::string sequence_diagram(const Stepper& stepper, DiagramLanguage language) {
  RunDrawer drawer(language);
  const bool loops = stepper.loop() && stepper.loop()->end == stepper.position();
  stepper.walk(0, stepper.position(),
               [&](const Event& event) { drawer.add(event, loops && event.record.starts_loop); });
  return drawer.finish();
}

}  // namespace nupi
