#include "diagrams.hpp"

#include "dialects/interaction/automaton.hpp"
#include "dialects/interaction/run_diagram.hpp"

namespace nupi::cli {

std::string Diagram::draw(const Evidence& evidence) const {
  std::vector<uml::RunEntry> run;
  auto remark = evidence.remarks.begin();
  const auto add_remarks = [&](std::size_t done) {
    for (; remark != evidence.remarks.end() && remark->after_steps == done; ++remark) {
      // The diagram does not number its steps, and shows a loop by a frame.
      constexpr std::string_view kRepeats = "the loop can repeat";
      const std::size_t start = remark->text.find(kRepeats);
      run.push_back({.text = remark->text.substr(start == std::string::npos ? 0 : start), .is_remark = true});
    }
  };
  add_remarks(0);
  for (std::size_t done = 0; const Record& record : evidence.steps) {
    run.push_back({.text = label_of(record), .starts_loop = record.starts_loop});
    add_remarks(++done);
  }
  return uml::run_diagram(interaction, run, language);
}

void Diagram::write_automaton(const Search& search, std::ostream& out) const {
  const Edges& edges = search.edges();
  uml::StateGraph graph;
  graph.edges.resize(search.expanded());
  for (StateId state = 0; state < search.expanded(); ++state) {
    for (std::uint64_t edge = edges.offsets[state]; edge < edges.offsets[state + 1]; ++edge) {
      graph.edges[state].push_back({edges.labels[edge], edges.targets[edge]});
      while (graph.labels.size() <= edges.labels[edge])
        graph.labels.emplace_back(search.universe().label(static_cast<LabelId>(graph.labels.size())));
    }
  }
  uml::write_dot(interaction, uml::automaton_of(interaction, graph), out);
}

std::optional<Diagram> diagram_of(const Model& model, std::string_view dialect) {
  if (!is_diagram(dialect)) return std::nullopt;
  const bool is_plantuml = dialect == "plantuml";
  Diagnostics reported_at_load;
  return Diagram{
      (is_plantuml ? uml::read_plantuml : uml::read_mermaid)(model.sources, 0, reported_at_load).value(),
      is_plantuml ? DiagramLanguage::PlantUml : DiagramLanguage::Mermaid};
}

}  // namespace nupi::cli
