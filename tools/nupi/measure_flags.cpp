#include "measure_flags.hpp"

#include "running.hpp"

namespace nupi::cli {

void add_measure_flags(CommandLine& line, MeasureFlags& flags) {
  line.text({"--stop", "CONDITION", "Stop a run as soon as this holds, such as 'count(Infected) = 0'"},
            flags.stop);
  line.texts({"--measure", "NAME=EXPR", "Add a measure to the model's own"}, flags.measures);
}

LoadOptions load_options(const ModelFlags& model, const MeasureFlags& flags) {
  LoadOptions options = load_options(model);
  // Each needs a name of its own, since a source is read only once.
  for (std::size_t i = 0; i < flags.measures.size(); ++i) {
    const std::string name = i == 0 ? "<--measure>" : "<--measure " + std::to_string(i + 1) + ">";
    options.with.push_back({name, "measure " + flags.measures[i]});
  }
  if (flags.stop) options.measures.push_back(*flags.stop);
  return options;
}

Measures compile_measures(const std::shared_ptr<const Model>& model, const ModelFlags& flags,
                          const CompileOptions& options) {
  try {
    return Measures(model, options);
  } catch (const RunError& error) {
    fail(error.diagnostic, error.fault, model->sources, flags);
  }
}

std::string readings_text(const Model& model, const std::vector<Reading>& readings) {
  std::string text;
  for (std::size_t i = 0; i < readings.size(); ++i) {
    text += model.terms.symbols[model.measures[i].name];
    text += as_number(readings[i]) ? " = " + to_text(readings[i]) + "\n" : " has no value\n";
  }
  return text;
}

Json readings_json(const Model& model, const std::vector<Reading>& readings) {
  const auto to_json = []<class T>(const T& value) {
    if constexpr (std::is_same_v<T, std::monostate>) {
      return Json();
    } else {
      return Json(value);
    }
  };
  Json object = Json::object();
  for (std::size_t i = 0; i < readings.size(); ++i)
    object.set(model.terms.symbols[model.measures[i].name], std::visit(to_json, readings[i]));
  return object;
}

}  // namespace nupi::cli
