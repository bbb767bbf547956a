#include "runtime/logic/partial_function.hpp"

#include <algorithm>

namespace cellc {

void PartialFunction::add_row(std::span<const std::int64_t> values, bool on) {
  values_.append_range(values);
  results_.push_back(on ? 1 : 0);
}

std::int64_t PartialFunction::spread(int variable) const {
  if (rows() == 0) return 0;
  std::int64_t least = row(0)[variable];
  std::int64_t greatest = least;
  for (int index = 1; index < rows(); ++index) {
    least = std::min(least, row(index)[variable]);
    greatest = std::max(greatest, row(index)[variable]);
  }
  return greatest - least;
}

PartialFunction PartialFunction::with_variable(const std::vector<bool>& on) const {
  PartialFunction wider(variables_ + 1);
  wider.results_ = results_;
  wider.values_.reserve(values_.size() + results_.size());
  for (int index = 0; index < rows(); ++index) {
    wider.values_.insert(wider.values_.end(), row(index).begin(), row(index).end());
    wider.values_.push_back(on[index] ? 1 : -1);
  }
  return wider;
}

}  // namespace cellc
