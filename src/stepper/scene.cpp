#include "stepper/scene.hpp"

#include <fmt/core.h>

#include <boost/unordered/unordered_flat_map.hpp>

#include "machine/draws.hpp"
#include "program/value_text.hpp"
#include "stepper/names.hpp"

namespace nupi {
namespace {

Frame first_waiting(const Soup& soup, ScopeId unit) {
  Part part = Part::scope(unit);
  while (part.is_scope) part = soup.scopes[part.id].parts.front();
  return part.id;
}

// The same in two scenes of one run just if the process has not moved. The members of a crowd are alike.
std::pair<std::uint64_t, SiteId> key_of(const Scene& scene, const Scene::Process& process) {
  const Soup& soup = scene.soup();
  const SiteId site = process.scope == kTopScope ? soup.frames.site_id(process.frame) : kNone;
  return {soup.in_crowd(process.frame) ? 0 : scene.tag(process.frame).stamp, site};
}

}  // namespace

Scene::Scene(World world) : world_(std::move(world)) {
  world_.machine.observer = nullptr;
  world_.machine.collect_garbage();
  world_.narrator.who = [this](Frame frame) { return who(frame); };

  const Soup& all = soup();
  all.for_each_settled([&](Part part) {
    if (!part.is_scope) {
      processes_.push_back(
          {part.id, kTopScope, all.frames.scope(part.id), all.copies(part.id), all.at_rest(part)});
      return;
    }
    const Scope& scope = all.scopes[part.id];
    const Frame frame =
        scope.tentative ? cast().representative(all, first_waiting(all, part.id)) : scope.frame;
    processes_.push_back({frame, part.id, scope.parent, 1, all.at_rest(part)});
  });
}

const std::vector<Scene::Process>& Scene::processes() const {
  if (!std::exchange(sorted_, true)) sort(processes_);
  return processes_;
}

void Scene::sort(std::vector<Process>& processes) const {
  std::ranges::sort(processes, [&](const Process& a, const Process& b) {
    const std::weak_ordering order = compare_frames(machine(), a.frame, b.frame);
    return std::is_eq(order) ? tag(a.frame).stamp < tag(b.frame).stamp : std::is_lt(order);
  });
}

std::vector<Frame> Scene::frames(const Process& process) const {
  if (!soup().scopes[process.scope].tentative) return {process.frame};
  std::vector<Frame> found;
  soup().for_each_part(Part::scope(process.scope), [&](Part part) {
    const Frame frame = part.is_scope ? soup().scopes[part.id].frame : part.id;
    if (frame != kNoFrame) found.push_back(frame);
  });
  return found;
}

std::vector<Party> Scene::offers(const Process& process) const {
  std::vector<Party> parties;
  for (const Frame frame : frames(process)) {
    for (std::uint32_t i = 0; i < soup().frames.site(frame).branches.size; ++i) parties.push_back({frame, i});
  }
  return parties;
}

std::vector<NameId> Scene::private_names(Frame frame) const {
  std::vector<NameId> names;
  for (const Value value : soup().frames.variables(frame)) {
    if (heap().serial(value) == 0) continue;
    const auto [entry, is_new] = private_names_.try_emplace(value.bits());
    if (is_new) entry->second = private_names_in(heap(), {&value, 1});
    names.insert(names.end(), entry->second.begin(), entry->second.end());
  }
  return names;
}

std::vector<std::string> Scene::draw_values(const Move& move) const {
  constexpr std::size_t kMostListed = 100;
  const std::optional<Distribution> distribution = distribution_of(machine(), move.step.actor);
  if (!distribution) return {};
  std::vector<std::string> texts;
  try {
    const std::span<const Value> preview = world_.machine.preview(move.step.actor);
    const std::vector<Value> arguments(preview.begin(), preview.end());
    if (distribution == Distribution::UniformInt && std::ranges::all_of(arguments, &Value::is_whole) &&
        heap().as_number(arguments[1]) - heap().as_number(arguments[0]) >= kMostListed) {
      return {};
    }
    const auto values = outcomes(world_.machine.heap(), *distribution, arguments);
    if (!values || values->size() > kMostListed) return {};
    for (const Value value : *values) texts.push_back(value_text(heap(), value));
  } catch (const std::runtime_error&) {
    return {};  // Taking the step will report the error, with its place.
  }
  return texts;
}

std::string Scene::spelling(NameId name) const {
  const std::string& source = heap().symbols()[heap().symbol(name)];
  std::string text =
      fmt::format("{}_{}", source.substr(0, source.find('\'')), heap().serial(Value::name(name)));
  const Model& model = *program().model;
  // The parameters of an added process have these spellings, and are no clash.
  const auto taken = [&](Symbol symbol) {
    return symbol != kNone && (std::ranges::count(program().publics, symbol, &PublicName::symbol) > 0 ||
                               std::ranges::count(model.params, symbol, &Param::name) > 0);
  };
  while (taken(heap().symbols().find(text))) text += '\'';
  return text;
}

std::vector<Scene::Process> Scene::not_in(const Scene& other) const {
  boost::unordered_flat_map<std::pair<std::uint64_t, SiteId>, std::uint32_t> copies(other.processes_.size());
  for (const Scene::Process& process : other.processes_) copies[key_of(other, process)] = process.copies;
  std::vector<Scene::Process> found;
  for (Scene::Process process : processes_) {
    const auto there = copies.find(key_of(*this, process));
    if (there != copies.end()) process.copies -= std::min(process.copies, there->second);
    if (process.copies > 0) found.push_back(process);
  }
  sort(found);
  return found;
}

}  // namespace nupi
