// A decision tells a lifeline its part by `told<part, next, chooses>`, or `follows` if another has chosen.
// The lifeline then listens on `next`, a new name, so that it hears its parts in order however late it is.
#include "dialects/interaction/translate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dialects/interaction/vocabulary.hpp"

namespace nupi::uml {
namespace {

using Texts = std::vector<std::string>;

std::string joined(const Texts& texts, std::string_view between) {
  return texts.empty() ? "0" : fmt::to_string(fmt::join(texts, between));
}

// Ends what `events` gives.
std::string ended(std::string events) {
  return events.ends_with(" ; ") ? events.erase(events.size() - 3) : events + "0";
}

bool is_counted(const Statement& loop) { return loop.least > 0 || loop.most; }

void collect_regions(const Run& run, std::vector<const Region*>& regions) {
  for (const Item* item : run) {
    if (item->region != nullptr) regions.push_back(item->region);
    for (const Run& operand : item->operands) collect_regions(operand, regions);
  }
}

// The last part of a region is told to all, so that they go on.
Lifelines hearers_of(const Region& region, const Part& part) {
  return part.next == nullptr ? region.covered : covered_by(part.run);
}

// When a part may be chosen, as far as guards go. Empty for always.
std::string guard_of(const Statement& fragment, const Operand* operand) {
  if (operand != nullptr && !operand->guard.empty()) return fmt::format("({})", operand->guard);
  Texts others;
  for (const Operand& other : fragment.operands) {
    if (!other.guard.empty()) others.push_back(other.guard);
  }
  return others.empty() ? "" : fmt::format("not ({})", joined(others, " or "));
}

class Translator {
 public:
  Translator(const Interaction& interaction, const Plan& plan)
      : interaction_(interaction), plan_(plan), words_(interaction), names_(words_.names()) {}

  Translation run() {
    Texts parts;
    for (LifelineId id = 0; id < interaction_.lifelines.size(); ++id) write_lifeline(id, parts);
    for (const Region& region : plan_.regions) {
      for (const LifelineId id : members_of(region.covered)) write_follower(region, id);
      for (const Decision& decision : region.decisions) write_decision(region, decision);
    }
    start_regions(plan_.run, true, parts);
    if (sends_) parts.emplace_back("!send(next).next<>");
    define(interaction_.span, "def Main", joined(parts, " | "));
    if (acts_) out_.text += "observe does\n";
    return std::move(out_);
  }

 private:
  std::string origin(Span span) {
    out_.origins.push_back(span);
    return fmt::format("/*{}*/", out_.origins.size() - 1);
  }

  void define(Span span, const std::string& head, const std::string& body) {
    out_.text += fmt::format("{}\n{} = {}\n", origin(span), head, body);
  }

  // The same name each time for the same wish.
  const std::string& named(const std::string& wanted) {
    const auto [entry, is_new] = named_.try_emplace(wanted);
    if (is_new) entry->second = names_.claim(wanted);
    return entry->second;
  }

  [[nodiscard]] const std::string& name_of(LifelineId id) const { return interaction_.lifelines[id].name; }
  [[nodiscard]] const std::string& name_of(const Region& region) const {
    return words_.name_of(*region.first->fragment);
  }
  const std::string& follower(const Region& region, LifelineId id) {
    return named(fmt::format("{}_in_{}", name_of(id), name_of(region)));
  }
  const std::string& line_to(LifelineId id) { return named("to_" + name_of(id)); }
  const std::string& counter(const Statement& loop) { return named(words_.name_of(loop) + "_passes"); }
  const std::string& chooser(const Decision& decision) {
    return named("Choose_" + words_.name_of(*decision.fragment));
  }

