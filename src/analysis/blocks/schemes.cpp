// A scheme becomes one definition, with a private name for each wire between two instances:
//   S = (new wires, creates)(A_on_create(a, create) | ... | LoadScheme(S, [[a, create, links, properties],
//   ...]))
#include <algorithm>

#include "analysis/blocks/expansion.hpp"

namespace nupi {
namespace {

class SchemeExpander {
 public:
  SchemeExpander(Expansion& expansion, const Scheme& scheme)
      : expansion_(expansion), make_(expansion.make), scheme_(scheme) {}

  void run() {
    Definition definition{scheme_.name, scheme_.span};
    if (scheme_.whole.file != kNoFile && check()) {
      definition.body = body();
      expansion_.blocks.schemes.push_back(scheme_);
    }
    expansion_.define(definition, {Generated::Kind::Scheme});
  }

 private:
  struct Part {
    const Instance* instance = nullptr;
    const AgentBlock* agent = nullptr;  // Null if it is unknown, or did not parse.
    std::vector<ExprId> values;         // By need.
    std::vector<Span> wired;            // By need.
    bool miswired = false;
  };

  [[nodiscard]] std::string text(Symbol symbol) const { return expansion_.text(symbol); }

  bool check() {
    const std::size_t before = expansion_.diagnostics.size();
    if (expansion_.blocks.loader_file == kNoFile) {
      expansion_.error("no-loader", scheme_.span,
                       "a scheme needs the loader; add 'import \"lib/loader.pi\"'");
    }
    for (const Instance& instance : scheme_.instances) add(instance);
    for (const Wire& wire : scheme_.wires) connect(wire);
    for (const Part& part : parts_) check_wired(part);
    return expansion_.diagnostics.size() == before && std::ranges::count(parts_, nullptr, &Part::agent) == 0;
  }

  void add(const Instance& instance) {
    if (const auto [first, is_new] = index_.emplace(instance.name, parts_.size()); !is_new) {
      expansion_
          .error("duplicate-definition", instance.span, "there is already an instance '{}'",
                 text(instance.name))
          .notes.push_back({"it is first defined here", parts_[first->second].instance->span});
      return;
    }
    Part& part = parts_.emplace_back(Part{&instance});
    const auto agent = expansion_.agents.find(instance.agent);
    if (agent == expansion_.agents.end()) {
      Speller speller;
      for (const auto& [name, known] : expansion_.agents) speller.add(make_.terms.symbols[name]);
      expansion_.error("unknown-agent", instance.agent_span, "there is no agent '{}'{}", text(instance.agent),
                       speller.hint(text(instance.agent)));
    } else if (agent->second->whole.file != kNoFile) {
      part.agent = agent->second;
      part.wired.resize(part.agent->needs.size());
      part.values = values_of_needs(expansion_, *part.agent, instance.settings, instance.agent_span, false)
                        .value_or(std::vector<ExprId>(part.wired.size(), kNone));
    }
  }

  void connect(const Wire& wire) {
    Symbol channel = wire.from.instance == kNone ? wire.from.name : wire.to.name;
    if (wire.from.instance != kNone && wire.to.instance != kNone) {
      // A second wire from this link is an error, so only the spelling can clash.
      std::string stem = fmt::format("{}_{}", text(wire.from.instance), text(wire.from.name));
      while (!stems_.insert(stem).second) stem += '_';
      channel = private_.emplace_back(make_.hidden(stem));
    } else if (wire.from.instance == kNone && wire.to.instance == kNone) {
      expansion_.error("bad-wire", wire.from.span, "a wire needs 'instance.link' at one end at least");
    }
    attach(wire.from, AgentNeed::Kind::Output, channel);
    attach(wire.to, AgentNeed::Kind::Input, channel);
  }

