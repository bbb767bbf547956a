#include <cellc.hpp>
#include <iostream>

int main() try {
  // Compile a rule of the library.
  const cellc::Program holes = cellc::load_program("holes.ca");
  std::cout << cellc::compile(holes).layers.size() << " layers\n";

  // Run its network.
  const cellc::BitPlane image = cellc::plane_from_text("###.#.#/#.#.#.#/###.###");
  std::cout << cellc::to_text(cellc::to_bits(cellc::run(holes, {image}).front()));

  // Verify the network against the rule.
  std::cout << cellc::to_string(cellc::verify(holes).verdict) << '\n';

  // Train a TNN to move a picture one cell east.
  const std::vector<cellc::TrainingPair> pairs{
      {cellc::TnnImage(cellc::plane_from_text("...#.###")), cellc::plane_from_text("#...#.##")}};
  const cellc::TnnTraining training = cellc::train_tnn(pairs);
  std::cout << cellc::to_text(cellc::run_tnn(training.tnn.value(), cellc::TnnImage(image)));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
