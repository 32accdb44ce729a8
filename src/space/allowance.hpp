#pragma once

#include <cstdint>
#include <vector>

namespace nupi {

// How much a thread may remember before it forgets. Many searches never come back to what they have worked
// out, and are quickest if it all fits the processor's cache. So the allowance grows only when forgetting has
// had a cost.
class Allowance {
 public:
  // `most` should keep a thread's memory to some tens of megabytes.
  Allowance(std::size_t least, std::size_t most) : allowed_(least), most_(most) {}

  void note_learnt(std::uint32_t id) {
    if (id >= ever_learnt_.size()) ever_learnt_.resize(2 * std::size_t{id} + 1);
    ++learnt_;
    relearnt_ += ever_learnt_[id] ? 1 : 0;
    ever_learnt_[id] = true;
  }
  // Whether it is time to forget. What one state needs comes on top of the allowance.
  bool is_spent(std::size_t held, std::size_t needed) {
    constexpr std::size_t kTolerated = 8;
    if (held < allowed_ + needed) return false;
    if (relearnt_ * kTolerated > learnt_ && allowed_ < most_) {
      allowed_ *= 2;
      return false;
    }
    learnt_ = relearnt_ = 0;
    return true;
  }

 private:
  std::size_t allowed_;
  std::size_t most_;
  std::size_t learnt_ = 0;
  std::size_t relearnt_ = 0;
  std::vector<bool> ever_learnt_;
};

}  // namespace nupi
