#include "stepper/why.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "analysis/report.hpp"
#include "program/value_text.hpp"
#include "stepper/prospects.hpp"
#include "stepper/shape.hpp"
#include "syntax/print.hpp"

namespace nupi {
namespace {

constexpr std::size_t kMostNamed = 6;

std::string place_of(const Scene& scene, Span span) {
  const Sources& sources = scene.program().model->sources;
  return fmt::format("{}:{}", std::filesystem::path(sources.path(span.file)).filename().string(),
                     sources.position(span).line);
}

// Those who offer on the channel now, but at another arity.
void add_near_misses(const Scene& scene, Party party, NameId channel, std::vector<std::string>& lines) {
  const Soup& soup = scene.soup();
  const Branch& branch = soup.frames.branch(party);
  const Side other = branch.kind == BranchKind::Input ? Senders : Receivers;
  for (NameId port = 0; port < scene.heap().name_extent(); ++port) {
    if (!soup.ports.is_open(port) || scene.machine().channel_of(port) != channel) continue;
    if (soup.ports.arity(port) == branch.arity || soup.ports.count(port, other) == 0) continue;
    const Frame frame = soup.ports.member(port, other, 0).party.frame;
    lines.push_back(fmt::format("    {} ({}) offers to {} there, but with {}", abridged(scene.who(frame)),
                                place_of(scene, scene.span(frame)), other == Senders ? "send" : "receive",
                                counted(soup.ports.arity(port), "value")));
  }
}

void add_prospects(const Scene& scene, const Scene::Process& waiting, Party party, NameId channel,
                   std::vector<std::string>& lines) {
  using Chance = Prospects::Chance;
  Prospects prospects(scene, party, channel);
  std::vector<std::pair<Prospects::Prospect, Frame>> found;
  for (const Scene::Process& process : scene.processes()) {
    if (process.frame == waiting.frame) continue;
    std::pair<Prospects::Prospect, Frame> best;
    for (const Frame frame : scene.frames(process)) {
      if (const auto prospect = prospects.of(frame); prospect.chance > best.first.chance)
        best = {prospect, frame};
    }
    if (best.first.chance != Chance::None) found.push_back(best);
  }
  std::ranges::stable_sort(found, std::greater(), [](const auto& entry) { return entry.first.chance; });
  for (const auto& [prospect, frame] : std::span(found).first(std::min(found.size(), kMostNamed))) {
    if (prospect.chance == Chance::Holds) {
      const std::string who = abridged(scene.who(frame));
      const std::string place =
          who == kTheEnvironment ? "" : fmt::format(" ({})", place_of(scene, scene.span(frame)));
      lines.push_back(fmt::format("    {}{} holds the name", who, place));
      continue;
    }
    lines.push_back(fmt::format("    {} may come to {} ({}){}", abridged(scene.who(frame)),
                                print_prefix(scene.program().model->terms, prospect.prefix),
                                place_of(scene, scene.program().span_of(prospect.prefix)),
                                prospect.chance == Chance::Maybe ? ", if the index agrees" : ""));
  }
  if (found.size() > kMostNamed) lines.push_back(fmt::format("    and {} more", found.size() - kMostNamed));
  if (found.empty())
    lines.emplace_back("    no other process holds this name, or has such a prefix on it ahead");
}

std::vector<std::string> partners_of(const Scene& scene, Party party) {
  const Soup& soup = scene.soup();
  const NameId port = soup.frames.offer(party).port;
  const bool sends = soup.frames.branch(party).kind == BranchKind::Output;
  std::vector<std::string> names;
  std::uint64_t more = 0;
  soup.ports.for_each_party(port, sends ? Receivers : Senders, [&](Party other, std::uint32_t /*copies*/) {
    if (soup.ways_to_meet(scene.heap(), port, sends ? party : other, sends ? other : party).empty()) return;
    if (names.size() == kMostNamed) {
      ++more;
    } else {
      names.push_back(abridged(scene.who(other.frame)));
    }
  });
  if (more > 0) names.push_back(fmt::format("{} more", more));
  return names;
}

std::string readiness(const Scene& scene, NameId port) {
  const std::optional<double> rate = scene.soup().ports.rate(port);
  if (!rate) return "can go now";
  return *rate == 0 ? "can never go, as its rate is 0"
                    : fmt::format("can go, at rate {}, once no instant step is enabled", *rate);
}

void add_offer(const Scene& scene, const Scene::Process& process, Party party,
               std::vector<std::string>& lines) {
  const Soup& soup = scene.soup();
  const Branch& branch = soup.frames.branch(party);
  const Offer offer = soup.frames.offer(party);
  const std::string prefix =
      scene.who(party.frame) == kTheTest ? "it" : print_prefix(scene.program().model->terms, branch.prefix);
  if (offer.port == Offer::kTimer) {
    lines.push_back(fmt::format("  {} waits until time {}", prefix,
                                soup.timers.all()[offer.position].deadline.to_nine_places().value()));
    return;
  }
  if (soup.ports.observed(offer.port)) {
    lines.push_back(fmt::format("  {} {}", prefix, readiness(scene, offer.port)));
    return;
  }
  if (const auto partners = partners_of(scene, party); !partners.empty()) {
    lines.push_back(
        fmt::format("  {} {}, with {}", prefix, readiness(scene, offer.port), fmt::join(partners, " or ")));
    return;
  }
  const NameId channel = scene.machine().channel_of(offer.port);
  lines.push_back(fmt::format("  {} needs someone to {} {} on {}", prefix,
                              branch.kind == BranchKind::Input ? "send" : "receive",
                              branch.arity == 0 ? "a signal" : counted(branch.arity, "value"),
                              brief_text(scene.heap(), Value::name(channel))));
  add_near_misses(scene, party, channel, lines);
  add_prospects(scene, process, party, channel, lines);
}

void add_left_side(const Scene& scene, ScopeId sequence, std::vector<std::string>& lines) {
  lines.emplace_back("  ; needs its left side to end");
  std::size_t count = 0;
  for (const Scene::Process& part : scene.processes()) {
    if (part.home == sequence && count++ < kMostNamed)
      lines.push_back(fmt::format("    {} ({}) is still there", abridged(scene.who(part.frame)),
                                  place_of(scene, scene.span(part.frame))));
  }
  if (count > kMostNamed) lines.push_back(fmt::format("    and {} more", count - kMostNamed));
  if (scene.soup().scopes[sequence].lost_parts)
    lines.emplace_back("    a part of it waits on a channel that nobody else knows, so it never will");
}

}  // namespace

std::vector<std::string> why(const Scene& scene, const Scene::Process& process) {
  constexpr std::size_t kMostOffers = 20;
  std::vector<std::string> lines{fmt::format(
      "{}{} ({}){}", process.copies > 1 ? fmt::format("{} x ", process.copies) : "", scene.who(process.frame),
      place_of(scene, scene.span(process.frame)), process.at_rest ? ", at rest" : "")};
  const std::vector<Party> offers = scene.offers(process);
  if (offers.empty()) add_left_side(scene, process.scope, lines);
  for (const Party party : std::span(offers).first(std::min(offers.size(), kMostOffers)))
    add_offer(scene, process, party, lines);
  if (offers.size() > kMostOffers)
    lines.push_back(fmt::format("  and {} more offers", offers.size() - kMostOffers));
  return lines;
}

}  // namespace nupi
