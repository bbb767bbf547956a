#include "runtime/network/schedule.hpp"

#include <fmt/core.h>

#include "runtime/grid/recurrence.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/overloaded.hpp"
#include "runtime/support/progress.hpp"

namespace cellc {
namespace {

bool holds_a_stage(const Step& step) {
  const auto any_of = [](const std::vector<Step>& steps) {
    return std::ranges::any_of(steps, holds_a_stage);
  };
  return std::visit(
      Overloaded{[](const step::Load&) { return false; },
                 [&](const step::Repeat& loop) { return loop.passes > 0 && any_of(loop.steps); },
                 [&](const step::UntilStable& loop) { return any_of(loop.steps); },
                 [](const auto&) { return true; }},
      step.action);
}

class Controller {
 public:
  Controller(const Wiring& wiring, CellArray& array, std::optional<std::int64_t> most_passes)
      : wiring_(wiring), array_(array), most_passes_(most_passes) {}

  /// With `last`, the run ends in the last stage of `steps`.
  void run(const std::vector<Step>& steps, bool last) {
    const auto end = last ? std::find_if(steps.rbegin(), steps.rend(), holds_a_stage).base() : steps.end();
    for (auto step = steps.begin(); step != end; ++step) {
      std::visit([&](const auto& action) { perform(action, last && step + 1 == end); }, step->action);
    }
  }

 private:
  void perform(const step::Settle& stage, bool last) { array_.settle(stage, last); }
  void perform(const step::FreeRun& stage, bool last) { array_.free_run(stage, last); }
  void perform(const step::Load& load, bool /*last*/) { array_.load(load); }

  void perform(const step::Repeat& loop, bool last) {
    const Progress progress("simulating");
    for (std::int64_t pass = 1; pass <= loop.passes; ++pass) {
      run(loop.steps, last && pass == loop.passes);
      progress.update(static_cast<double>(pass) / static_cast<double>(loop.passes));
    }
  }

  void perform(const step::UntilStable& loop, bool last) {
    const Progress progress("simulating until stable");
    const std::vector<int> watched = wiring_.planes(loop.layers);
    std::vector<Plane> before(watched.size());
    Recurrence<std::vector<Plane>> recurrence;
    for (std::int64_t pass = 1;; ++pass) {
      for (std::size_t i = 0; i < watched.size(); ++i) before[i] = array_.planes()[watched[i]];
      run(loop.steps, false);
      const auto unchanged = [&](const Plane& old, int layer) { return old == array_.planes()[layer]; };
      if (std::equal(before.begin(), before.end(), watched.begin(), unchanged)) break;
      if (const std::optional<std::int64_t> period = recurrence.period(array_.planes())) {
        throw Refusal(fmt::format("the loop over {} never becomes stable: it cycles with period {}",
                                  wiring_.quoted_names(watched), *period));
      }
      if (pass == most_passes_) throw OutOfPasses();
      check_interrupt();
    }
    // A pass is known to be the last only once it is over; one more goes just as it did.
    if (last) run(loop.steps, true);
  }

  const Wiring& wiring_;
  CellArray& array_;
  std::optional<std::int64_t> most_passes_;
};

}  // namespace

std::vector<std::string> compared_layers(const Network& network, const step::FreeRun& stage) {
  const Wiring wiring(network);
  std::vector<std::string> compared;
  for (const std::string& name : stage.layers) {
    const bool is_output = std::ranges::any_of(
        network.outputs, [&](const NetworkOutput& output) { return output.layer == name; });
    if (is_output || wiring.excess_feedback(wiring.plane(name)) > 0) compared.push_back(name);
  }
  return compared;
}

void run_schedule(const Wiring& wiring, CellArray& array, bool stop_in_last_stage,
                  std::optional<std::int64_t> most_passes) {
  const std::vector<Step>& steps = wiring.network().schedule;
  Controller(wiring, array, most_passes)
      .run(steps, stop_in_last_stage && std::ranges::any_of(steps, holds_a_stage));
}

}  // namespace cellc
