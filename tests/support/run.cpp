#include "support/run.hpp"

#include <stdexcept>

#include "machine/machine.hpp"
#include "program/compile.hpp"

namespace nupi::test {

std::string render_all(const Loaded& loaded) {
  std::string text;
  for (const Diagnostic& diagnostic : loaded.diagnostics) text += render(diagnostic, loaded.model.sources);
  return text;
}

Model load_model(const Input& input, const LoadOptions& options) {
  Loaded loaded = load(input, options);
  if (has_errors(loaded.diagnostics)) throw std::runtime_error(render_all(loaded));
  return std::move(loaded.model);
}

Model model_from_text(const std::string& text, const LoadOptions& options) {
  return load_model({"model.pi", text}, options);
}

std::string Run::outcome() const {
  std::string text = end + ":";
  for (const std::string& line : output) {
    text += &line == output.data() ? " " : "; ";
    for (const char c : line)
      if (text.back() != '#' || c < '0' || c > '9') text += c;
  }
  return text;
}

Runner::Runner(Model model) : model_(std::make_shared<Model>(std::move(model))), program_(compile(model_)) {}

Run Runner::run(std::uint64_t seed, const RunBounds& bounds) const {
  Run run;
  Machine machine(program_, seed);
  machine.log = [&](std::string_view line) { run.output.emplace_back(line); };
  try {
    machine.start(model_->main);
    const End end = machine.run({.steps = bounds.steps.value_or(UINT64_MAX),
                                 .until = bounds.until ? Time::decimal(*bounds.until) : Time::never()});
    run.end = name_of(machine.steps() == bounds.steps ? End::Steps : end);
  } catch (const RunError& error) {
    run.end = "error";
    run.fault = error.diagnostic;
  }
  run.steps = machine.steps();
  run.time = machine.now();
  return run;
}

}  // namespace nupi::test