  void write_lifeline(LifelineId id, Texts& parts) {
    const Lifeline& lifeline = interaction_.lifelines[id];
    const std::string& name = lifeline.propositions.empty() ? lifeline.name : named(lifeline.name + "_line");
    define(lifeline.span, "def " + name, ended(events(plan_.run, id, true)));
    parts.push_back(name);
    if (lifeline.propositions.empty()) return;

    Texts current;
    Texts initial;
    for (const Proposition& proposition : lifeline.propositions) {
      current.push_back(proposition.name);
      initial.emplace_back(proposition.initially ? "true" : "false");
    }
    const auto with = [&](const Texts& values) {
      return fmt::format("{}({})", lifeline.name, joined(values, ", "));
    };
    Texts offers = note_offers(id, current);
    const auto reads = [&](const Region& region) {
      return std::ranges::any_of(region.decisions,
                                 [&](const Decision& one) { return one.fragment->from == id; });
    };
    // `at` needs a prefix to wait at, so propositions that never change are offered too.
    if (offers.empty() || std::ranges::any_of(plan_.regions, reads))
      offers.push_back(
          fmt::format("{}<{}>.{}", named("read_" + lifeline.name), joined(current, ", "), with(current)));
    define(lifeline.span, "idle def " + with(current), joined(offers, " + "));
    parts.push_back(with(initial));
  }

  Texts note_offers(LifelineId id, const Texts& current) {
    Texts offers;
    for (const Item& item : plan_.items) {
      const Statement& note = *item.statement;
      if (note.kind != Kind::Note || note.from != id) continue;
      Texts values = current;
      for (const Change& change : note.changes) values[change.proposition] = change.value ? "true" : "false";
      offers.push_back(fmt::format("{}{}().{}({})", origin(note.span), words_.name_of(note), name_of(id),
                                   joined(values, ", ")));
    }
    return offers;
  }

  // What a lifeline does in a run, ready for a process to follow.
  std::string events(const Run& run, LifelineId id, bool at_top) {
    std::string text;
    for (const Item* item : run) {
      if (!item->covered[id]) continue;
      text += origin(item->statement->span);
      if (item->region != nullptr) {
        const std::string& region = name_of(*item->region);
        text += at_top ? fmt::format("{}({}[{}]) ; ", follower(*item->region, id), region, name_of(id))
                       : fmt::format("{}(next[{}]) ; ", follower(*item->region, id), region);
      } else if (item->statement->kind == Kind::Par) {
        text += parallel(*item, id, at_top);
      } else {
        text += prefix(*item->statement, id) + ".";
      }
    }
    return text;
  }

  std::string parallel(const Item& item, LifelineId id, bool at_top) {
    Texts threads;
    for (const Run& operand : item.operands) {
      if (covered_by(operand)[id]) threads.push_back(events(operand, id, at_top));
    }
    if (threads.size() == 1) return threads[0];
    std::ranges::transform(threads, threads.begin(), ended);
    return fmt::format("({}) ; ", joined(threads, " | "));
  }

  std::string prefix(const Statement& event, LifelineId id) {
    const std::string& name = words_.name_of(event);
    if (event.kind == Kind::Note) return name + "<>";
    if (!event.joins_two()) {
      acts_ = true;
      return fmt::format("does<{}>", name);
    }
    if (id == event.to) return name + "()";
    sends_ = sends_ || event.travels();
    return event.travels() ? fmt::format("send<{}>", name) : name + "<>";
  }

  void write_follower(const Region& region, LifelineId id) {
    const std::string again = follower(region, id) + "(next)";
    std::vector<std::pair<std::string, std::string>> cases;
    bool only_decides = false;
    for (const Decision& decision : region.decisions) {
      only_decides = only_decides || decision.fragment->from == id;
      for (const Part& part : decision.parts) {
        if (hearers_of(region, part)[id]) {
          const std::string work = events(part.run, id, false);
          cases.emplace_back(words_.name_of(*decision.fragment, part.operand),
                             part.next == nullptr ? ended(work) : work + again);
        } else {
          only_decides = only_decides || decision.deciders[id];
        }
      }
    }
    if (only_decides) cases.emplace_back("", again);
    std::string body;
    for (const auto& [part, process] : std::span(cases).first(cases.size() - 1))
      body += fmt::format("if part = {} then ({}) else ", part, process);
    body += fmt::format("({})", cases.back().second);
    define(region.first->fragment->span, fmt::format("def {}(told)", follower(region, id)),
           "told(part, next, _)." + body);
  }

