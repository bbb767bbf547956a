#include "runtime/simulation/oscillation_watch.hpp"

#include <fmt/core.h>

#include <limits>

#include "runtime/support/error.hpp"
#include "runtime/support/random.hpp"

namespace cellc {
namespace {

constexpr int most_returns = 100;
constexpr int spare_flips = 400;

}  // namespace

OscillationWatch::OscillationWatch(const Wiring& wiring, const std::vector<int>& layers, Size size,
                                   double tolerance)
    : wiring_(wiring), layers_(layers), size_(size), last_flip_(layers.size()) {
  std::int64_t waves = 0;
  for (const int layer : layers) {
    const Layer& nominal = wiring.layer(layer);
    longest_lull_ = std::max(longest_lull_, nominal.resistance * nominal.capacitance * 10 / tolerance);
    for (const Coupling& coupling : nominal.feedback) {
      if (coupling.matrix.radius() > 0) waves = 4 * std::int64_t{std::max(size.width, size.height)};
    }
  }
  most_flips_ = static_cast<int>(
      std::min<std::int64_t>(waves + spare_flips, std::numeric_limits<std::uint16_t>::max() - 1));
  restart();
}

void OscillationWatch::restart() {
  flips_.assign(layers_.size() * size_.cells(), 0);
  returns_ = 0;
  least_unrest_ = std::numeric_limits<double>::infinity();
}

void OscillationWatch::check(const Integrator& integrator) {
  const double now = integrator.time();
  for (const Flip& flip : integrator.flips()) {
    const std::int64_t cell = (std::int64_t{flip.layer} * size_.height + flip.y) * size_.width + flip.x;
    fingerprint_ ^= mix_bits(cell + 1);
    last_flip_[flip.layer] = now;
    if (++flips_[cell] > most_flips_) give_up(integrator);
  }
  if (!integrator.flips().empty()) {
    if (recurrence_.period(fingerprint_) && ++returns_ > most_returns) give_up(integrator);
    least_unrest_ = std::numeric_limits<double>::infinity();
  }
  if (integrator.unrest() < 0.99 * least_unrest_) {
    least_unrest_ = integrator.unrest();
    last_progress_ = now;
  }
  if (now - last_progress_ > longest_lull_) give_up(integrator);
}

void OscillationWatch::give_up(const Integrator& integrator) const {
  const std::vector<int> restless = integrator.restless_layers();
  std::vector<int> unsettled;
  for (int i = 0; i < std::ssize(layers_); ++i) {
    if (last_flip_[i] > 0.9 * integrator.time() || std::ranges::contains(restless, i)) {
      unsettled.push_back(layers_[i]);
    }
  }
  throw Refusal(fmt::format("{} never settled: still oscillating at time {:.4g}",
                            wiring_.quoted_names(unsettled), integrator.time()));
}

}  // namespace cellc
