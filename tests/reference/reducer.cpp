#include "reference/reducer.hpp"

#include <algorithm>

#include "reference/redexes.hpp"

namespace nupi::reference {
namespace {

constexpr std::int64_t kWidestDraw = 1000;

// The process that a prefix belongs to. The parts on the left of a `;` are processes in their own right.
const Part* owner(const Path& path) {
  return std::ranges::find_if(path, [](const Turn& turn) { return turn.part->kind != Part::Kind::Sequence; })
      ->part;
}

class Collector {
 public:
  Collector(const Source& source, const State& state) : source_(source) {
    Unfolder unfold{source, state.now, state.names_made};
    const Redexes redexes(state.soup, unfold);
    keep_restless(state.soup);
    for (const Redex& redex : redexes.all) {
      keep(owner(redex.actor));
      if (!redex.receiver.empty()) keep(owner(redex.receiver));
    }
    for (std::size_t before = SIZE_MAX; before != kept_.size();) {
      before = kept_.size();
      for (const Path& path : redexes.prefixes)
        if (can_be_reached(*path.back().part)) keep(owner(path));
    }
  }

  [[nodiscard]] Soup sweep(const Soup& soup) const {
    Soup swept;
    for (const Part& part : soup) {
      if (!kept_.contains(&part)) continue;
      Part& copy = swept.emplace_back(part);
      if (part.kind != Part::Kind::Sequence) continue;
      copy.inner[0] = sweep(part.inner[0]);
      if (copy.inner[0].size() < part.inner[0].size()) copy.lost_garbage = true;
    }
    return swept;
  }

 private:
  void keep(const Part* part) {
    if (kept_.insert(part).second) collect_private_names(*part, held_);
  }

  void keep_restless(const Soup& soup) {
    for (const Part& part : soup) {
      if (part.kind == Part::Kind::Sequence) {
        kept_.insert(&part);
        for (const auto& [binder, value] : part.bindings) collect_private_names(value, held_);
        keep_restless(part.inner[0]);
      } else if (!source_.is_at_rest(part) ||
                 std::ranges::any_of(source_.options.counted,
                                     [&](DefinitionId id) { return source_.is_at(part, id); })) {
        keep(&part);
      }
    }
  }

  [[nodiscard]] bool can_be_reached(const Part& prefix) const {
    const ProcessKind kind = source_.at(prefix.place).kind;
    if (kind != ProcessKind::Input && kind != ProcessKind::Output) return false;
    std::set<PrivateName> names;
    collect_private_names(prefix.channel, names);
    return std::ranges::includes(held_, names);
  }

  const Source& source_;
  std::set<const Part*> kept_;
  std::set<PrivateName> held_;
};

State without_garbage(State state, const Source& source) {
  state.soup = Collector(source, state).sweep(state.soup);
  return state;
}

// Rebuilds a soup around the prefixes that act.
struct Rewriter {
  const Redexes& redexes;
  const Redex& redex;
  const Values& values;
  Unfolder unfold;

  [[nodiscard]] bool acts(const Soup& soup) const {
    return std::ranges::count(redex.actor, &soup, &Turn::soup) > 0 ||
           std::ranges::count(redex.receiver, &soup, &Turn::soup) > 0;
  }

  [[nodiscard]] bool acts(const Part& part) const {
    return std::ranges::count(redex.actor, &part, &Turn::part) > 0 ||
           std::ranges::count(redex.receiver, &part, &Turn::part) > 0;
  }

  Soup rewrite(const Soup& soup) {
    Soup result;
    for (const Part& part : soup) append(result, acts(part) ? rewrite(part) : Soup{part});
    return result;
  }

