#include <set>

#include "analysis/blocks/drawing.hpp"
#include "analysis/report.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "diagrams.hpp"
#include "model_flags.hpp"
#include "support/files.hpp"

namespace nupi::cli {
namespace {

void draw(const Model& model, const std::string& path) {
  if (model.blocks.schemes.empty()) throw Exit(ExitStatus::BadInput, "the model has no scheme to draw");
  FileWriter file(path);
  draw_schemes(model, file.stream());
  file.commit();
}

}  // namespace

ExitStatus check_command(CommandLine& line) {
  std::vector<std::string> paths;
  ModelFlags flags;
  line.positionals("FILE", paths, "Models, each checked by itself; - is standard input");
  std::optional<std::string> drawing;
  line.text({"--draw", "OUT", "Write the model's schemes as a Graphviz DOT graph"}, drawing);
  add_model_flags(line, flags);
  line.parse({"nupi check specs/pass_bdi/printed.pi", "nupi check --json specs/examples/*.pi"});
  if (drawing && paths.size() > 1) line.reject("--draw takes one model");

  LoadOptions options = load_options(flags);
  options.needs_main = false;
  options.all_warnings = !is_diagram(flags.from);  // They would be about its translation.
  Json list = Json::array();
  std::set<std::string> seen;  // Files that share an import would each repeat its faults.
  std::size_t errors = 0;
  std::size_t warnings = 0;
  for (const std::string& path : paths) {
    const auto [model, diagnostics] = load(input_for(path), options);
    for (const Diagnostic& diagnostic : diagnostics) {
      const std::string text = render(diagnostic, model.sources, wants_colour(stderr));
      if (!seen.insert(text).second) continue;
      ++(diagnostic.severity == Severity::Error ? errors : warnings);
      if (flags.json) {
        list.push(to_json(diagnostic, model.sources));
      } else {
        write_err(text);
      }
    }
    if (drawing && !has_errors(diagnostics)) draw(model, *drawing);
  }
  if (flags.json) {
    write_json(Json().set("diagnostics", std::move(list)));
  } else if (errors + warnings > 0) {
    write_err(fmt::format("{}, {}\n", counted(errors, "error"), counted(warnings, "warning")));
  } else if (is_terminal(stderr)) {
    write_err(fmt::format("{} checked, nothing to report\n", counted(paths.size(), "file")));
  }
  return errors > 0 ? ExitStatus::BadInput : ExitStatus::Fine;
}

}  // namespace nupi::cli
