#include "space/reports.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "program/value_text.hpp"
#include "support/dot.hpp"
#include "syntax/print.hpp"

namespace nupi {
namespace {

bool has_site(const Shape& shape) {
  return shape.header.kind == ShapeKind::Waiting || shape.header.kind == ShapeKind::Sequel;
}

// A shape's first site, and the variables there as text, with the private names that `name_of` gives for
// holes.
struct Glimpse {
  SiteId site;
  std::vector<std::string> values;
  bool is_all = true;  // It is not just one branch of a general choice.
};

Glimpse glimpse(const Universe& universe, ShapeId shape,
                const std::function<std::string(std::uint32_t)>& name_of) {
  const Program& program = *universe.program;
  ShapeCode code;
  code.read(universe, shape);
  Heap heap = program.heap;
  std::map<NameId, std::uint32_t> holes;
  const Word* next = nullptr;
  Glimpse seen{first_site(code, &next)};
  seen.is_all = next == code.body.data() + 1;
  for (std::uint32_t i = 0; i < program.sites[seen.site].variables.size; ++i) {
    const Value value = unflatten(
        heap, next, [&](std::uint32_t hole) { return holes.emplace(heap.fresh(kNone), hole).first->first; });
    seen.values.push_back(value_text(heap, value, [&](NameId name) { return name_of(holes.at(name)); }));
  }
  return seen;
}

const std::string& variable_name(const Program& program, const Site& site, std::size_t index) {
  static const std::string wildcard = "_";
  const Terms& terms = program.model->terms;
  const Symbol name = terms.binders[program.variables_of(site)[index]].name;
  return name == kNone ? wildcard : terms.symbols[name];
}

// "2 x Think: up[i]<> where i = 1"
std::string particle_text(const Universe& universe, const Particle& particle,
                          std::span<const std::uint32_t> names) {
  const std::uint32_t copies = particle.copies;
  const Program& program = *universe.program;
  const Glimpse seen = glimpse(universe, particle.shape->id,
                               [&](std::uint32_t hole) { return fmt::format("#{}", names[hole] + 1); });
  const Site& site = program.sites[seen.site];
  std::vector<std::string> prefixes;
  for (const Branch& branch : program.branches_of(site))
    prefixes.push_back(print_prefix(program.model->terms, branch.prefix));
  const char* const form = site.kind == SiteKind::Prefixes ? "" : site.kind == SiteKind::Sequel ? "; " : "!";
  std::string text = fmt::format("{}{}: {}{}{}", copies > 1 ? fmt::format("{} x ", copies) : "",
                                 program.name_of(site.definition), form, fmt::join(prefixes, " + "),
                                 prefixes.empty() ? "..." : "");
  for (std::size_t i = 0; i < seen.values.size(); ++i) {
    text +=
        fmt::format("{}{} = {}", i == 0 ? " with " : ", ", variable_name(program, site, i), seen.values[i]);
  }
  if (!seen.is_all) text += ", among other branches";
  if (particle.shape->first_timer)
    text += fmt::format(" ({} left)", particle.shape->first_timer->to_nine_places().value());
  return text;
}

// What waits at each site in some of the states from `first` up to `last`.
struct Census {
  std::map<SiteId, std::uint64_t> most;
  std::map<std::pair<SiteId, std::size_t>, std::set<std::string>> values;  // By site and variable.
};

Census take_census(const Search& search, StateId first, StateId last) {
  constexpr StateId kSample = 200;
  constexpr std::size_t kMostShapes = 5000;
  Expander expander(search.universe());
  Census census;
  std::map<ShapeId, SiteId> sites;
  for (std::uint64_t state = first; state < last && sites.size() < kMostShapes;
       state += (last - first) / kSample + 1) {
    std::map<SiteId, std::uint64_t> counts;
    const auto count_molecule = [&](const Particles& molecule, std::uint32_t copies) {
      for (const Particle& particle : molecule.items) {
        if (!has_site(*particle.shape)) continue;
        const auto [known, is_new] = sites.try_emplace(particle.shape->id);
        if (is_new) {
          const Glimpse seen =
              glimpse(search.universe(), particle.shape->id, [](std::uint32_t /*hole*/) { return "#"; });
          known->second = seen.site;
          for (std::size_t i = 0; i < seen.values.size(); ++i)
            census.values[{seen.site, i}].insert(seen.values[i]);
        }
        counts[known->second] += std::uint64_t{copies} * particle.copies;
      }
    };
    expander.for_each_molecule(search.table()[static_cast<StateId>(state)], count_molecule);
    for (const auto& [site, count] : counts) census.most[site] = std::max(census.most[site], count);
  }
  return census;
}

Note pile_note(const Program& program, const Site& site, std::uint64_t count) {
  const Terms& terms = program.model->terms;
  const auto branches = program.branches_of(site);
  const std::uint32_t line = program.model->sources.position(program.span_of(site.term)).line;
  const std::string what =
      branches.size() == 1 && branches[0].kind == BranchKind::Output
          ? fmt::format("messages on '{}'", print_expr(terms, terms.processes[branches[0].prefix].subject))
          : fmt::format("processes of {}", program.name_of(site.definition));
  return {fmt::format("{} pile up at line {}: {} so far", what, line, count), program.span_of(site.term)};
}

}  // namespace

std::string particles_text(const Universe& universe, const Particles& particles) {
  std::vector<std::string> lines;
  for (const Particle& particle : particles.items) {
    if (particle.shape->header.kind == ShapeKind::Clock)
      lines.push_back(fmt::format("now = {}", particle.shape->header.time.to_nine_places().value()));
    if (has_site(*particle.shape))
      lines.push_back(particle_text(universe, particle, particles.names_of(particle)));
  }
  std::ranges::sort(lines);
  return lines.empty() ? "0" : fmt::format("{}", fmt::join(lines, "\n"));
}

GraphView view_of(const Search& search) {
  const auto node = [&search, expander = std::make_shared<Expander>(search.universe())](StateId state,
                                                                                        bool described) {
    Particles all;
    bool at_rest = true;
    const auto add = [&](const Particles& molecule, std::uint32_t copies) {
      if (described) all.append_copies(molecule, copies);
      at_rest &= molecule.at_rest();
    };
    const auto targets = search.edges().from(state);
    if (described || targets.empty()) expander->for_each_molecule(search.table()[state], add);
    return GraphView::Node{
        described ? particles_text(search.universe(), all) : "", targets.empty() && !at_rest,
        std::ranges::any_of(targets, [&](StateId target) { return target >= search.expanded(); })};
  };
  const auto for_each_edge = [&search](const GraphView::Visit& visit) {
    const Edges& edges = search.edges();
    for (StateId state = 0; state < search.expanded(); ++state) {
      for (std::uint64_t edge = edges.offsets[state]; edge < edges.offsets[state + 1]; ++edge) {
        if (edges.targets[edge] < search.expanded())
          visit(state, search.universe().label(edges.labels[edge]), edges.targets[edge]);
      }
    }
  };
  return {search.expanded(), node, for_each_edge};
}

void write_dot(const GraphView& graph, std::ostream& out) {
  constexpr StateId kMostDescribed = 2000;  // No larger picture can be read, so its states are only numbered.
  const bool described = graph.states <= kMostDescribed;
  out << "digraph states {\n  node [shape=box, style=rounded, fontname=Helvetica, fontsize=10];\n"
         "  edge [fontname=Helvetica, fontsize=10];\n";
  for (StateId state = 0; state < graph.states; ++state) {
    const auto [text, stuck, cut] = graph.node(state, described);
    out << fmt::format("  {} [label={}{}{}{}];\n", state,
                       dot_quoted(described ? text : std::to_string(state)), state == 0 ? ", penwidth=2" : "",
                       stuck ? ", color=red" : "", cut ? ", style=\"rounded,dashed\"" : "");
  }
  graph.for_each_edge([&](StateId from, std::string_view label, StateId to) {
    out << fmt::format("  {} -> {} [label={}];\n", from, to, dot_quoted(label));
  });
  out << "}\n";
}

void write_aldebaran(const GraphView& graph, std::ostream& out) {
  // Other tools would take a state whose steps are left out for a deadlock, so it gets a loop that says so.
  std::vector<StateId> cut;
  for (StateId state = 0; state < graph.states; ++state) {
    if (graph.node(state, false).cut) cut.push_back(state);
  }
  if (graph.states == 0) cut.push_back(0);
  std::uint64_t count = cut.size();
  graph.for_each_edge([&](StateId /*from*/, std::string_view /*label*/, StateId /*to*/) { ++count; });
  out << fmt::format("des (0,{},{})\n", count, std::max<StateId>(graph.states, 1));
  std::string line;
  graph.for_each_edge([&](StateId from, std::string_view label, StateId to) {
    line.clear();
    fmt::format_to(std::back_inserter(line), "({},\"", from);
    // The format has no escapes, so a text's quotes become single ones, and its own apostrophes are doubled.
    for (const char c : label) line.append(c == '\'' ? 2 : 1, c == '"' ? '\'' : c);
    fmt::format_to(std::back_inserter(line), "\",{})\n", to);
    out << line;
  });
  for (const StateId state : cut) out << fmt::format("({0},\"cut_off\",{0})\n", state);
}

// Compares the last levels with those halfway.
std::vector<Note> what_grows(const Search& search) {
  constexpr std::size_t kMostNotes = 3;
  const Program& program = *search.universe().program;
  const std::vector<StateId>& levels = search.levels();
  if (levels.size() < 4) return {};
  Census early = take_census(search, 0, levels[levels.size() / 2]);
  const Census late = take_census(search, levels[levels.size() * 3 / 4 - 1], levels.back());
  const auto total = [](const Census& census) {
    std::uint64_t sum = 0;
    for (const auto& [site, count] : census.most) sum += count;
    return sum;
  };

  std::vector<std::pair<std::uint64_t, Note>> found;
  for (const auto& [site, count] : late.most) {
    if (count > 2 && count > early.most[site] && total(late) > total(early))
      found.emplace_back(count - early.most[site], pile_note(program, program.sites[site], count));
  }
  for (const auto& [variable, values] : late.values) {
    const auto fresh = std::ranges::count_if(
        values, [&, key = variable](const std::string& value) { return !early.values[key].contains(value); });
    if (fresh < 2) continue;
    const Site& site = program.sites[variable.first];
    found.emplace_back(fresh, Note{fmt::format("'{}' in {} keeps taking new values",
                                               variable_name(program, site, variable.second),
                                               program.name_of(site.definition)),
                                   program.span_of(site.term)});
  }
  std::ranges::stable_sort(found, std::greater(), [](const auto& entry) { return entry.first; });
  std::vector<Note> notes;
  if (search.universe().clocked)
    notes.push_back(
        {"the clock is part of the state, because 'now' is read here", program.reads_now.value_or(Span())});
  for (auto& [weight, note] : found) {
    if (notes.size() < kMostNotes) notes.push_back(std::move(note));
  }
  return notes;
}

}  // namespace nupi
