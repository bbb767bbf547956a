#pragma once

#include "runtime/network/network.hpp"
#include "runtime/support/random.hpp"

namespace cellc {

/// The states of all layers after `time`, by classical Runge-Kutta in doubles, cell by cell.
std::vector<GrayPlane> integrate_plainly(const Network& network, const std::vector<Plane>& inputs,
                                         double time);

/// The outputs of all layers after `steps` steps of a discrete-time network, cell by cell.
std::vector<BitPlane> iterate_plainly(const Network& network, const std::vector<Plane>& inputs, int steps);

/// Up to three coupled layers over one input "u", with weights in quarters and every kind of boundary.
Network random_network(Random& random);

/// One layer "y" over one input "u", in one stage.
Network single_layer(const Matrix& feedback, const Matrix& control, double bias, StateSource initial,
                     Boundary boundary);

}  // namespace cellc
