#pragma once

#include "analysis/load.hpp"
#include "program/compile.hpp"
#include "stepper/recorder.hpp"
#include "support/catch.hpp"

namespace nupi::test {

inline Machine started(const std::string& text, std::uint64_t seed = 1) {
  Loaded loaded = load({"m.pi", text});
  for (const Diagnostic& diagnostic : loaded.diagnostics) {
    if (diagnostic.severity == Severity::Error) FAIL(render(diagnostic, loaded.model.sources));
  }
  const auto model = std::make_shared<const Model>(std::move(loaded.model));
  Machine machine(compile(model), seed);
  machine.start(model->main);
  return machine;
}

inline std::vector<std::string> sentences(Machine& machine, const std::vector<Move>& moves) {
  Narrator narrator;
  std::vector<std::string> texts;
  texts.reserve(moves.size());
  for (const Move& move : moves) texts.push_back(sentence_of(narrator.preview(machine, move)));
  return texts;
}

}  // namespace nupi::test
