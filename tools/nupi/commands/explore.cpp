#include "commands.hpp"
#include "console.hpp"
#include "diagrams.hpp"
#include "logic/bisimulation/open_graph.hpp"
#include "logic/formulas.hpp"
#include "searching.hpp"
#include "space/reports.hpp"
#include "support/files.hpp"

namespace nupi::cli {

ExitStatus explore_command(CommandLine& line) {
  std::string path;
  ModelFlags model_flags;
  SearchFlags flags;
  std::optional<std::string> out;
  line.positional("FILE", path, "The model; - is standard input");
  line.text({"--out", "GRAPH", "Write the graph, as DOT (.dot) or in the Aldebaran format (.aut)"}, out);
  line.flag("--open", model_flags.open,
            "Build the labelled graph, in which the environment sends and receives too");
  add_search_flags(line, flags);
  add_model_flags(line, model_flags);
  line.parse({"nupi explore specs/examples/peterson.pi",
              "nupi explore specs/examples/philosophers.pi -D N=3 --out graph.dot"});
  if (out && !out->ends_with(".dot") && !out->ends_with(".aut"))
    line.reject("the name after --out must end in .dot or .aut");

  const auto model = std::make_shared<const Model>(load_model(path, model_flags));
  std::optional<FileWriter> file;
  if (out) file.emplace(*out);
  Progress progress;
  SearchOptions options = search_options(flags, progress);
  if (out) {
    options.keep_edges = options.keep_labels = true;
    options.jobs = 1;  // So that the states have the same numbers each time.
  }

  Survey survey;
  const auto write = [&](const GraphView& graph) {
    if (!file || survey.error) return;
    (out->ends_with(".dot") ? write_dot : write_aldebaran)(graph, file->stream());
    file->commit();
  };
  try {
    if (model_flags.open) {
      bisimulation::OpenGraph graph(bisimulation::prepare_subjects(*model, {model->main}, {flags.untimed}),
                                    limits_for(flags.memory), options);
      survey = graph.survey();
      write(graph.view());
    } else {
      Universe universe(compile(model, state_options(*model)), {}, flags.untimed, limits_for(flags.memory));
      Search search(universe, options);
      while (search.advance()) {
      }
      survey = survey_of(search);
      const std::optional<Diagram> diagram = diagram_of(*model, model_flags.from);
      if (diagram && file && out->ends_with(".dot") && !survey.error) {
        diagram->write_automaton(search, file->stream());
        file->commit();
      } else {
        write(view_of(search));
      }
    }
  } catch (const RunError& error) {
    fail(error.diagnostic, error.fault, model->sources, model_flags);
  }
  progress.clear();
  if (survey.error) fail(error_with_run(survey), Fault::Error, model->sources, model_flags);

  if (model_flags.json) {
    write_json(counts_json(survey));
  } else {
    write_out(counts_text(survey) + (survey.complete ? "\n" : " so far\n"));
  }
  flush_out();
  report_cutoff(survey, model->sources);
  return survey.complete ? ExitStatus::Fine : ExitStatus::NoAnswer;
}

}  // namespace nupi::cli
