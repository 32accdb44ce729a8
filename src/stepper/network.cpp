#include "stepper/network.hpp"

#include <fmt/format.h>

#include "program/value_text.hpp"
#include "stepper/foresight.hpp"
#include "stepper/names.hpp"
#include "support/dot.hpp"

namespace nupi {
namespace {

constexpr std::uint32_t kLargestShownApart = 50;  // A larger crowd is one node.

class NetworkBuilder {
 public:
  explicit NetworkBuilder(const Scene& scene) : scene_(scene), heap_(scene.heap()), foresight_(scene) {}

  Network run(const Filter& filter, std::size_t most_nodes) {
    for (const Scene::Process& process : scene_.processes()) {
      if (!filter.passes(scene_, process)) continue;
      if (network_.nodes.size() >= most_nodes) {
        network_.left_out += process.copies;
      } else if (process.copies == 1 || process.copies > kLargestShownApart) {
        add_node(node_id(scene_, process.frame), process, scene_.tag(process.frame));
      } else {
        Scene::Process member = process;
        member.copies = 1;
        for (const Tag& tag : scene_.cast().members(process.frame)) add_node(node_id(tag), member, tag);
      }
    }
    // A public name in a variable is as often a constant, so it is linked only if it is shown anyway.
    for (const auto& [node, name] : held_) {
      if (channels_.contains(name)) link(node, name, Network::Link::Kind::Knows);
    }
    return std::move(network_);
  }

 private:
  void add_node(std::string id, const Scene::Process& process, const Tag& tag) {
    const auto node = static_cast<std::uint32_t>(network_.nodes.size());
    network_.nodes.push_back(
        {std::move(id), process, tag, tag.call ? *tag.call : call_text(scene_.machine(), process.frame)});
    for (const Party party : scene_.offers(process)) {
      if (const std::optional<NameId> channel = channel_of(scene_.machine(), party))
        link(node, *channel,
             scene_.soup().frames.branch(party).kind == BranchKind::Input ? Network::Link::Kind::Receives
                                                                          : Network::Link::Kind::Sends);
    }
    for (const Frame frame : scene_.frames(process)) {
      for (const NameId name : scene_.private_names(frame)) link(node, name, Network::Link::Kind::Knows);
      link_channels_ahead(node, frame);
      for (const Value value : scene_.soup().frames.variables(frame)) {
        if (value.is_name()) held_.emplace_back(node, value.id());
      }
    }
  }

  void link_channels_ahead(std::uint32_t node, Frame frame) {
    foresight_.walk(frame, [&](ProcessId id) {
      const Process& form = scene_.program().model->terms.processes[id];
      if (form.kind != ProcessKind::Input && form.kind != ProcessKind::Output) return;
      const std::optional<Value> channel = foresight_.value_of(form.subject);
      if (channel && channel->is_name() && !is_observed(channel->id()))
        link(node, channel->id(), Network::Link::Kind::Knows);
    });
  }

  [[nodiscard]] bool is_observed(NameId channel) const {
    const NameId root = heap_.root(channel);
    return heap_.kind(root) == Heap::NameKind::Public && scene_.program().publics[root].observed;
  }

  void link(std::uint32_t node, NameId name, Network::Link::Kind kind) {
    const auto [entry, is_new] =
        channels_.try_emplace(name, static_cast<std::uint32_t>(network_.channels.size()));
    if (is_new) {
      network_.channels.push_back(
          {brief_text(heap_, Value::name(name)), heap_.serial(Value::name(name)) > 0, is_observed(name)});
    }
    // An offer says more than knowing, and a node's offers come first.
    std::uint8_t& kinds = linked_[std::uint64_t{node} << 32U | entry->second];
    const auto bit = static_cast<std::uint8_t>(1U << static_cast<unsigned>(kind));
    if (kind == Network::Link::Kind::Knows ? kinds != 0 : (kinds & bit) != 0) return;
    kinds |= bit;
    network_.links.push_back({node, entry->second, kind});
  }

  const Scene& scene_;
  const Heap& heap_;
  Network network_;
  Foresight foresight_;
  std::unordered_map<NameId, std::uint32_t> channels_;
  std::unordered_map<std::uint64_t, std::uint8_t> linked_;
  std::vector<std::pair<std::uint32_t, NameId>> held_;
};

std::string dot_node(const Network& network, std::size_t index) {
  const Network::Node& node = network.nodes[index];
  const std::string label = node.process.copies > 1
                                ? fmt::format("{} x {}", node.process.copies, abridged(node.who))
                                : abridged(node.who);
  return fmt::format("p{} [label={}{}];\n", index, dot_quoted(label),
                     node.process.at_rest ? ", color=gray50" : "");
}

}  // namespace

std::string node_id(const Tag& tag) { return fmt::format("p{}", tag.process); }

std::string node_id(const Scene& scene, Frame frame) {
  const Soup& soup = scene.soup();
  if (soup.copies(frame) > kLargestShownApart) return fmt::format("crowd{}", soup.frames.site_id(frame));
  return node_id(scene.tag(scene.cast().representative(soup, frame)));
}

Network network_of(const Scene& scene, const Filter& filter, std::size_t most_nodes) {
  return NetworkBuilder(scene).run(filter, most_nodes);
}

std::string to_dot(const Network& network) {
  std::string text = "digraph network {\n  node [shape=box, style=rounded];\n";
  std::map<std::uint64_t, std::vector<std::size_t>> agents;
  for (std::size_t i = 0; i < network.nodes.size(); ++i) agents[network.nodes[i].tag.agent->id].push_back(i);
  for (const auto& [id, members] : agents) {
    const bool clustered = members.size() > 1;
    if (clustered)
      text += fmt::format("  subgraph cluster_{} {{\n    label={};\n", id,
                          dot_quoted(network.nodes[members[0]].tag.agent->name));
    for (const std::size_t member : members) text += (clustered ? "    " : "  ") + dot_node(network, member);
    if (clustered) text += "  }\n";
  }
  for (std::size_t i = 0; i < network.channels.size(); ++i) {
    const Network::Channel& channel = network.channels[i];
    text += fmt::format("  c{} [label={}, shape=ellipse, style={}];\n", i, dot_quoted(channel.name),
                        channel.is_private ? "dashed" : "solid");
  }
  for (const Network::Link& link : network.links) {
    if (link.kind == Network::Link::Kind::Receives) {
      text += fmt::format("  c{} -> p{};\n", link.channel, link.node);
    } else {
      text += fmt::format("  p{} -> c{}{};\n", link.node, link.channel,
                          link.kind == Network::Link::Kind::Knows ? " [style=dotted, arrowhead=none]" : "");
    }
  }
  return text + "}\n";
}

}  // namespace nupi
