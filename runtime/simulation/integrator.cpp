// The method is Cox and Matthews' third-order exponential Runge-Kutta scheme, with the exponential midpoint
// rule as its error estimate. It solves the leak -v/RC exactly, so a saturated cell never limits the step,
// however small its capacitor: only outputs that move do.
//
// A tile whose cells are at rest, and that reads no moving output, has a constant drive. It sleeps, and its
// states follow in closed form when it wakes. So a wave costs its front and not its area. A tile of a slow
// layer also sleeps while its cells are still deep in saturation, with an alarm for the moment that the first
// leaves it: that is how slow layers take their own steps.

#include "runtime/simulation/integrator.hpp"

#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "runtime/support/error.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/parallel.hpp"

namespace cellc {
namespace {

/// Errors add up over the steps, so each may have only this share of the tolerance.
constexpr double error_share = 0.5;
/// A layer is slow when its RC is more than this many steps.
constexpr double slow_ratio = 200;
/// A dense step is several times faster for each tile. It pays while this share of them moves.
constexpr double least_dense_share = 0.2;

StepWeights weigh_step(double length_in_rc) {
  const double s = length_in_rc;
  const double whole = -std::expm1(-s);
  // s times the functions phi_2 and phi_3 at -s; by their series where the closed forms cancel.
  const double phi2 = s < 1e-3 ? s * (0.5 - s / 6) : 1 - whole / s;
  const double phi3 = s < 1e-3 ? s * (1.0 / 6 - s / 24) : 0.5 - phi2 / s;
  return {static_cast<float>(-std::expm1(-s / 2)), static_cast<float>(whole),
          static_cast<float>(4 * phi2 - 8 * phi3), static_cast<float>(4 * phi3 - phi2)};
}

int farthest_moving_read(const Wiring& wiring, const std::vector<int>& layers) {
  const std::set<int> moving(layers.begin(), layers.end());
  int radius = 0;
  for (const int layer : layers) {
    for (const WiredTerm& term : wiring.terms(layer)) {
      if (moving.contains(term.plane)) radius = std::max(radius, term.offset.radius());
    }
  }
  return radius;
}

/// Past this length error control alone would let a gray layer ring at the size of the tolerance, and so
/// never settle. Gershgorin's circles bound how fast the layer's loops can decay.
double longest_stable_step(const Wiring& wiring, int layer, const std::vector<int>& feedback_group) {
  double decay = -wiring.excess_feedback(layer);
  for (const WiredTerm& term : wiring.terms(layer)) {
    if (std::ranges::contains(feedback_group, term.plane)) decay += std::abs(term.weight);
  }
  const bool only_leaks =
      wiring.layer(layer).self_weight() == 0 && decay * wiring.layer(layer).resistance <= 1;
  return decay <= 0 || only_leaks ? std::numeric_limits<double>::infinity()
                                  : 2.2 * wiring.layer(layer).capacitance / decay;
}

bool moves(const AwakeTile& tile) {
  return tile.moving.rows != 0;
}

float greatest(std::span<const AwakeTile> tiles, float AwakeTile::* measure) {
  float found = 0;
  for (const AwakeTile& tile : tiles) found = std::max(found, tile.*measure);
  return found;
}

Interval span_of(std::uint32_t bits, int origin) {
  return {origin + std::countr_zero(bits), origin + 31 - std::countl_zero(bits)};
}

}  // namespace

Integrator::Integrator(const Wiring& wiring, const std::vector<int>& layers, const ArrayState& array,
                       double tolerance, const Mismatch& mismatch)
    : tolerance_(tolerance),
      grid_(array.size, farthest_moving_read(wiring, layers)),
      readers_(find_readers(wiring, layers, false)),
      stable_length_(layers.size()),
      next_length_(std::numeric_limits<double>::infinity()) {
  std::map<int, int> place;
  double planes = 0;
  for (const int layer : layers) {
    place.emplace(layer, place.size());
    planes += 9 + (mismatch.any() ? static_cast<double>(wiring.terms(layer).size()) + 2 : 0);
  }
  require_memory(planes * static_cast<double>(sizeof(float) * grid_.framed_floats()),
                 "integrating this network");

  for (const int layer : layers) {
    layers_.emplace_back(wiring, array, grid_, place, layer, mismatch);
    next_length_ = std::min(next_length_, 0.02 * layers_.back().time_constant);
    for (int tile = 0; tile < grid_.tiles(); ++tile) awake_.push_back({place[layer], tile});
  }
  status_.resize(awake_.size());
  for (const std::vector<int>& group : feedback_groups(wiring, layers)) {
    for (const int layer : group) {
      const double margin = 1 - mismatch.capacitance;
      stable_length_[place[layer]] = {margin * longest_stable_step(wiring, layer, {layer}),
                                      margin * longest_stable_step(wiring, layer, group)};
    }
  }
}

bool Integrator::step(double latest, bool stop_when_settled) {
  flips_.clear();
  for (;; ++attempt_) {
    const double length = choose_length(latest);
    choose_method();
    dense_ ? step_densely() : survey(length);
    if (stop_when_settled && unrest_ < tolerance_ && alarms_.empty()) return false;
    if (awake_.empty()) {
      time_ = alarms_.empty() ? latest : std::min(latest, alarms_.begin()->first);
      return true;
    }
    for (int phase = 1; !dense_ && phase <= 2; ++phase) {
      refresh_frames(phase);
      run(phase, 0);
    }

    const double error = greatest(awake_, &AwakeTile::error);
    const double allowed = error_share * tolerance_;
    const double growth = std::clamp(0.85 * std::cbrt(allowed / std::max(error, 1e-30)), 0.1, 3.0);
    const bool cut_short = length == latest - time_;
    if (error > allowed || !cut_short) next_length_ = length * growth;
    if (error <= allowed) {
      time_ = cut_short ? latest : time_ + length;
      accept();
      ++attempt_;
      return true;
    }
    if (time_ + next_length_ == time_)
      throw InputError("the network is too stiff to integrate at this tolerance");
  }
}

double Integrator::choose_length(double latest) {
  while (!alarms_.empty() && alarms_.begin()->first <= time_ + next_length_) wake(alarms_.begin()->second);
  const auto in_memory_order = [](const AwakeTile& a, const AwakeTile& b) {
    return std::tie(a.layer, a.tile) < std::tie(b.layer, b.tile);
  };
  if (awake_.size() > tiles_in_cache) {
    const auto unsorted = std::ranges::is_sorted_until(awake_, in_memory_order);
    std::sort(unsorted, awake_.end(), in_memory_order);
    std::inplace_merge(awake_.begin(), unsorted, awake_.end(), in_memory_order);
  }

  double length = std::min(next_length_, latest - time_);
  // The bound for loops through other layers is far too strict for logic, and matters only for coming to
  // rest.
  const bool nearly_settled = unrest_ < 100 * tolerance_;
  for (const AwakeTile& tile : awake_) {
    const StableLength& stable = stable_length_[tile.layer];
    length = std::min(length, nearly_settled ? stable.in_its_group : stable.by_itself);
  }
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    const bool same = i > 0 && layers_[i].time_constant == layers_[i - 1].time_constant;
    layers_[i].step = same ? layers_[i - 1].step : weigh_step(length / layers_[i].time_constant);
  }
  return length;
}

