#include <fmt/format.h>

#include "analysis/report.hpp"
#include "analysis/spelling.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "logic/bisimulation/equivalence.hpp"
#include "searching.hpp"

namespace nupi::cli {
namespace {

using bisimulation::Bisimilarity;
using bisimulation::Equivalence;
using bisimulation::Question;

// By Bisimilarity, and by Verdict.
constexpr auto kKinds = std::to_array<std::string_view>({"early", "late", "open"});
constexpr auto kAnswers = std::to_array<std::string_view>({"equivalent", "different", "unknown"});
constexpr std::array kStatuses{ExitStatus::Fine, ExitStatus::ModelAtFault, ExitStatus::NoAnswer};

struct EquivFlags {
  std::vector<std::string> subjects;
  ModelFlags model;
  SearchFlags search;
  bisimulation::Relation relation;
  std::vector<std::string> distinct;
};

EquivFlags parse_equiv_flags(CommandLine& line) {
  EquivFlags flags;
  flags.model.open = true;
  std::array<bool, 3> kinds{};
  bool strong = false;
  std::vector<std::string> lists;
  line.positionals("FILE P Q", flags.subjects,
                   "A model and two of its processes; or two models; or a file of queries, with --from");
  line.flag("--strong", strong, "Count every silent step (the default)");
  line.flag("--weak", flags.relation.weak, "Ignore silent steps");
  line.flag("--early", kinds[0], "An input may be answered in another way for each value (the default)");
  line.flag("--late", kinds[1], "An input must be answered in one way for all values");
  line.flag("--open", kinds[2], "Any two names may be made equal at any time");
  line.texts({"--distinct", "A,B", "With --open: these public names are never made equal"}, lists);
  line.flag("--isolate", flags.relation.isolates,
            "With --distinct: keep those names from all other public names too");
  add_limit_flags(line, flags.search);
  add_model_flags(line, flags.model);
  line.parse({"nupi equiv specs/examples/buffer.pi Chain Queue --weak",
              "nupi equiv specs/examples/buffer.pi 'Cell(a, b)' 'Cells(1, a, b)' --open --distinct a,b",
              "nupi equiv specs/dialects/relay.abc --from mwb"});

  if (flags.subjects.size() > 3) line.reject("give FILE P Q, or FILE1 FILE2");
  if (std::ranges::count(kinds, true) > 1) line.reject("give only one of --early, --late and --open");
  if (strong && flags.relation.weak) line.reject("give only one of --strong and --weak");
  if (flags.relation.isolates && lists.empty()) line.reject("--isolate needs --distinct");
  if (!lists.empty() && !kinds[2])
    line.reject("--distinct needs --open: the other relations keep all public names apart");
  if (flags.subjects.size() == 1 && (strong || flags.relation.weak || kinds[0] || kinds[1] || !lists.empty()))
    line.reject("a file's own queries name their relations; to choose one, give FILE P Q, or FILE1 FILE2");
  flags.relation.kind = kinds[2] ? Bisimilarity::Open : kinds[1] ? Bisimilarity::Late : Bisimilarity::Early;
  for (const std::string& list : lists) {
    for (std::size_t at = list.find_first_not_of(", "); at != std::string::npos;
         at = list.find_first_not_of(", ", at)) {
      const std::size_t end = list.find_first_of(", ", at);
      flags.distinct.push_back(list.substr(at, end - at));
      at = end;
    }
  }
  return flags;
}

DefinitionId definition_named(const Model& model, const std::string& name) {
  const Symbols& symbols = model.terms.symbols;
  const auto found = std::ranges::find(model.definitions, symbols.find(name), &Definition::name);
  if (found == model.definitions.end()) {
    throw Exit(ExitStatus::BadInput, fmt::format("there is no definition '{}'{}", name,
                                                 speller_of(model.definitions, symbols).hint(name)));
  }
  std::vector<std::string> parameters;
  for (const BinderId binder : model.terms.ids(found->parameters)) {
    const Symbol parameter = model.terms.binders[binder].name;
    parameters.push_back(parameter == kNone ? "x" : symbols[parameter]);
  }
  if (!parameters.empty()) {
    throw Exit(ExitStatus::BadInput,
               fmt::format("'{0}' has parameters, so give it arguments, as in '{0}({1})'", name,
                           fmt::join(parameters, ", ")));
  }
  return static_cast<DefinitionId>(found - model.definitions.begin());
}

// P and Q are the names of definitions, or terms, which get definitions of their own.
Model load_processes(const EquivFlags& flags, Question& question) {
  LoadOptions options = load_options(flags.model);
  options.needs_main = false;
  question.titles = {flags.subjects[1], flags.subjects[2]};
  std::array<std::string, 2> names = question.titles;
  for (std::size_t side = 0; side < 2; ++side) {
    std::string& name = names[side];
    const bool is_term = name == "0" || name == "tau" ||
                         name.find_first_of("(<[.|+!; ") != std::string::npos ||
                         name.find("⟨") != std::string::npos;
    if (!is_term) continue;
    // One definition for both makes them the same state.
    if (side == 1 && name == question.titles[0]) {
      name = names[0];
      break;
    }
    const std::string term = std::exchange(name, side == 0 ? "Left''" : "Right''");
    options.with.push_back({side == 0 ? "<P>" : "<Q>", fmt::format("def {} = {}", name, term)});
  }
  // A sentence about a long term is hard to follow.
  if (std::ranges::any_of(question.titles, [](const std::string& title) {
        return title.find_first_of(".|+;") != std::string::npos;
      }))
    question.titles = {"Left", "Right"};
  Model model = load_model(flags.subjects[0], flags.model, options);
  question.sides = {definition_named(model, names[0]), definition_named(model, names[1])};
  return model;
}

// A setting goes to each file that has its param. One that neither has stays an error.
std::array<LoadOptions, 2> options_for_two(const EquivFlags& flags) {
  std::array<LoadOptions, 2> options{load_options(flags.model), load_options(flags.model)};
  if (flags.model.settings.empty()) return options;
  std::array<Model, 2> models;
  for (std::size_t side = 0; side < 2; ++side) {
    options[side].settings.clear();
    models[side] = load(input_for(flags.subjects[side]), options[side]).model;
  }
  for (const std::string& setting : flags.model.settings) {
    const auto has = [&](const Model& model) {
      return std::ranges::count(model.params, model.terms.symbols.find(setting.substr(0, setting.find('='))),
                                &Param::name) > 0;
    };
    for (std::size_t side = 0; side < 2; ++side) {
      if (has(models[side]) || !has(models[1 - side])) options[side].settings.push_back(setting);
    }
  }
  return options;
}

Model load_files(const EquivFlags& flags, Question& question) {
  const std::array<LoadOptions, 2> options = options_for_two(flags);
  Model model = load_model(flags.subjects[0], flags.model, options[0]);
  question.sides = {model.main,
                    bisimulation::join_models(model, load_model(flags.subjects[1], flags.model, options[1]))};
  question.titles = {flags.subjects[0], flags.subjects[1]};
  return model;
}

struct Answer {
  Equivalence::Verdict verdict;
  std::string text;
  Json json;
};

// For a verdict other than "equivalent".
std::string reason_of(const Equivalence& result, const Question& question) {
  constexpr std::size_t kMostShown = 40;
  if (result.verdict == Equivalence::Verdict::Unknown) {
    const bool spent =
        question.budgeted && (result.cutoff == Cutoff::States || result.cutoff == Cutoff::Memory);
    return fmt::format(
        "The search found no difference, but is not complete: {}.\n",
        spent ? "it used up the default budget, and a side may have endlessly many states.\n"
                "To search further, set a limit of your own: --max-time, --max-states or --max-memory"
              : cause_of(result.cutoff));
  }
  std::string text;
  if (const auto& distinction = result.distinction) {
    text = fmt::format("{} satisfies this formula, and {} does not:\n  {}\n",
                       question.titles[distinction->holds_for], question.titles[1 - distinction->holds_for],
                       distinction->formula);
  }
  const std::size_t count = result.moves.size();
  if (count > 0) text += "A way to tell them apart:\n";
  for (std::size_t i = 0; i < count; ++i) {
    if (i == kMostShown / 2 && count > kMostShown) {
      text += "  ... (--json lists all)\n";
      i = count - kMostShown / 2;
    }
    text += fmt::format("  {}. {}\n", i + 1, result.moves[i]);
  }
  return text;
}

Answer answer(const Model& model, Question question, const EquivFlags& flags) {
  question.untimed = flags.search.untimed;
  question.budgeted = flags.search.max_states == UINT64_MAX && !flags.search.memory && !flags.search.seconds;
  Equivalence result;
  try {
    Progress progress;
    result = decide_equivalence(model, question, limits_for(flags.search.memory),
                                search_options(flags.search, progress));
  } catch (const RunError& error) {
    fail(error.diagnostic, error.fault, model.sources, flags.model);
  }
  if (result.limit) print_diagnostics({*result.limit}, model.sources);

  const std::string relation = fmt::format("{} {}", question.relation.weak ? "weak" : "strong",
                                           kKinds[static_cast<std::size_t>(question.relation.kind)]);
  const std::string_view verdict = kAnswers[static_cast<std::size_t>(result.verdict)];
  std::string reason = result.verdict == Equivalence::Verdict::Equivalent ? "" : reason_of(result, question);
  Answer made{
      result.verdict,
      fmt::format(
          "{}: {} and {}, by {} bisimilarity{}{}{} ({}, {})\n{}", verdict, question.titles[0],
          question.titles[1], relation, question.untimed ? ", untimed" : "",
          result.distinct.size() > 1 ? ", keeping apart " : "",
          fmt::join(std::span(result.distinct).first(result.distinct.size() > 1 ? result.distinct.size() : 0),
                    ", "),
          counted(result.states, "state"), counted(result.pairs, "pair"), reason)};
  if (!reason.empty()) reason.pop_back();
  const auto& distinction = result.distinction;
  made.json.set("relation", relation)
      .set("verdict", verdict)
      .set("reason", reason.empty() ? Json() : Json(reason))
      .set("formula", distinction ? Json(distinction->formula) : Json())
      .set("holds_for", distinction ? Json(question.titles[distinction->holds_for]) : Json())
      .set("moves", result.moves)
      .set("distinct", result.distinct)
      .set("states", result.states)
      .set("pairs", result.pairs);
  return made;
}

ExitStatus answer_queries(const CommandLine& line, const EquivFlags& flags) {
  LoadOptions options = load_options(flags.model);
  options.needs_main = false;
  const Model model = load_model(flags.subjects[0], flags.model, options);
  if (model.queries.empty())
    line.reject("this file asks no question of its own; give FILE P Q, or FILE1 FILE2");

  std::optional<Answer> worst;
  Json all = Json::array();
  const auto status = [](const Answer& one) { return kStatuses[static_cast<std::size_t>(one.verdict)]; };
  for (const EquivalenceQuery& query : model.queries) {
    const Symbols& symbols = model.terms.symbols;
    Answer one =
        answer(model,
               {{definition_named(model, symbols[query.left]), definition_named(model, symbols[query.right])},
                {"Left", "Right"},
                {Bisimilarity::Open, query.weak, true},
                query.distinct},
               flags);
    if (!flags.model.json)
      write_out(fmt::format("{}: {}\n{}", model.sources.place(query.span), query.text, one.text));
    flush_out();
    all.push(Json(one.json).set("query", query.text).set("line", model.sources.position(query.span).line));
    if (!worst || worse(status(*worst), status(one)) != status(*worst)) worst = std::move(one);
  }
  if (flags.model.json) write_json(worst->json.set("queries", all));
  return status(*worst);
}

}  // namespace

ExitStatus equiv_command(CommandLine& line) {
  const EquivFlags flags = parse_equiv_flags(line);
  if (flags.subjects.size() == 1) return answer_queries(line, flags);

  Question question{.relation = flags.relation};
  const Model model =
      flags.subjects.size() == 2 ? load_files(flags, question) : load_processes(flags, question);
  for (const std::string& name : flags.distinct) {
    question.distinct.push_back(model.terms.symbols.find(name));
    if (question.distinct.back() == kNone)
      line.reject(fmt::format("--distinct: the model has no name '{}'", name));
  }
  const Answer made = answer(model, question, flags);
  if (flags.model.json) {
    write_json(made.json);
  } else {
    write_out(made.text);
  }
  return kStatuses[static_cast<std::size_t>(made.verdict)];
}

}  // namespace nupi::cli