  void write_decision(const Region& region, const Decision& decision) {
    const Statement& fragment = *decision.fragment;
    Texts parameters;
    Texts fresh;
    Lifelines told = decision.deciders;
    for (const Part& part : decision.parts) told |= hearers_of(region, part);
    for (const LifelineId id : members_of(region.covered)) {
      parameters.push_back(line_to(id));
      if (told[id]) fresh.push_back(line_to(id) + "'");
    }
    for (const Statement* loop : decision.loops) {
      if (is_counted(*loop)) parameters.push_back(counter(*loop));
    }
    Texts branches;
    for (const Part& part : decision.parts) {
      const std::string condition = condition_of(fragment, part.operand);
      for (const LifelineId decider : members_of(decision.deciders)) {
        const std::string branch = choice(region, decision, part, decider);
        branches.push_back(condition.empty() ? branch : fmt::format("(if {} then {})", condition, branch));
      }
    }
    define(fragment.span, fmt::format("def {}({})", chooser(decision), joined(parameters, ", ")),
           fmt::format("{}(new {}) ({})", reading(fragment), joined(fresh, ", "), joined(branches, " + ")));
  }

  // Waits for the lifeline that the guards are about, and reads its propositions.
  std::string reading(const Statement& fragment) {
    if (fragment.from == kOutside) return "";
    Texts values;
    for (const Proposition& proposition : interaction_.lifelines[fragment.from].propositions)
      values.push_back(proposition.name + "'");
    return fmt::format("{0}<look, {0}, follows>.{1}({2}).", line_to(fragment.from),
                       named("read_" + name_of(fragment.from)), joined(values, ", "));
  }

  // A loop has a guard or bounds, since either takes its whole label.
  std::string condition_of(const Statement& fragment, const Operand* operand) {
    if (fragment.kind != Kind::Loop || !is_counted(fragment)) return guard_of(fragment, operand);
    if (operand != nullptr)
      return fragment.most ? fmt::format("{} < {}", counter(fragment), *fragment.most) : "";
    return fragment.least > 0 ? fmt::format("{} >= {}", counter(fragment), fragment.least) : "";
  }

  std::string choice(const Region& region, const Decision& decision, const Part& part, LifelineId decider) {
    const auto order = [&](LifelineId id) {
      return fmt::format("{0}<{1}, {0}', {2}>", line_to(id), words_.name_of(*decision.fragment, part.operand),
                         id == decider ? "chooses" : "follows");
    };
    const Lifelines told = hearers_of(region, part).set(decider);
    Texts effects;
    for (const LifelineId id : members_of(told)) {
      if (id != decider) effects.push_back(order(id));
    }
    start_regions(part.run, false, effects);
    if (part.next != nullptr) {
      Texts lines;
      for (const LifelineId id : members_of(region.covered))
        lines.push_back(line_to(id) + (told[id] ? "'" : ""));
      effects.push_back(call(*part.next, lines, part.ends_pass));
    }
    return fmt::format("{}{}.({})",
                       origin(part.operand != nullptr ? part.operand->span : decision.fragment->span),
                       order(decider), joined(effects, " | "));
  }

  std::string call(const Decision& decision, Texts arguments, bool ends_pass) {
    for (const Statement* loop : decision.loops) {
      if (!is_counted(*loop)) continue;
      const std::string& passes = counter(*loop);
      const std::string more =
          loop->most ? passes + " + 1" : fmt::format("min({} + 1, {})", passes, loop->least);
      arguments.push_back(loop != decision.fragment ? passes : ends_pass ? more : "0");
    }
    return fmt::format("{}({})", chooser(decision), joined(arguments, ", "));
  }

  void start_regions(const Run& run, bool at_top, Texts& processes) {
    std::vector<const Region*> regions;
    collect_regions(run, regions);
    for (const Region* region : regions) {
      Texts lines;
      for (const LifelineId id : members_of(region->covered)) {
        lines.push_back(at_top ? fmt::format("{}[{}]", name_of(*region), name_of(id))
                               : fmt::format("{}'[{}]", line_to(id), name_of(*region)));
      }
      processes.push_back(call(*region->first, lines, false));
    }
  }

  const Interaction& interaction_;
  const Plan& plan_;
  Vocabulary words_;
  Names names_;
  std::map<std::string, std::string> named_;
  Translation out_;
  bool sends_ = false;
  bool acts_ = false;
};

}  // namespace

Translation translate(const Interaction& interaction, const Plan& plan) {
  return Translator(interaction, plan).run();
}

}  // namespace nupi::uml
