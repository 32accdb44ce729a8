#include "logic/verify.hpp"

#include <fmt/core.h>

#include <sstream>

#include "analysis/report.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "diagrams.hpp"
#include "searching.hpp"
#include "stepper/trace.hpp"
#include "support/files.hpp"

namespace nupi::cli {
namespace {

constexpr std::string_view kNoDeadlock = "AG not deadlock";

struct VerifyFlags {
  std::string path;
  ModelFlags model;
  SearchFlags search;
  std::vector<std::string> formulas;
  std::vector<std::string> names;
  std::optional<std::string> trace;
  std::optional<std::string> diagram;
};

VerifyFlags parse_verify_flags(CommandLine& line) {
  VerifyFlags flags;
  line.positional("FILE", flags.path, "The model; - is standard input");
  line.texts({"--ctl", "FORMULA", "Check this formula, and not the file's properties"}, flags.formulas);
  line.texts({"--property", "NAME", "Check only this property of the file"}, flags.names);
  line.text(
      {"--trace", "OUT", "Write the first counterexample, or else the first witness, for 'step --replay'"},
      flags.trace);
  line.text({"--diagram", "OUT", "Write that run as a sequence diagram, if the model is one"}, flags.diagram);
  add_search_flags(line, flags.search);
  add_model_flags(line, flags.model);
  line.parse(
      {"nupi verify specs/examples/peterson.pi",
       "nupi verify specs/examples/peterson_broken.pi --ctl 'AG count(Critical) <= 1' --trace why.jsonl"});
  return flags;
}

// The last extra property is freedom from deadlock, which stands in when nothing else is asked.
std::vector<Property> chosen_properties(const Model& model, const VerifyFlags& flags) {
  std::vector<Property> chosen(model.extra_properties.begin(), model.extra_properties.end() - 1);
  for (const std::string& name : flags.names) {
    const auto found = std::ranges::find(model.properties, model.terms.symbols.find(name), &Property::name);
    if (found == model.properties.end())
      throw Exit(ExitStatus::BadInput, fmt::format("the model has no property '{}'", name));
    chosen.push_back(*found);
  }
  if (chosen.empty()) chosen = model.properties;
  if (chosen.empty()) chosen = model.extra_properties;
  return chosen;
}

// It is seldom meant, and it can make liveness hold by leaving too few paths.
void warn_of_joint_fairness(const Model& model) {
  Diagnostics warnings;
  for (const Fairness& fairness : model.fairness) {
    if (fairness.condition != kNone || model.terms.exprs[fairness.goal].kind != ExprKind::ForAll) continue;
    report_warning(warnings, "joint-fairness", fairness.span,
                   "this is one constraint, which needs all the instances to hold in the same state")
        .notes.push_back({"for one constraint for each value, write 'fairness forall i in 1..N: true => f'"});
  }
  print_diagnostics(warnings, model.sources);
}

// A long run is shown by its two ends.
std::string evidence_text(const Evidence& evidence, const Program& program) {
  constexpr std::size_t kShownAtEachEnd = 40;
  const std::size_t count = evidence.steps.size();
  std::string text;
  auto remark = evidence.remarks.begin();
  for (std::size_t done = 0;; ++done) {
    for (; remark != evidence.remarks.end() && remark->after_steps == done; ++remark)
      text += fmt::format("       {}\n", remark->text);
    if (done == count) break;
    const Record& record = evidence.steps[done];
    if (record.starts_loop) text += "       the loop starts here\n";
    if (done < kShownAtEachEnd || done + kShownAtEachEnd >= count) {
      const bool later = record.time != (done == 0 ? 0 : evidence.steps[done - 1].time);
      text += fmt::format("{:>5}. {}{}\n", record.step, later ? fmt::format("at time {}, ", record.time) : "",
                          text_of(record));
    } else if (done == kShownAtEachEnd) {
      text += fmt::format("       ... {} more, which --trace writes out ...\n",
                          counted(count - 2 * kShownAtEachEnd, "step"));
    }
  }
  Leftovers stuck = evidence.stuck;
  stuck.at_rest = 0;
  std::istringstream lines(leftovers_text(stuck, program));
  for (std::string line; std::getline(lines, line);) text += fmt::format("       {}\n", line);
  return text;
}

std::string finding_text(const Finding& finding, const Program& program,
                         const std::optional<Diagram>& diagram, bool with_witness) {
  std::string text = fmt::format("{}: {}", finding.name, name_of(finding.verdict));
  if (finding.vacuity) text += fmt::format(", but is vacuous: {}", *finding.vacuity);
  if (!finding.evidence) return text + "\n";
  const std::string run =
      diagram ? diagram->draw(*finding.evidence) : evidence_text(*finding.evidence, program);
  if (finding.verdict == Verdict::Fails) return text + "\n" + run;
  text += fmt::format(", with a witness of {}\n", counted(finding.evidence->steps.size(), "step"));
  return with_witness ? text + run : text;
}

Json finding_json(const Finding& finding, const std::optional<Diagram>& diagram) {
  Json trace;
  Json remarks = Json::array();
  if (finding.evidence) {
    trace = Json::array();
    for (const Record& record : finding.evidence->steps) trace.push(to_json(record));
    for (const auto& [steps, text] : finding.evidence->remarks)
      remarks.push(Json().set("after_steps", steps).set("text", text));
  }
  Json object;
  object.set("name", finding.name)
      .set("verdict", name_of(finding.verdict))
      .set("vacuous", finding.vacuity.has_value());
  object.set("vacuity", finding.vacuity).set("trace", std::move(trace)).set("remarks", std::move(remarks));
  if (diagram && finding.evidence) object.set("diagram", diagram->draw(*finding.evidence));
  return object;
}

const Evidence* evidence_to_save(const Verification& result) {
  for (const Verdict verdict : {Verdict::Fails, Verdict::Holds}) {
    for (const Finding& finding : result.findings) {
      if (finding.verdict == verdict && finding.evidence) return &*finding.evidence;
    }
  }
  return nullptr;
}

void save_trace(TraceWriter& writer, const Verification& result) {
  const Evidence* evidence = evidence_to_save(result);
  if (evidence == nullptr && !result.survey.error) {
    write_err("No trace was written, since there is no counterexample or witness.\n");
    return;
  }
  for (const Record& record : result.survey.error ? result.survey.run_to_error : evidence->steps)
    writer.write(record);
  writer.commit();
}

void save_diagram(const std::string& path, const Diagram& diagram, const Verification& result) {
  if (const Evidence* evidence = evidence_to_save(result)) {
    write_file(path, diagram.draw(*evidence));
  } else {
    write_err("No diagram was written, since there is no counterexample or witness.\n");
  }
}

ExitStatus print_findings(const Verification& result, const Formulas& formulas,
                          const std::optional<Diagram>& diagram, const VerifyFlags& flags) {
  const bool json = flags.model.json;
  // A file's whole list reads best at one line for each success.
  const bool with_witnesses = !flags.formulas.empty() || !flags.names.empty() || result.findings.size() == 1;
  const Survey& survey = result.survey;
  ExitStatus status = ExitStatus::Fine;
  Json list = Json::array();
  for (const Finding& finding : result.findings) {
    if (finding.verdict != Verdict::Holds)
      status =
          worse(status, finding.verdict == Verdict::Fails ? ExitStatus::ModelAtFault : ExitStatus::NoAnswer);
    if (json) {
      list.push(finding_json(finding, diagram));
      if (finding.vacuity)
        write_err(fmt::format("warning: {} is vacuous: {}\n", finding.name, *finding.vacuity));
    } else {
      write_out(finding_text(finding, *formulas.program, diagram, with_witnesses));
    }
  }
  if (json) write_json(counts_json(survey).set("properties", std::move(list)));

  flush_out();  // So that the summary comes last where both streams go to one place.
  const std::string_view extent = survey.complete                    ? ""
                                  : survey.cutoff == Cutoff::Decided ? " when all was decided"
                                                                     : " so far";
  write_err(fmt::format("{}{}\n", counts_text(survey), extent));
  const auto asks = [](const Formula& formula) {
    return formula.kind == FormulaKind::Deadlock && formula.source != kNone;
  };
  if (survey.deadlocks > 0 && std::ranges::none_of(formulas.all, asks)) {
    write_err(fmt::format(
        "warning: the model can deadlock, and no property asks about that; --ctl '{}' shows how\n",
        kNoDeadlock));
  }
  report_cutoff(survey, formulas.program->model->sources);
  return status;
}

}  // namespace

ExitStatus verify_command(CommandLine& line) {
  const VerifyFlags flags = parse_verify_flags(line);
  LoadOptions options = load_options(flags.model);
  options.formulas = flags.formulas;
  options.formulas.emplace_back(kNoDeadlock);
  const auto model = std::make_shared<const Model>(load_model(flags.path, flags.model, options));
  warn_of_joint_fairness(*model);
  const std::optional<Diagram> diagram = diagram_of(*model, flags.model.from);
  if (flags.diagram && !diagram) line.reject("--diagram needs --from plantuml or --from mermaid");
  std::optional<TraceWriter> writer;
  if (flags.trace) {
    writer.emplace(*flags.trace, TraceHeader{.model = flags.path,
                                             .settings = flags.model.settings,
                                             .with = flags.model.with,
                                             .main = flags.model.main,
                                             .untimed = flags.search.untimed,
                                             .from = flags.model.from});
  }

  try {
    const Formulas formulas = ground(model, chosen_properties(*model, flags));
    Progress progress;
    const Verification result = verify(formulas, flags.search.untimed, limits_for(flags.search.memory),
                                       search_options(flags.search, progress));
    progress.clear();
    if (writer) save_trace(*writer, result);
    if (result.survey.error) fail(error_with_run(result.survey), Fault::Error, model->sources, flags.model);
    if (flags.diagram) save_diagram(*flags.diagram, *diagram, result);
    return print_findings(result, formulas, diagram, flags);
  } catch (const RunError& error) {
    fail(error.diagnostic, error.fault, model->sources, flags.model);
  }
}

}  // namespace nupi::cli
