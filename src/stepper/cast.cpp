#include "stepper/cast.hpp"

#include <map>
#include <numeric>

#include "stepper/names.hpp"
#include "stepper/record.hpp"

namespace nupi {
namespace {

// A continuation may make a hundred million calls. Those past this many count as part of their caller.
constexpr std::size_t kMostCalls = 1U << 20U;
// A crowd costs its machine nothing, so past this many its members lose their identity.
constexpr std::uint32_t kMostInCrowd = 1000;

std::vector<DefinitionId> calls_before_prefixes(const Terms& terms, ProcessId body) {
  std::vector<DefinitionId> callees;
  for (std::vector<ProcessId> rest{body}; !rest.empty();) {
    const Process& term = terms.processes[rest.back()];
    rest.pop_back();
    if (is_prefix(term.kind)) continue;
    if (term.kind == ProcessKind::Call) callees.push_back(term.target);
    if (term.next != kNone) rest.push_back(term.next);
    rest.insert(rest.end(), terms.ids(term.parts).begin(), terms.ids(term.parts).end());
  }
  std::ranges::sort(callees);
  return callees;
}

bool holds_arguments(const Program& program, const Site& site) {
  const Model& model = *program.model;
  const auto variables = program.variables_of(site);
  return std::ranges::all_of(
      model.terms.ids(model.definitions[site.definition].parameters),
      [&](BinderId id) { return std::ranges::find(variables, id) != variables.end(); });
}

// A bare message or the right side of a `;` is left behind by a process, and is not that process going on.
bool is_left_behind(const Site& site) {
  return site.kind == SiteKind::Sequel || (site.kind == SiteKind::Prefixes && site.at_rest && !site.idle);
}

bool plays_environment(const Program& program, DefinitionId definition) {
  const FileId file = program.model->definitions[definition].span.file;
  return file != kNoFile && program.model->sources.path(file).ends_with(kByEnvironment);
}

}  // namespace

CompileOptions options_for_cast(const Model& model) {
  CompileOptions options{.entered = std::vector<DefinitionId>(model.definitions.size())};
  std::iota(options.entered.begin(), options.entered.end(), 0);
  return options;
}

Cast::Cast(const Program& program) {
  std::vector<Facts> facts;
  facts.reserve(program.model->definitions.size());
  for (const Definition& definition : program.model->definitions)
    facts.push_back({.unfolds = calls_before_prefixes(program.model->terms, definition.body)});
  for (const Site& site : program.sites)
    facts[site.definition].forgets_arguments |= !holds_arguments(program, site);
  facts_ = std::make_shared<const std::vector<Facts>>(std::move(facts));
}

const Tag& Cast::tag(const Soup& soup, Frame frame) const {
  return soup.in_crowd(frame) ? crowds_.at(frame).front() : tags_.at(frame);
}

Frame Cast::representative(const Soup& soup, Frame frame) const {
  if (!soup.tentative(frame)) return frame;
  const ScopeId unit = soup.unit_of(frame);
  if (soup.scopes[unit].kind == ScopeKind::Replication) return soup.scopes[unit].frame;
  soup.for_each_part(Part::scope(unit), [&](Part part) {
    if (!part.is_scope && tags_.at(part.id).process < tags_.at(frame).process) frame = part.id;
  });
  return frame;
}

std::string Cast::who(const Machine& machine, Frame frame) const {
  if (plays_environment(machine.program(), machine.soup().frames.site(frame).definition))
    return std::string(kTheEnvironment);
  const auto& call = tag(machine.soup(), frame).call;
  return call ? *call : call_text(machine, frame);
}

std::size_t Cast::bytes() const {
  std::size_t count = 2 * tags_.size();
  for (const auto& [frame, members] : crowds_) count += members.size();
  return count * sizeof(Tag);
}

void Follower::start(DefinitionId definition, std::span<const Value> arguments) {
  parent_ = {.agent = new_agent(std::string(title_of(machine_.program(), definition)), true)};
  parent_stays_ = starting_ = true;
  calls_.assign(1, {});
  current_ = 0;
  machine_.start(definition, arguments);
  settle();
  starting_ = false;
}

// Whichever branch of a choice is taken, it is the choice's process that goes on.
void Follower::stepping(const Step& step) {
  const Soup& soup = machine_.soup();
  for (const Frame frame : {step.actor.frame, step.partner.frame}) {
    if (frame == kNoFrame || !soup.tentative(frame)) continue;
    if (soup.scopes[soup.unit_of(frame)].kind != ScopeKind::Choice) continue;
    Tag& taken = cast_.tags_.at(frame);
    Tag& oldest = cast_.tags_.at(cast_.representative(soup, frame));
    std::swap(taken.process, oldest.process);
    if (taken.agent->loose && oldest.agent->loose) taken.agent = oldest.agent;
  }
  Relay::stepping(step);
}

void Follower::resuming(Frame frame) {
  settle();
  const Soup& soup = machine_.soup();
  const Site& site = soup.frames.site(frame);
  parent_ = cast_.tag(soup, frame);
  parent_stays_ = site.kind == SiteKind::Server || site.kind == SiteKind::Replication;
  calls_.assign(1, {.definition = site.definition, .text = parent_.call});
  if (!parent_.call && (*cast_.facts_)[site.definition].forgets_arguments)
    calls_[0].text = std::make_shared<const std::string>(call_text(machine_, frame));
  current_ = 0;
  if (soup.in_crowd(frame)) {
    cast_.crowds_.at(frame).pop_front();
    thinned_.push_back(frame);
  }
  Relay::resuming(frame);
}

// Returns are not announced, so the caller is taken to be the latest open call that could have made this one.
void Follower::entered(DefinitionId definition, std::span<const Value> arguments) {
  Relay::entered(definition, arguments);
  if (calls_.size() == kMostCalls) return;
  const auto& facts = *cast_.facts_;
  while (current_ != 0 && !std::ranges::binary_search(facts[calls_[current_].definition].unfolds, definition))
    current_ = calls_[current_].caller;
  Call call{.definition = definition, .caller = current_};
  if (parent_.agent->loose || facts[definition].forgets_arguments)
    call.text = std::make_shared<const std::string>(call_text(machine_, definition, arguments));
  if (!arguments.empty()) call.first_argument = arguments[0];
  ++calls_[current_].callees;
  if (calls_[current_].definition == definition) call.recursive = calls_[current_].recursive = true;
  current_ = static_cast<std::uint32_t>(calls_.size());
  calls_.push_back(std::move(call));
}

void Follower::made(Frame frame) {
  constexpr int kDeepestSearch = 1000;  // The calls in a replication's first copy are not in the tree at all.
  const Site& site = machine_.soup().frames.site(frame);
  std::uint32_t call = current_;
  for (int depth = 0; call != kNone && calls_[call].definition != site.definition; ++depth)
    call = depth < kDeepestSearch ? calls_[call].caller : kNone;
  if (call != kNone) ++calls_[current_ = call].frames;
  if (machine_.soup().copies(frame) <= kMostInCrowd)
    newcomers_.push_back({frame, &site, machine_.soup().in_crowd(frame), call});
  Relay::made(frame);
}

void Follower::stepped() {
  settle();
  for (const Frame crowd : thinned_) {
    std::deque<Tag>& members = cast_.crowds_.at(crowd);
    while (members.size() < std::min(machine_.soup().copies(crowd), kMostInCrowd)) {
      const std::uint64_t id = ++cast_.last_id_;
      members.push_back({id, 0, id, new_agent(call_text(machine_, crowd), false)});
    }
  }
  thinned_.clear();
  Relay::stepped();
}

const Follower::Newcomer* Follower::find_heir() const {
  if (parent_stays_ || newcomers_.empty()) return nullptr;
  return &*std::ranges::min_element(newcomers_, {}, [&](const Newcomer& newcomer) {
    if (newcomer.site->at_head && newcomer.site->definition == calls_[0].definition) return 0;
    return is_left_behind(*newcomer.site) ? 2 : 1;
  });
}

// The agents are the outermost calls that do more than set up a population.
void Follower::found_agents() {
  std::vector<bool> populous(calls_.size());
  std::map<std::pair<std::uint32_t, DefinitionId>, std::optional<Value>> firsts;
  for (const Call& call : std::span(calls_).subspan(1)) {
    const auto first = firsts.try_emplace({call.caller, call.definition}, call.first_argument).first;
    if (first->second != call.first_argument || calls_[call.caller].definition == call.definition)
      populous[call.caller] = true;
  }
  for (std::size_t i = 1; i < calls_.size(); ++i) {
    Call& call = calls_[i];
    const Call& caller = calls_[call.caller];
    const bool alone = caller.callees == 1 && caller.frames == 0;
    const bool sets_up = populous[i] || alone || (!call.first_argument && call.callees > 1);
    call.agent = caller.agent || sets_up ? caller.agent : new_agent(*call.text, false);
  }
}

Frame Follower::replication_above(const Newcomer& newcomer) const {
  if (newcomer.site->branches.size == 0) return kNoFrame;
  const Soup& soup = machine_.soup();
  for (ScopeId id = soup.frames.scope(newcomer.frame); soup.scopes[id].tentative;
       id = soup.scopes[id].parent) {
    if (soup.scopes[id].kind == ScopeKind::Replication) return soup.scopes[id].frame;
  }
  return kNoFrame;
}

std::shared_ptr<const Agent> Follower::agent_for(const Newcomer& newcomer, bool is_heir, bool forks) {
  if (!forks) return parent_.agent;
  if (plays_environment(machine_.program(), newcomer.site->definition))
    return new_agent(std::string(kTheEnvironment), true);
  if (const Frame replication = replication_above(newcomer); replication != kNoFrame)
    return cast_.tags_.at(replication).agent;
  const Call* call = newcomer.call == kNone ? nullptr : &calls_[newcomer.call];
  if (call != nullptr && call->agent) return call->agent;
  if (is_heir || (!starting_ && is_left_behind(*newcomer.site))) return parent_.agent;
  return new_agent(call != nullptr && call->text
                       ? *call->text
                       : std::string(title_of(machine_.program(), newcomer.site->definition)),
                   true);
}

std::shared_ptr<const Agent> Follower::new_agent(std::string name, bool loose) {
  return std::make_shared<const Agent>(Agent{++cast_.last_id_, std::move(name), loose});
}

// Tags what the latest continuation made.
void Follower::settle() {
  if (newcomers_.empty()) return;
  const auto goes_on = [](const Newcomer& newcomer) { return !is_left_behind(*newcomer.site); };
  const bool forks =
      starting_ || (parent_.agent->loose && !parent_stays_ && std::ranges::count_if(newcomers_, goes_on) > 1);
  if (forks) found_agents();
  const Newcomer* const heir = find_heir();
  for (const Newcomer& newcomer : newcomers_) {
    const std::uint64_t stamp = ++cast_.last_id_;
    Tag tag{stamp, parent_.process, stamp, agent_for(newcomer, &newcomer == heir, forks)};
    if (&newcomer == heir) {
      tag.process = parent_.process;
      tag.parent = parent_.parent;
    }
    if (newcomer.call != kNone && calls_.size() < kMostCalls &&
        !holds_arguments(machine_.program(), *newcomer.site)) {
      // Below the head of a recursive definition, the frame might belong to an outer call.
      const Call& call = calls_[newcomer.call];
      if (newcomer.site->at_head || !call.recursive || newcomer.call == 0) tag.call = call.text;
    }
    if (newcomer.in_crowd) {
      cast_.crowds_[newcomer.frame].push_back(std::move(tag));
    } else {
      cast_.tags_[newcomer.frame] = std::move(tag);
    }
  }
  newcomers_.clear();
}

}  // namespace nupi
