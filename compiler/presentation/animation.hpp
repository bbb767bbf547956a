#pragma once

#include <string>

#include "compiler/presentation/film.hpp"

namespace cellc {

/// How many cells along a pixel's side keep an animation of so many tracks within a screen.
int shrinking_for_animation(Size grid, int tracks);

/// An animated GIF that loops, with the tracks side by side under their names, and the time below.
std::string encode_animation(const Film& film);

}  // namespace cellc
