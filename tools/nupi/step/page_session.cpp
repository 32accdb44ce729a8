#include "step/page_session.hpp"

#include <fmt/format.h>

#include "console.hpp"
#include "step/move_list.hpp"
#include "stepper/network.hpp"
#include "stepper/state_text.hpp"
#include "stepper/why.hpp"

namespace nupi::cli {
namespace {

constexpr std::size_t kMovesOnPage = 50;
constexpr std::size_t kMostNodes = 2000;
constexpr std::uint64_t kEventsBehind = 100;
constexpr std::uint64_t kEventsAhead = 10;

Json party_json(const Role& role, const std::string& node) {
  return Json().set("node", node).set("file", role.file).set("line", role.line);
}

Json move_json(const Scene& scene, const ListedMove& listed) {
  const auto& [move, record, text] = listed;
  Json parties = Json::array();
  parties.push(party_json(record.actor, node_id(scene, move.step.actor.frame)));
  if (move.step.has_partner())
    parties.push(party_json(record.partner, node_id(scene, move.step.partner.frame)));
  return Json()
      .set("text", text)
      .set("places", places_of(record))
      .set("channel", record.channel)
      .set("parties", std::move(parties))
      .set("extrudes", !record.extruded.empty())
      .set("draws", record.kind == Record::Kind::Draw)
      .set("values", scene.draw_values(move));
}

Json moves_json(const Scene& scene, const Moves& moves, std::uint64_t page) {
  const std::uint64_t pages = moves.size() == 0 ? 1 : (moves.size() - 1) / kMovesOnPage + 1;
  page = std::min(page, pages - 1);
  Json items = Json::array();
  for (const ListedMove& listed : list_moves(scene, moves.page(page * kMovesOnPage, kMovesOnPage)))
    items.push(move_json(scene, listed));
  return Json()
      .set("total", moves.size())
      .set("page", page)
      .set("pages", pages)
      .set("first", page * kMovesOnPage + 1)
      .set("items", std::move(items));
}

// Adds what the page groups a process by.
Json with_membership(Json object, const std::string& who, const Agent& agent) {
  const TextShape call(who);
  object.set("who", abridged(who))
      .set("definition", call.name())
      .set("argument", call.parts().empty() ? "" : call.parts().front())
      .set("agent", agent.id)
      .set("agentName", abridged(agent.name));
  return object;
}

Json node_json(const Scene& scene, const Network::Node& node) {
  const Sources& sources = scene.program().model->sources;
  const Span span = scene.span(node.process.frame);
  return with_membership(Json(), node.who, *node.tag.agent)
      .set("id", node.id)
      .set("parent", node_id({.process = node.tag.parent}))
      .set("copies", node.process.copies)
      .set("atRest", node.process.at_rest)
      .set("replicated", scene.soup().frames.site(node.process.frame).kind == SiteKind::Server ||
                             scene.soup().scopes[node.process.scope].kind == ScopeKind::Replication)
      .set("sequel", scene.soup().frames.site(node.process.frame).kind == SiteKind::Sequel)
      .set("file", sources.path(span.file))
      .set("line", sources.position(span).line);
}

Json network_json(const Scene& scene, const Filter& filter) {
  const Network network = network_of(scene, filter, kMostNodes);
  Json nodes = Json::array();
  for (const Network::Node& node : network.nodes) nodes.push(node_json(scene, node));
  Json channels = Json::array();
  for (const Network::Channel& channel : network.channels)
    channels.push(Json()
                      .set("name", channel.name)
                      .set("isPrivate", channel.is_private)
                      .set("observed", channel.observed));
  Json links = Json::array();
  for (const Network::Link& link : network.links)
    links.push(std::vector{link.node, link.channel, static_cast<std::uint32_t>(link.kind)});
  return Json()
      .set("nodes", std::move(nodes))
      .set("channels", std::move(channels))
      .set("links", std::move(links))
      .set("leftOut", network.left_out);
}

Json event_json(const Event& event) {
  const Record& record = event.record;
  Json parties = Json::array();
  for (const auto& [role, tag] :
       {std::tie(record.actor, event.actor), std::tie(record.partner, event.partner)}) {
    if (tag.agent) parties.push(with_membership(party_json(role, node_id(tag)), role.who, *tag.agent));
  }
  std::vector<std::string> values = record.values;
  for (std::string& value : values) value = cut_short(value, 80);
  return Json()
      .set("position", event.position)
      .set("step", record.step)
      .set("time", record.time)
      .set("kind", name_of(record.kind))
      .set("text", sentence_of(record))
      .set("label", label_of(record))
      .set("channel", record.channel)
      .set("values", values)
      .set("extruded", record.extruded)
      .set("parties", std::move(parties))
      .set("startsLoop", record.starts_loop)
      .set("notes", record.notes);
}

Json events_json(const Stepper& stepper) {
  const std::uint64_t position = stepper.position();
  Json events = Json::array();
  stepper.walk(position - std::min(position, kEventsBehind),
               std::min(position + kEventsAhead, stepper.length()),
               [&](const Event& event) { events.push(event_json(event)); });
  return events;
}

// For a file that is not there, the library gives values that no file has.
auto stamp_of(const std::string& path) {
  std::error_code error;
  return std::pair(std::filesystem::last_write_time(path, error), std::filesystem::file_size(path, error));
}

}  // namespace

PageSession::PageSession(Stepper& stepper, const Opening& opening)
    : stepper_(stepper),
      shell_(stepper, [this](Style style, std::string_view text) { hear(style, text); },
             {.serves_page = true}) {
  shell_.open(opening);
  watch(stepper.model().sources);
}

void PageSession::hear(Style style, std::string_view text) {
  said_.push(Json().set("text", text).set("error", style == Style::Error));
}

void PageSession::watch(const Sources& sources) {
  for (FileId file = 0; file < sources.size(); ++file)
    watched_.try_emplace(sources.path(file), stamp_of(sources.path(file)));
}

void PageSession::reload() {
  try {
    shell_.reload_model();
    broken_.reset();
    ++edition_;
  } catch (const ModelError& error) {
    const auto text = [](const ModelError& of) { return to_json(of.diagnostics, of.model->sources).dump(); };
    if (!broken_ || text(*broken_) != text(error) ||
        broken_->model->sources.size() != error.model->sources.size())
      ++edition_;
    broken_ = error;
  }
  watch(shown_sources());
}

Json PageSession::poll() {
  bool changed = false;
  for (auto& [path, stamp] : watched_) {
    const Stamp now = stamp_of(path);
    changed |= std::exchange(stamp, now) != now;
  }
  if (changed) ++edition_;
  // An import that is missing has no file to watch.
  if (changed ||
      (broken_ && std::ranges::count(broken_->diagnostics, "missing-import", &Diagnostic::code) > 0))
    reload();
  return Json().set("revision", stepper_.revision()).set("edition", edition_);
}

Json PageSession::view(const Request& request) {
  if (request.revision && *request.revision != stepper_.revision()) {
    hear(Style::Error, "the list of steps has changed; choose again");
  } else {
    shell_.execute(request.command);
  }
  if (request.position) stepper_.seek(*request.position);

  const Machine& machine = stepper_.machine();
  const std::shared_ptr<const Scene> scene = stepper_.scene();
  Json breakpoints = Json::array();
  for (const Breakpoint& breakpoint : shell_.breakpoints()) breakpoints.push(breakpoint.text());
  const std::deque<std::string>& output = stepper_.world().output;
  return Json()
      .set("revision", stepper_.revision())
      .set("edition", edition_)
      .set("position", stepper_.position())
      .set("length", stepper_.length())
      .set("steps", machine.steps())
      .set("time", machine.now())
      .set("end", ending_of(machine))
      .set("wentOn", shell_.went_on())
      .set("filter", shell_.filter().text())
      .set("breakpoints", std::move(breakpoints))
      .set("said", std::exchange(said_, Json::array()))
      .set("moves", moves_json(*scene, shell_.moves(), request.page))
      .set("network", network_json(*scene, shell_.filter()))
      .set("events", events_json(stepper_))
      .set("output", std::vector(output.begin(), output.end()))
      .set("lines", stepper_.world().lines);
}

Json PageSession::sources() const {
  const Sources& all = shown_sources();
  Json files = Json::array();
  for (FileId file = 0; file < all.size(); ++file)
    files.push(Json().set("path", all.path(file)).set("text", all.text(file)));
  return Json()
      .set("files", std::move(files))
      .set("diagnostics", to_json(broken_ ? broken_->diagnostics : Diagnostics(), all));
}

Json PageSession::process(std::string_view id) const {
  const std::shared_ptr<const Scene> scene = stepper_.scene();
  for (const Network::Node& node : network_of(*scene, shell_.filter(), kMostNodes).nodes) {
    if (node.id == id)
      return Json().set("term", term_of(*scene, node.process)).set("why", why(*scene, node.process));
  }
  return {};
}

std::string PageSession::text(std::string_view format) const {
  if (format != "state") return exported(stepper_, shell_.filter(), format);
  return fmt::format("{}\n", fmt::join(state_text(*stepper_.scene(), shell_.filter()), "\n"));
}

}  // namespace nupi::cli
