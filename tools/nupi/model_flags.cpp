#include "model_flags.hpp"

#include <fmt/format.h>

#include <utility>

#include "console.hpp"
#include "dialects/dialects.hpp"
#include "exit_status.hpp"
#include "support/files.hpp"

namespace nupi::cli {
namespace {

namespace fs = std::filesystem;

}  // namespace

std::string dialect_list() {
  std::vector<std::string> entries;
  for (const Dialect& dialect : dialects())
    entries.push_back(fmt::format("{} ({})", dialect.name, dialect.tools));
  return fmt::to_string(fmt::join(entries, ", "));
}

// An installed command has its own copy; one that runs from its build folder uses the source tree's.
fs::path bundled_library() {
  std::error_code error;
  const fs::path executable = fs::read_symlink("/proc/self/exe", error);
  const fs::path installed = executable.parent_path().parent_path() / "share/nupi/specs";
  return !error && fs::is_directory(installed, error) ? installed : fs::path(NUPI_SOURCE_SPECS);
}

void add_model_flags(CommandLine& line, ModelFlags& flags) {
  line.texts({"-D", "NAME=VALUE", "Set a param"}, flags.settings);
  line.text({"--main", "NAME", "Start at this definition, not at Main"}, flags.main);
  line.texts({"--with", "FILE", "Add this file's declarations and overrides"}, flags.with);
  std::vector<std::string> names;
  for (const Dialect& dialect : dialects()) names.emplace_back(dialect.name);
  line.choice({"--from", "DIALECT", fmt::format("The model's notation: {}", fmt::join(names, ", "))},
              flags.from, names);
  line.flag("--json", flags.json, "Print the result as one JSON object");
}

Input input_for(const std::string& path) {
  if (path != "-") return {path};
  static const std::string text = read_standard_input();
  return {"<stdin>", text};
}

LoadOptions load_options(const ModelFlags& flags) {
  LoadOptions options{.settings = flags.settings, .main = flags.main, .library = bundled_library()};
  for (const std::string& path : flags.with) options.with.push_back(input_for(path));
  if (const Dialect* dialect = find_dialect(flags.from)) options.reader = dialect->read;
  options.dialect = flags.from;
  options.syntax_advice = "if this is another tool's model, name its dialect with --from: " + dialect_list();
  return options;
}

Model load_model(const std::string& path, const ModelFlags& flags, const LoadOptions& options) {
  Loaded loaded = load(input_for(path), options);
  if (flags.open)
    std::erase_if(loaded.diagnostics, [](const Diagnostic& found) { return found.code == "no-sender"; });
  print_diagnostics(loaded.diagnostics, loaded.model.sources);
  if (!has_errors(loaded.diagnostics)) return std::move(loaded.model);
  if (flags.json) write_json(Json().set("diagnostics", to_json(loaded.diagnostics, loaded.model.sources)));
  throw Exit(ExitStatus::BadInput);
}

Model load_model(const std::string& path, const ModelFlags& flags) {
  return load_model(path, flags, load_options(flags));
}

}  // namespace nupi::cli