  Soup rewrite(const Part& part) {
    switch (part.kind) {
      case Part::Kind::Choice:
        return rewrite(*std::ranges::find_if(part.inner, [&](const Soup& branch) { return acts(branch); }));
      case Part::Kind::Replication: {
        Soup result{part};
        const Copies& copies = redexes.copies.at(&part);
        for (const std::size_t copy : {0, 1}) {
          if (!acts(copies.soups.at(copy))) continue;
          std::ranges::copy(copies.calls.at(copy), std::back_inserter(unfold.calls));
          append(result, rewrite(copies.soups.at(copy)));
        }
        return result;
      }
      case Part::Kind::Sequence: {
        Part waiting = part;
        waiting.inner[0] = rewrite(part.inner[0]);
        if (!waiting.inner[0].empty() || part.lost_garbage) return {waiting};
        return unfold(unfold.source.at(part.place).next, part.bindings);
      }
      default:
        const Process& prefix = unfold.source.at(part.place);
        if (prefix.binders.size == 0) return unfold(prefix.next, part.bindings);
        return unfold(prefix.next, unfold.evaluator().bind(prefix.binders, values, part.bindings));
    }
  }
};

// The values of a draw, each with its chance.
std::vector<std::pair<Value, double>> drawn(Distribution distribution, const Values& arguments) {
  std::vector<std::pair<Value, double>> chances;
  if (distribution == Distribution::Bernoulli) {
    const double p = as_number(arguments[0]);
    if (p < 0 || p > 1) throw Fault("no probability");
    if (p > 0) chances.emplace_back(boolean(true), p);
    if (p < 1) chances.emplace_back(boolean(false), 1 - p);
    return chances;
  }
  Values items;
  if (distribution == Distribution::OneOf) {
    items = as_list(arguments[0]);
  } else if (distribution == Distribution::UniformInt) {
    if (as_number(arguments[1]) - as_number(arguments[0]) > kWidestDraw) throw Unsupported("a wide draw");
    for (auto i = as_integer(arguments[0]); i <= as_integer(arguments[1]); ++i) items.push_back(integer(i));
  } else {
    throw Unsupported("a continuous draw");
  }
  if (items.empty()) throw Fault("nothing to draw from");
  for (const Value& item : items) chances.emplace_back(item, 1.0 / static_cast<double>(items.size()));
  return chances;
}

// Private names are numbered in the order in which the message shows them.
std::string label_of(const Value& channel, const Values& values, const Source& source) {
  if (!source.is_visible(channel)) return "tau";
  std::map<PrivateName, std::size_t> numbers;
  const Spelling spell = [&](const Value& name) {
    return "#" + std::to_string(numbers.try_emplace(name.integer, numbers.size() + 1).first->second);
  };
  const auto number_names = [&](const auto& self, const Value& value) -> void {
    if (value.kind == Value::Kind::Private) spell(value);
    for (const Value& item : value.items) self(self, item);
  };
  number_names(number_names, list({channel, list(values)}));
  std::string label = write(channel, spell) + "<";
  for (const Value& value : values) label += (&value == values.data() ? "" : ", ") + write(value, spell);
  return label + ">";
}

// The steps of one redex, with no targets yet.
std::vector<Step> labels(const Redex& redex, const Unfolder& unfold) {
  const Part& actor = *redex.actor.back().part;
  const Process& prefix = unfold.source.at(actor.place);
  const Values arguments = unfold.evaluator().all(prefix.arguments, actor.bindings);
  Step step{.weight = !redex.counts ? 0 : actor.rate == kInstant ? 1 : actor.rate};
  if (prefix.kind == ProcessKind::Draw) {
    std::vector<Step> steps;
    for (const auto& [value, chance] : drawn(prefix.distribution, arguments))
      steps.push_back({.weight = chance, .values = {value}});
    return steps;
  }
  if (prefix.kind == ProcessKind::Output) {
    step.channel = actor.channel;
    step.values = arguments;
    step.label = label_of(actor.channel, arguments, unfold.source);
    if (redex.receiver.empty()) step.logged = log_line(actor.channel, arguments);
  }
  return {step};
}

void pass_time(Soup& soup, Ticks time) {
  for (Part& part : soup) {
    if (part.time_left > 0) part.time_left -= time;
    for (Soup& inner : part.inner) pass_time(inner, time);
  }
}

}  // namespace

State Reducer::initial() const {
  Unfolder unfold{source_};
  const Soup soup = unfold(source_.model.definitions[source_.model.main].body, {});
  return without_garbage({soup, 0, unfold.names_made}, source_);
}

std::vector<Step> Reducer::steps(State state) const {
  Unfolder unfold{source_, state.now, state.names_made};
  const Redexes redexes(state.soup, unfold);
  std::vector<Redex> instant;
  std::vector<Redex> rated;
  std::set<Ticks> timers;
  for (const Redex& redex : redexes.all) {
    const Part& actor = *redex.actor.back().part;
    if (actor.time_left > 0)
      timers.insert(actor.time_left);
    else
      (actor.rate == kInstant ? instant : rated).push_back(redex);
  }

  if (instant.empty() && !rated.empty() && (!timers.empty() || source_.reads_clock()))
    throw Unsupported("the time of a rated step matters");
  if (instant.empty() && !timers.empty()) {
    pass_time(state.soup, *timers.begin());
    state.now += *timers.begin();
    return steps(state);
  }

  std::vector<Step> enabled;
  for (const Redex& redex : instant.empty() ? rated : instant) {
    for (Step& step : labels(redex, unfold)) {
      Rewriter rewriter{redexes, redex, step.values, unfold};
      const Soup soup = rewriter.rewrite(state.soup);
      step.target = without_garbage({soup, state.now, rewriter.unfold.names_made}, source_);
      step.calls = rewriter.unfold.calls;
      enabled.push_back(std::move(step));
    }
  }
  return enabled;
}

std::vector<Part> Reducer::prefixes(const State& state) const {
  Unfolder unfold{source_, state.now, state.names_made};
  const Redexes redexes(state.soup, unfold);
  std::vector<Part> found;
  found.reserve(redexes.prefixes.size());
  for (const Path& path : redexes.prefixes) found.push_back(*path.back().part);
  return found;
}

bool Reducer::is_at_rest(const State& state) const {
  return std::ranges::all_of(state.soup, [&](const Part& part) { return source_.is_at_rest(part); });
}

}  // namespace nupi::reference
