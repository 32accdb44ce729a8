// Gathers what an evaluation makes inside a choice, a replication or a `;`, and plants it in the soup when
// the outermost of those closes. Only then is it known which scopes are needed: `[a = b]P + [a != b]Q` needs
// none.
#pragma once

#include "machine/soup.hpp"

namespace nupi {

class Nursery {
 public:
  [[nodiscard]] bool is_open() const { return open_ != kNone; }
  [[nodiscard]] bool is_open(ScopeKind kind) const { return is_open() && nodes_[open_].kind == kind; }
  // Whether the innermost open scope has nothing in it.
  [[nodiscard]] bool is_empty() const { return nodes_[open_].parts == 0; }

  void open(const Heap& heap, ScopeKind kind) {
    nodes_.push_back({.kind = kind, .parent = open_, .shared_serial = heap.last_serial()});
    open_ = static_cast<std::uint32_t>(nodes_.size() - 1);
  }
  // Gives the innermost open scope its Scope::frame.
  void hold(Frame frame) { nodes_[open_].frame = frame; }
  void add(Frame process) {
    nodes_.push_back({.parent = open_, .frame = process});
    ++nodes_[open_].parts;
  }
  // The replications that are open have read the clock, which said this.
  void note_clock(double now) {
    clock_ = now;
    for (std::uint32_t at = open_; at != kNone && !nodes_[at].reads_clock; at = nodes_[at].parent)
      nodes_[at].reads_clock = true;
  }
  // Closes the innermost open scope. If that was the outermost, all goes into `home`.
  void close(Soup& soup, const Heap& heap, ScopeId home);

  template <class Visit>
  void for_each_frame(const Visit& visit) const {
    for (const Node& node : nodes_) {
      if (node.frame != kNoFrame) visit(node.frame);
    }
  }
  [[nodiscard]] std::size_t bytes_held() const { return nodes_.bytes(); }

 private:
  struct Node {
    ScopeKind kind = ScopeKind::Unused;  // Unused for a process.
    bool reads_clock = false;
    std::uint32_t parent = kNone;
    std::uint32_t parts = 0;
    Frame frame = kNoFrame;
    std::uint64_t shared_serial = 0;
    ScopeId scope = kTopScope;  // Where its parts go, once it is planted.
  };

  void plant(Soup& soup, const Heap& heap, ScopeId home);

  Buffer<Node> nodes_;  // Each comes after its parent.
  Buffer<ScopeId> units_;
  std::uint32_t open_ = kNone;
  double clock_ = 0;
};

}  // namespace nupi
