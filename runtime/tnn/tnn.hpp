#pragma once

#include <gmpxx.h>

#include <optional>
#include <string_view>
#include <vector>

#include "runtime/grid/geometry.hpp"

namespace cellc {

/// How a picture becomes the first state.
enum class Coding {
  signed_levels,    ///< +1 and -1, or `maximum - 2 * level`.
  unsigned_levels,  ///< 1 and 0, or `maximum - level`.
};

/// "signed" or "unsigned", in both directions.
std::string_view to_string(Coding coding);
std::optional<Coding> parse_coding(std::string_view text);

/// The most steps that a TNN may take. Its numbers grow with each.
constexpr int max_tnn_steps = 1000;

/// A toroidal neural network. One step is `s <- weights * s + bias * maximum`, a correlation on the torus,
/// where `maximum` is the first state of a black cell: 1 in a binary image. After `steps` steps a cell is on
/// where its state is at least what it was at the start.
struct Tnn {
  Size size{1, 1};                    ///< Of the template. Its sides are odd.
  std::vector<mpq_class> weights{1};  ///< Row after row, the first row north.
  mpq_class bias = 0;
  int steps = 1;
  Coding coding = Coding::signed_levels;

  /// A square template of one step.
  static Tnn of_zeros(int radius, Coding coding);

  mpq_class& at(Offset offset);
  int radius() const { return std::max(size.width, size.height) / 2; }
  /// Where the weight with this index reads.
  Offset offset_of(int index) const {
    return {index % size.width - size.width / 2, index / size.width - size.height / 2};
  }

  bool operator==(const Tnn&) const = default;
};

}  // namespace cellc
