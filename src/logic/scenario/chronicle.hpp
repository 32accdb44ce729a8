// Follows a run of a test, and says where and how it left the scenario.
#pragma once

#include "logic/scenario/result.hpp"
#include "stepper/recorder.hpp"

namespace nupi {

// Whether a definition belongs to what is tested, and not to the harness or the loader.
bool is_under_test(const Model& model, DefinitionId definition);

// The program must announce the calls of all definitions.
class Chronicle : public Observer {
 public:
  Chronicle(const Model& model, const Harness& harness) : model_(model), harness_(harness) {}

  // It must hear the start, and may then move to another machine in the same state. Each must outlive it.
  void follow(Machine& machine);
  // The run has come to the verdict `failed` or to its end, or else it ends with a loop from this step on.
  Departure departure(std::optional<std::size_t> loop_start = std::nullopt);

  void entered(DefinitionId definition, std::span<const Value> arguments) override;

  std::vector<Record> records;

 private:
  struct Change {
    std::string who;  // An instance, or else the definition.
    std::string text;
    bool is_instance = false;
  };

  void arrive(const Station& station, std::span<const Value> arguments);
  void note_change(DefinitionId definition, std::span<const Value> arguments);
  void note_step(const Record& record);
  void tell_changes(const Record* step);
  [[nodiscard]] std::string_view title(const Role& role) const;
  [[nodiscard]] bool is_harness(const Role& role) const;
  [[nodiscard]] bool is_rigging(const Role& role) const;
  [[nodiscard]] std::string expectation() const;
  [[nodiscard]] std::string arrival() const;
  [[nodiscard]] std::vector<Note> waiting() const;

  const Model& model_;
  const Harness& harness_;
  Machine* machine_ = nullptr;
  std::optional<Recorder> recorder_;

  std::vector<Departure::Event> story_;
  std::vector<Change> changes_;  // In the step under way.
  std::map<std::string, std::string> latest_;

  // Where the harness waits.
  std::size_t step_ = 0;
  double since_ = 0;
  std::vector<const TestMessage*> awaited_;
  std::map<Symbol, std::string> variables_;
  std::optional<std::int64_t> failure_;
};

}  // namespace nupi
