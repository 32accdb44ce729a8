// Who is who. A machine has only anonymous frames; the cast follows them from step to step, so that a process
// keeps its identity and belongs to an agent.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <unordered_map>

#include "machine/relay.hpp"
#include "program/compile.hpp"

namespace nupi {

// What a program must be compiled with for a cast to follow its calls. It does not change a run.
CompileOptions options_for_cast(const Model& model);

// How the name of a source ends that holds a move of the environment.
inline constexpr std::string_view kByEnvironment = " by the environment>";

// A call that sets up one member of the system, such as Client(3), with all that descends from it.
struct Agent {
  std::uint64_t id = 0;
  std::string name;
  bool loose = false;  // It is no call, but one of the processes written out in Main or the like.
};

struct Tag {
  std::uint64_t process = 0;  // One of the processes that a continuation makes carries on its parent's.
  std::uint64_t parent = 0;   // The process that made this one.
  std::uint64_t stamp = 0;    // New with each frame.
  std::shared_ptr<const Agent> agent;
  std::shared_ptr<const std::string> call;  // Where the frame does not hold all of its call's arguments.
};

// A value, to be copied with its machine.
class Cast {
 public:
  explicit Cast(const Program& program);

  // For a crowd, that of the member who goes next.
  [[nodiscard]] const Tag& tag(const Soup& soup, Frame frame) const;
  // A choice or a replication is one process, however many frames it has. This is the one that stands for it.
  [[nodiscard]] Frame representative(const Soup& soup, Frame frame) const;
  [[nodiscard]] const std::deque<Tag>& members(Frame crowd) const { return crowds_.at(crowd); }
  // "Fork(2)"
  [[nodiscard]] std::string who(const Machine& machine, Frame frame) const;
  [[nodiscard]] std::size_t bytes() const;

 private:
  friend class Follower;
  struct Facts {
    bool forgets_arguments = false;     // At some of its sites.
    std::vector<DefinitionId> unfolds;  // Those that it calls before any prefix, sorted.
  };

  std::shared_ptr<const std::vector<Facts>> facts_;  // For each definition.
  boost::unordered_flat_map<Frame, Tag> tags_;       // A dead frame's stays until its handle is used again.
  std::unordered_map<Frame, std::deque<Tag>> crowds_;
  std::uint64_t last_id_ = 0;
};

// Keeps a cast up to date with what its machine does.
class Follower : public Relay {
 public:
  Follower(Machine& machine, Cast& cast) : Relay(machine), cast_(cast) {}

  // In place of Machine::start.
  void start(DefinitionId definition, std::span<const Value> arguments = {});

  void stepping(const Step& step) override;
  void entered(DefinitionId definition, std::span<const Value> arguments) override;
  void resuming(Frame frame) override;
  void made(Frame frame) override;
  void stepped() override;

 private:
  // The calls of one continuation form a tree, whose root is the call that it resumes.
  struct Call {
    DefinitionId definition = kNone;
    std::uint32_t caller = kNone;
    std::shared_ptr<const std::string> text;
    std::optional<Value> first_argument;  // Only compared, since it may have been collected.
    std::uint32_t callees = 0;
    std::uint32_t frames = 0;
    bool recursive = false;
    std::shared_ptr<const Agent> agent;  // None for a call that only sets up agents.
  };
  struct Newcomer {
    Frame frame;
    const Site* site;
    bool in_crowd;
    std::uint32_t call;  // kNone if it is not known.
  };

  void settle();
  [[nodiscard]] const Newcomer* find_heir() const;
  void found_agents();
  std::shared_ptr<const Agent> agent_for(const Newcomer& newcomer, bool is_heir, bool forks);
  [[nodiscard]] Frame replication_above(const Newcomer& newcomer) const;
  std::shared_ptr<const Agent> new_agent(std::string name, bool loose);

  Cast& cast_;
  Tag parent_;
  bool parent_stays_ = false;
  bool starting_ = false;
  std::vector<Call> calls_;
  std::uint32_t current_ = 0;
  std::vector<Newcomer> newcomers_;
  std::vector<Frame> thinned_;  // The crowds that this step took members from.
};

}  // namespace nupi
