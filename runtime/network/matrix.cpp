#include "runtime/network/matrix.hpp"

namespace cellc {
namespace {

int farthest(const std::vector<Weight>& weights) {
  int radius = 0;
  for (const Weight& weight : weights) radius = std::max(radius, weight.offset.radius());
  return radius;
}

}  // namespace

Matrix::Matrix(const std::vector<std::vector<double>>& rows)
    : size_{static_cast<int>(rows.front().size()), static_cast<int>(rows.size())}, entries_() {
  for (const std::vector<double>& row : rows) entries_.append_range(row);
}

Matrix Matrix::of(const std::vector<Weight>& weights) {
  const int radius = farthest(weights);
  std::vector<std::vector<double>> rows = Matrix().rows(radius);
  for (const auto& [offset, value] : weights) rows[radius + offset.dy][radius + offset.dx] += value;
  return Matrix(rows);
}

double Matrix::at(Offset offset) const {
  if (std::abs(offset.dx) > width() / 2 || std::abs(offset.dy) > height() / 2) return 0;
  return entries_[(offset.dy + height() / 2) * width() + offset.dx + width() / 2];
}

std::vector<std::vector<double>> Matrix::rows() const {
  return window(width() / 2, height() / 2);
}

std::vector<std::vector<double>> Matrix::rows(int radius) const {
  return window(radius, radius);
}

std::vector<Weight> Matrix::weights() const {
  std::vector<Weight> found;
  for (int dy = -height() / 2; dy <= height() / 2; ++dy) {
    for (int dx = -width() / 2; dx <= width() / 2; ++dx) {
      if (at({dx, dy}) != 0) found.push_back({{dx, dy}, at({dx, dy})});
    }
  }
  return found;
}

int Matrix::radius() const {
  return farthest(weights());
}

std::vector<std::vector<double>> Matrix::window(int half_width, int half_height) const {
  std::vector<std::vector<double>> rows;
  for (int dy = -half_height; dy <= half_height; ++dy) {
    rows.emplace_back();
    for (int dx = -half_width; dx <= half_width; ++dx) rows.back().push_back(at({dx, dy}));
  }
  return rows;
}

}  // namespace cellc
