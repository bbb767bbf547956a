#include "runtime/simulation/clock_reader.hpp"

#include <fmt/core.h>

#include "runtime/network/schedule.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/ranges.hpp"

namespace cellc {

ClockReader::ClockReader(const Wiring& wiring, const step::FreeRun& stage, Size size)
    : stage_(stage), size_(size), rises_(size.cells()) {
  const auto place_of = [&](const std::string& name) { return position_of(stage.layers, name); };
  clock_ = place_of(stage.clock);
  for (const std::string& name : compared_layers(wiring.network(), stage))
    compared_.push_back(place_of(name));
}

bool ClockReader::read(const Integrator& integrator) {
  for (const Flip& flip : integrator.flips()) {
    if (flip.layer != clock_ || !integrator.is_on(clock_, flip.x, flip.y)) continue;
    const std::int64_t cycle = ++rises_[std::int64_t{flip.y} * size_.width + flip.x];
    Reading& reading = open_[cycle];
    ++reading.cells;
    if (stage_.cycles.value_or(cycle) != cycle) continue;
    if (reading.layers.empty()) reading.layers.resize(stage_.layers.size(), BitPlane(size_));
    for (int layer = 0; layer < std::ssize(reading.layers); ++layer) {
      reading.layers[layer].set(flip.x, flip.y, integrator.is_on(layer, flip.x, flip.y));
    }
  }
  if (open_.empty() || open_.begin()->second.cells < size_.cells()) return false;
  ++cycles_ended_;
  close(std::move(open_.extract(open_.begin()).mapped().layers));
  return true;
}

void ClockReader::close(std::vector<BitPlane> layers) {
  if (stage_.cycles) {
    if (cycles_ended_ == *stage_.cycles) result_ = std::move(layers);
    return;
  }
  std::vector<BitPlane> compared;
  compared.reserve(compared_.size());
  for (const int layer : compared_) compared.push_back(layers[layer]);
  if (previous_ == compared) {
    result_ = std::move(layers);
  } else if (const std::optional<std::int64_t> period = recurrence_.period(compared)) {
    throw Refusal(fmt::format("the free run never becomes stable: it cycles with period {}", *period));
  }
  previous_ = std::move(compared);
}

}  // namespace cellc