void Integrator::run(int phase, std::size_t first_tile) {
  const std::span<AwakeTile> tiles = std::span(awake_).subspan(first_tile);
  share_among_threads(static_cast<int>(tiles.size()), tile_nanoseconds, [&](int begin, int end) {
    run_phase(phase, grid_, layers_, tiles.subspan(begin, end - begin));
  });
}

void Integrator::refresh_frames(int phase) {
  for (const AwakeTile& tile : awake_) layers_[tile.layer].refresh_frame(tile.tile, phase);
}

bool Integrator::too_busy_to_sleep() const {
  if (awake_.size() < status_.size() || !DenseStep::suits(grid_, layers_.size())) return false;
  const auto moving = std::ranges::count_if(awake_, moves);
  return static_cast<double>(moving) >= least_dense_share * static_cast<double>(awake_.size());
}

/// It goes by what moved in the last attempt.
void Integrator::choose_method() {
  const bool was_dense = std::exchange(dense_, too_busy_to_sleep());
  if (!was_dense || dense_) return;
  show_states(grid_, layers_, awake_);
  refresh_frames(0);
}

void Integrator::step_densely() {
  dense_step_.run(grid_, layers_, awake_);
  unrest_ = greatest(awake_, &AwakeTile::unrest);
}

/// Runs the first phase, and decides from what it finds which tiles take the step.
void Integrator::survey(double length) {
  run(0, 0);
  const std::size_t surveyed = awake_.size();
  const bool all_stay_awake = too_busy_to_sleep();
  for (std::size_t i = 0; !all_stay_awake && i < surveyed; ++i) {
    if (moves(awake_[i])) wake_readers(awake_[i].layer, awake_[i].tile, awake_[i].moving);
  }
  run(0, surveyed);
  unrest_ = greatest(awake_, &AwakeTile::unrest);
  if (all_stay_awake) return;
  std::erase_if(awake_, [&](const AwakeTile& tile) { return !moves(tile) && fall_asleep(tile, length); });
}

