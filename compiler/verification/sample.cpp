#include "compiler/verification/sample.hpp"

#include <array>
#include <bit>

namespace cellc::prover {
namespace {

constexpr int images_in_a_sample = 64;

std::uint64_t table_on_words(const TruthTable& table, const std::vector<std::uint64_t>& inputs) {
  std::uint64_t result = 0;
  if (table.rows() <= images_in_a_sample) {
    for (std::size_t row = 0; row < table.rows(); ++row) {
      if (!table.at(row)) continue;
      std::uint64_t matches = ~std::uint64_t{0};
      for (std::size_t i = 0; i < inputs.size(); ++i)
        matches &= (row >> i & 1U) != 0 ? inputs[i] : ~inputs[i];
      result |= matches;
    }
    return result;
  }
  for (int image = 0; image < images_in_a_sample; ++image) {
    std::size_t row = 0;
    for (std::size_t i = 0; i < inputs.size(); ++i) row |= (inputs[i] >> image & 1U) << i;
    result |= std::uint64_t{table.at(row)} << image;
  }
  return result;
}

std::uint64_t sum_on_words(const SumTest& test, const std::vector<std::uint64_t>& inputs) {
  std::array<std::int64_t, images_in_a_sample> sums{};
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    for (std::uint64_t on = inputs[i]; on != 0; on &= on - 1) sums[std::countr_zero(on)] += test.weights[i];
  }
  std::uint64_t result = 0;
  for (int image = 0; image < images_in_a_sample; ++image)
    result |= std::uint64_t{test.accepts(sums[image])} << image;
  return result;
}

}  // namespace

SampleGrid::SampleGrid(Boundary boundary, int radius) : boundary_(boundary) {
  const int side = std::clamp(2 * radius + 2, 6, 14);
  size_ = {side + 1, side};
}

Sample SampleGrid::noise() {
  constexpr std::array<double, 8> densities{0.5, 0.5, 0.35, 0.65, 0.2, 0.8, 0.05, 0.95};
  Sample sample = blank();
  for (int image = 0; image < images_in_a_sample; ++image) {
    const double density = densities[random_.below(densities.size())];
    for (std::uint64_t& cell : sample) cell |= std::uint64_t{random_.chance(density)} << image;
  }
  return sample;
}

Sample SampleGrid::evaluate(const Term& local, const std::vector<const Sample*>& sources) const {
  const auto* table = std::get_if<TruthTable>(&local.function);
  Sample result;
  std::vector<std::uint64_t> inputs(sources.size());
  for (int y = 0; y < size_.height; ++y) {
    for (int x = 0; x < size_.width; ++x) {
      for (std::size_t i = 0; i < sources.size(); ++i) {
        const TermRead& read = local.reads[i];
        const int column = boundary_.resolve(x + read.offset.dx, size_.width);
        const int row = boundary_.resolve(y + read.offset.dy, size_.height);
        inputs[i] = column < 0 || row < 0
                        ? -std::uint64_t{read.edge}
                        : (*sources[i])[row * size_.width + column] ^ -std::uint64_t{read.plane.is_negated()};
      }
      result.push_back(table != nullptr ? table_on_words(*table, inputs)
                                        : sum_on_words(std::get<SumTest>(local.function), inputs));
    }
  }
  return result;
}

BitPlane SampleGrid::image(const Sample& sample, int index) const {
  BitPlane plane(size_);
  for (int y = 0; y < size_.height; ++y) {
    for (int x = 0; x < size_.width; ++x) plane.set(x, y, (sample[y * size_.width + x] >> index & 1U) != 0);
  }
  return plane;
}

}  // namespace cellc::prover
