// Driving a stepper in a line or two.
#pragma once

#include <unistd.h>

#include <set>

#include "stepper/state_text.hpp"
#include "stepper/stepper.hpp"
#include "support/catch.hpp"
#include "support/run.hpp"

namespace nupi::test {

using Texts = std::vector<std::string>;

inline std::string joined(const Texts& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

inline Stepper stepper_for(const std::string& text, std::uint64_t seed = 1, bool untimed = false) {
  const Input input{"m.pi", text};
  return Stepper({input, {}, seed, untimed}, std::make_shared<const Model>(load_model(input)));
}

inline std::string state_of(const Stepper& stepper) { return joined(state_text(*stepper.scene())); }

inline Texts enabled(const Stepper& stepper) {
  const auto scene = stepper.scene();
  Texts texts;
  for (const Move& move : Moves(scene->machine()).all()) texts.push_back(sentence_of(scene->preview(move)));
  return texts;
}

inline void take_number(Stepper& stepper, std::uint64_t number, const std::string& drawn = "") {
  stepper.take(Moves(stepper.scene()->machine()).page(number - 1, 1).at(0), drawn);
}

inline Texts trace_of(const Stepper& stepper) {
  Texts lines;
  stepper.save([&](const Record& record) { lines.push_back(to_json(record).dump()); });
  return lines;
}

// By way of a file, and with another seed. Throws "step: reason" if the trace does not fit.
inline Stepper replayed(const Stepper& original, const std::string& model) {
  const auto path =
      std::filesystem::temp_directory_path() / ("nupi-test-" + std::to_string(::getpid()) + ".jsonl");
  TraceWriter writer(path, original.header());
  original.save([&](const Record& record) { writer.write(record); });
  writer.commit();
  TraceReader reader(path);
  std::filesystem::remove(path);
  Stepper stepper = stepper_for(model, reader.header().seed + 1, reader.header().untimed);
  if (const auto parting = stepper.replay(reader))
    throw std::runtime_error(std::to_string(parting->record.step) + ": " + parting->reason);
  return stepper;
}

}  // namespace nupi::test
