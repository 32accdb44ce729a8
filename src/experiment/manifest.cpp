#include "experiment/manifest.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/files.hpp"

namespace nupi {
namespace {

using Document = nlohmann::ordered_json;

constexpr int kFormat = 1;

// Calls visit(key, field, what people call it) for each field that is stored as it is.
template <class AnyExperiment, class Visit>
void for_each_field(AnyExperiment& experiment, const Visit& visit) {
  visit("nupi", experiment.version, "the version of nupi");
  visit("command", experiment.command, "");
  visit("files", experiment.files, "the model's text");
  visit("dialect", experiment.dialect, "--from");
  visit("main", experiment.main, "--main");
  visit("settings", experiment.settings, "-D");
  visit("added_measures", experiment.added_measures, "--measure");
  visit("sweeps", experiment.sweeps, "--sweep");
  visit("measures", experiment.measures, "the measures");
  visit("seed", experiment.seed, "--seed");
  visit("precision", experiment.precision, "--precision");
  visit("runs", experiment.runs, "--runs");
  visit("steps", experiment.steps, "--steps");
  visit("until", experiment.until, "--until");
  visit("stop", experiment.stop, "--stop");
  visit("sample", experiment.sample, "--sample");
  visit("max_instant", experiment.max_instant, "--max-instant");
}

template <class T>
Document store(const T& value) {
  return value;
}
template <class T>
Document store(const std::optional<T>& value) {
  return value ? Document(*value) : Document();
}
Document store(const std::vector<SourceFile>& files) {
  Document list = Document::array();
  for (const SourceFile& file : files) list.push_back({{"path", file.path}, {"text", file.text}});
  return list;
}
Document store(const std::vector<Sweep>& sweeps) {
  Document list = Document::array();
  for (const Sweep& sweep : sweeps) list.push_back({{"param", sweep.param}, {"values", sweep.values}});
  return list;
}

struct BadCount : std::exception {};

template <class T>
void restore(const Document& from, T& value) {
  from.get_to(value);
}
// The library would turn -1 or 0.5 into a count.
void restore(const Document& from, std::uint64_t& count) {
  if (!from.is_number_unsigned()) throw BadCount();
  from.get_to(count);
}
template <class T>
void restore(const Document& from, std::optional<T>& value) {
  if (!from.is_null()) restore(from, value.emplace());
}
void restore(const Document& from, std::vector<SourceFile>& files) {
  for (const Document& file : from) files.push_back({file.at("path"), file.at("text")});
}
void restore(const Document& from, std::vector<Sweep>& sweeps) {
  for (const Document& sweep : from) sweeps.push_back({sweep.at("param"), sweep.at("values")});
}

std::string dump(const Document& document) {
  return document.dump(1, ' ', false, Document::error_handler_t::replace);
}

bool is_sound(const Manifest& manifest) {
  const auto& [experiment, shard] = manifest;
  return shard.index < shard.count && experiment.runs > 0 && experiment.runs <= kMaxRuns &&
         experiment.points() > 0 && experiment.points() <= kMaxPoints && !experiment.files.empty() &&
         (experiment.precision.empty() || experiment.precision.size() == experiment.measures.size()) &&
         experiment.sample.value_or(1) > 0 && experiment.until.value_or(0) >= 0 &&
         experiment.samples() <= kMaxSamples;
}

// Where the files lie makes no difference.
Experiment without_paths(Experiment experiment) {
  experiment.command.clear();
  for (SourceFile& file : experiment.files) file.path.clear();
  return experiment;
}

}  // namespace

std::string manifest_text(const Manifest& manifest) {
  Document document{{"format", kFormat}, {"shard", manifest.shard.index}, {"shards", manifest.shard.count}};
  for_each_field(manifest.experiment, [&](const char* key, const auto& field, const char* /*name*/) {
    document[key] = store(field);
  });
  return dump(document) + "\n";
}

Manifest read_manifest(const std::filesystem::path& path) {
  Manifest manifest;
  try {
    const Document document = Document::parse(read_file(path));
    if (document.at("format") != kFormat) {
      throw ExperimentError(fmt::format("{} has format {}, and this version of nupi reads only format {}",
                                        path.string(), dump(document.at("format")), kFormat));
    }
    restore(document.at("shard"), manifest.shard.index);
    restore(document.at("shards"), manifest.shard.count);
    for_each_field(manifest.experiment, [&](const char* key, auto& field, const char* /*name*/) {
      restore(document.at(key), field);
    });
  } catch (const Document::exception& error) {
    throw ExperimentError(fmt::format("{} is damaged, or not nupi's: {}", path.string(), error.what()));
  } catch (const BadCount&) {
    throw ExperimentError(path.string() + " is damaged: a count is not a whole number of 0 or more");
  }
  if (!is_sound(manifest)) throw ExperimentError(path.string() + " is damaged: a value is out of range");
  return manifest;
}

std::optional<std::string> difference(const Experiment& a, const Experiment& b) {
  const auto fields_of = [](Experiment experiment) {
    std::vector<std::pair<std::string, std::string>> fields;
    for_each_field(experiment, [&](const char* /*key*/, const auto& field, const char* name) {
      fields.emplace_back(name, dump(store(field)));
    });
    return fields;
  };
  const auto fields = fields_of(without_paths(a));
  const auto others = fields_of(without_paths(b));
  const auto first = std::ranges::mismatch(fields, others).in1;
  return first == fields.end() ? std::nullopt : std::optional(first->first);
}

}  // namespace nupi