void Integrator::wake(std::int64_t index) {
  TileStatus& status = status_[index];
  status.awake = true;
  if (!alarms_.empty()) alarms_.erase({status.alarm, index});
  const AwakeTile tile{static_cast<int>(index / grid_.tiles()), static_cast<int>(index % grid_.tiles())};
  TiledLayer& layer = layers_[tile.layer];
  layer.relax(tile.tile, time_ - status.asleep_since, &layer.states[std::ptrdiff_t{tile.tile} * tile_cells]);
  awake_.push_back(tile);
}

void Integrator::wake_readers(int layer, int tile, TilePart part) {
  const Offset corner = grid_.corner(tile);
  const Interval columns = span_of(part.columns, corner.dx);
  const Interval rows = span_of(part.rows, corner.dy);
  for (const Reach& reach : readers_[layer]) {
    for_each_block<tile_height>(reach.rows + rows, grid_.size.height, reach.wraps, [&](int down) {
      for_each_block<tile_width>(reach.columns + columns, grid_.size.width, reach.wraps, [&](int across) {
        const std::int64_t index = index_of(reach.reader, down * grid_.tiles_across + across);
        status_[index].needed_in_attempt = attempt_;
        if (!status_[index].awake) wake(index);
      });
    });
  }
}

bool Integrator::fall_asleep(const AwakeTile& tile, double length) {
  const std::int64_t index = index_of(tile.layer, tile.tile);
  TileStatus& status = status_[index];
  TiledLayer& layer = layers_[tile.layer];
  if (status.needed_in_attempt == attempt_) return false;
  if (tile.unrest > 0) {
    if (layer.time_constant < slow_ratio * length || tile.unrest < tolerance_) return false;
    const double nap = layer.time_in_saturation(grid_, tile.tile);
    if (nap < 10 * next_length_ || std::isinf(nap)) return false;
    status.alarm = time_ + nap;
    alarms_.emplace(status.alarm, index);
  }
  layer.freeze(grid_, tile.tile);
  status.awake = false;
  status.asleep_since = time_;
  return true;
}

void Integrator::accept() {
  for (TiledLayer& layer : layers_) {
    layer.states.swap(layer.scratch);
    layer.outputs[0].swap(layer.outputs[1]);
  }
  if (!dense_) refresh_frames(0);
  const std::size_t stepped = awake_.size();  // Waking adds to the list.
  for (std::size_t i = 0; i < stepped; ++i) {
    const AwakeTile tile = awake_[i];
    const bool unforeseen =
        (tile.changed.columns & ~tile.moving.columns) != 0 || (tile.changed.rows & ~tile.moving.rows) != 0;
    if (unforeseen && !dense_) wake_readers(tile.layer, tile.tile, tile.changed);
    for (int y = 0; y < tile_height; ++y) {
      for (std::uint32_t row = tile.flipped[y]; row != 0; row &= row - 1) {
        const Offset corner = grid_.corner(tile.tile);
        flips_.push_back({tile.layer, corner.dx + std::countr_zero(row), corner.dy + y});
      }
    }
  }
}

std::vector<int> Integrator::restless_layers() const {
  std::set<int> restless;
  for (const AwakeTile& tile : awake_) {
    if (tile.unrest >= tolerance_) restless.insert(tile.layer);
  }
  return {restless.begin(), restless.end()};
}

std::array<float, tile_cells> Integrator::present_states(int layer, int tile) const {
  std::array<float, tile_cells> cells;
  std::copy_n(&layers_[layer].states[std::ptrdiff_t{tile} * tile_cells], tile_cells, cells.begin());
  const TileStatus& status = status_[index_of(layer, tile)];
  if (!status.awake) layers_[layer].relax(tile, time_ - status.asleep_since, cells.data());
  return cells;
}

float Integrator::state(int layer, Offset cell) const {
  return present_states(layer,
                        grid_.tile_at(cell.dx, cell.dy))[grid_.tiled_index(cell.dx, cell.dy) % tile_cells];
}

GrayPlane Integrator::states(int layer) const {
  GrayPlane plane(grid_.size);
  share_among_threads(grid_.tiles(), tile_cells, [&](int begin, int end) {
    for (int tile = begin; tile < end; ++tile) {
      const std::array<float, tile_cells> cells = present_states(layer, tile);
      const Offset corner = grid_.corner(tile);
      const Size extent = grid_.extent(corner);
      for (int y = 0; y < extent.height; ++y) {
        std::copy_n(&cells[y * tile_width], extent.width, plane.row(corner.dy + y) + corner.dx);
      }
    }
  });
  return plane;
}

}  // namespace cellc
