#include "model_flags.hpp"

#include <utility>

#include "console.hpp"
#include "exit_status.hpp"
#include "support/files.hpp"

namespace nupi::cli {
namespace {

namespace fs = std::filesystem;

// An installed command has its own copy; one that runs from its build folder uses the source tree's.
fs::path bundled_library() {
  std::error_code error;
  const fs::path executable = fs::read_symlink("/proc/self/exe", error);
  const fs::path installed = executable.parent_path().parent_path() / "share/nupi/specs";
  return !error && fs::is_directory(installed, error) ? installed : fs::path(NUPI_SOURCE_SPECS);
}

}  // namespace

void add_model_flags(CommandLine& line, ModelFlags& flags) {
  line.texts({"-D", "NAME=VALUE", "Set a param"}, flags.settings);
  line.text({"--main", "NAME", "Start at this definition, not at Main"}, flags.main);
  line.texts({"--with", "FILE", "Add this file's declarations and overrides"}, flags.with);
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
  return options;
}

Model load_model(const std::string& path, const ModelFlags& flags, const LoadOptions& options) {
  Loaded loaded = load(input_for(path), options);
  print_diagnostics(loaded.diagnostics, loaded.model.sources);
  if (!has_errors(loaded.diagnostics)) return std::move(loaded.model);
  if (flags.json) write_json(Json().set("diagnostics", to_json(loaded.diagnostics, loaded.model.sources)));
  throw Exit(ExitStatus::BadInput);
}

Model load_model(const std::string& path, const ModelFlags& flags) {
  return load_model(path, flags, load_options(flags));
}

}  // namespace nupi::cli