  Part* part_at(const WireEnd& end) {
    if (end.instance == kNone) {
      if (index_.contains(end.name))
        expansion_.error("bad-wire", end.span,
                         "'{0}' is an instance; name one of its links, as in '{0}.link'", text(end.name));
      return nullptr;
    }
    if (const auto found = index_.find(end.instance); found != index_.end()) return &parts_[found->second];
    expansion_.error("unknown-instance", end.span, "this scheme has no instance '{}'{}", text(end.instance),
                     speller_of(scheme_.instances, make_.terms.symbols).hint(text(end.instance)));
    return nullptr;
  }

  void attach(const WireEnd& end, AgentNeed::Kind kind, Symbol channel) {
    Part* part = part_at(end);
    if (part == nullptr || part->agent == nullptr) return;
    const std::vector<AgentNeed>& needs = part->agent->needs;
    const auto need = std::ranges::find(needs, end.name, &AgentNeed::name);
    if (need == needs.end() || need->kind == AgentNeed::Kind::Property) {
      part->miswired = true;
      expansion_.error("unknown-link", end.span, "the agent '{}' has no link '{}'{}", text(part->agent->name),
                       text(end.name), speller_of(needs, make_.terms.symbols).hint(text(end.name)));
      return;
    }
    const auto index = static_cast<std::size_t>(need - needs.begin());
    const std::string link = fmt::format("{}.{}", text(end.instance), text(end.name));
    if (need->kind != kind) {
      expansion_.error("bad-wire", end.span, "'{}' is an {}, and a wire runs from an output to an input",
                       link, need->kind == AgentNeed::Kind::Input ? "input" : "output");
    } else if (part->wired[index].file != kNoFile) {
      expansion_.error("doubly-wired", end.span, "the link '{}' is wired twice", link).notes = {
          {"it is first wired here", part->wired[index]},
          {"several links can share a public channel: 'a.out -> bus', 'b.out -> bus', 'bus -> c.link'"}};
      return;
    }
    part->wired[index] = make_.place = end.span;
    part->values[index] = make_.name(channel);
  }

  void check_wired(const Part& part) {
    for (std::size_t i = 0; i < part.wired.size() && !part.miswired; ++i) {
      const AgentNeed& need = part.agent->needs[i];
      if (need.kind == AgentNeed::Kind::Property || part.wired[i].file != kNoFile) continue;
      const std::string link = fmt::format("{}.{}", text(part.instance->name), text(need.name));
      expansion_
          .error("unwired-link", part.instance->span, "the link '{}' is not wired; add '{}'", link,
                 need.kind == AgentNeed::Kind::Input ? "... -> " + link : link + " -> ...")
          .notes.push_back({"it is declared here", need.span});
    }
  }

  ProcessId body() {
    std::vector<ProcessId> processes;
    TermMaker::Exprs entries;
    for (const Part& part : parts_) {
      make_.place = part.instance->span;
      const Symbol name = part.instance->name;
      const Symbol create = private_.emplace_back(make_.hidden("_create_" + text(name)));
      TermMaker::Exprs links;
      TermMaker::Exprs properties;
      for (std::size_t i = 0; i < part.values.size(); ++i)
        (part.agent->needs[i].kind == AgentNeed::Kind::Property ? properties : links)
            .push_back(part.values[i]);
      processes.push_back(
          make_.call(expansion_.member(*part.agent, "on_create"), make_.names({name, create})));
      entries.push_back(
          make_.list({make_.name(name), make_.name(create), make_.list(links), make_.list(properties)}));
    }
    make_.place = scheme_.span;
    processes.push_back(
        make_.call(expansion_.symbol(kLoader), {make_.name(scheme_.name), make_.list(entries)}));
    return make_.restrict(private_, make_.join(ProcessKind::Parallel, processes));
  }

  Expansion& expansion_;
  TermMaker& make_;
  const Scheme& scheme_;
  std::vector<Part> parts_;
  std::map<Symbol, std::size_t> index_;  // Into `parts_`.
  std::set<std::string> stems_;
  TermMaker::Names private_;
};

}  // namespace

void expand_scheme(Expansion& expansion, const Scheme& scheme) { SchemeExpander(expansion, scheme).run(); }

}  // namespace nupi
