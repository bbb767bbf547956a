#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/grid/plane.hpp"

namespace cellc {

/// A picture for the eye, row after row: 0 is black and 255 is white.
struct Shades {
  Size size;
  std::vector<std::uint8_t> levels;

  std::uint8_t at(int x, int y) const { return levels[static_cast<std::size_t>(y) * size.width + x]; }
};

/// The least number of cells along a pixel's side that lets `grid` fit in `room`.
int shrinking_to_fit(Size grid, Size room);

/// Each pixel is the mean output of a square of `shrinking` by `shrinking` cells. On is dark, unless
/// `invert`.
Shades shade(const Plane& plane, int shrinking, bool invert);

/// One plane over time.
struct Track {
  std::string name;
  std::vector<Shades> frames;  ///< One for each of the film's times, or only one for a plane that is still.
};

/// Planes of one grid as time goes by.
struct Film {
  Size grid;
  int shrinking = 1;
  std::string clock;  ///< What is counted: "time", "step" or "generation".
  std::vector<double> times;
  std::vector<Track> tracks;
};

/// As in "time 12.5".
std::string frame_caption(const Film& film, std::size_t frame);

}  // namespace cellc
