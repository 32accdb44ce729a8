// A scene as a graph of processes and channels.
#pragma once

#include "stepper/filter.hpp"

namespace nupi {

struct Network {
  struct Node {
    std::string id;
    Scene::Process process;  // A small crowd has a node for each member.
    Tag tag;
    std::string who;
  };
  struct Channel {
    std::string name;
    bool is_private = false;
    bool observed = false;
  };
  struct Link {
    // To know a channel is to hold its name, or to mention it later in the term.
    enum class Kind : std::uint8_t { Sends, Receives, Knows };

    std::uint32_t node;
    std::uint32_t channel;
    Kind kind;
  };

  std::vector<Node> nodes;
  std::vector<Channel> channels;
  std::vector<Link> links;
  std::uint64_t left_out = 0;  // Processes that pass the filter, but for which there was no room.
};

// The same from step to step, for as long as the process lives.
std::string node_id(const Tag& tag);
std::string node_id(const Scene& scene, Frame frame);

Network network_of(const Scene& scene, const Filter& filter = {}, std::size_t most_nodes = SIZE_MAX);

// For Graphviz, with a cluster for each agent of several processes.
std::string to_dot(const Network& network);

}  // namespace nupi
