"""The verify and explain commands, with SciPy as the judge of what they hand over."""
import json
from pathlib import Path

import numpy as np
from scipy import ndimage, stats

from conftest import RULES, cellc, load, run, save

RING = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]])


def template(name, feedback, control, current, initial="Arbitrary(0)", boundary="Fixed(-1)"):
    def rows(matrix):
        return "\n".join(" ".join(map(str, row)) for row in matrix)

    Path(name).write_text(f"%Setting: Input:P, IniState:{initial}, Boundary:{boundary}\nneighborhood: 1\n"
                          f"feedback:\n{rows(feedback)}\ncontrol:\n{rows(control)}\ncurrent: {current}\n")
    return name


def centre(weight):
    return weight * (1 - RING)


def corner_template(current=-1.75):
    return template("corner.tem", centre(1), centre(2) - RING / 4, current)


def corners(image):
    return image & (ndimage.correlate(image.astype(int), RING, mode="constant") < 5)


def report(*arguments, status=0):
    return json.loads(cellc(*arguments, "--json", status=status).stdout)


def cells(rows):
    return np.array([[cell == "#" for cell in row] for row in rows])


def noise(seed, density=0.5):
    return np.random.default_rng(seed).random((40, 70)) < density


def test_a_compiled_rule_is_proved_and_the_users_images_are_simulated():
    alone = report("verify", RULES / "holes.ca")
    assert (alone["verdict"], alone["reasons"]) == ("proved", [])
    more = report("verify", RULES / "holes.ca", save("a.png", noise(1)), save("b.png", noise(2)))
    assert (more["images"], more["largest"]) == (alone["images"] + 2, [70, 40])
    assert cellc("verify", "--rule", "B36/S23", "--steps", 8).stdout.startswith("proved: ")


def test_radon_passes_for_projection_as_tested():
    printed = cellc("verify", RULES / "projection.ca", "--network", RULES / "radon.ca").stdout
    assert printed.startswith("tested: ")
    assert "only simulation can tell its result" in printed


def test_a_counterexample_is_drawn_written_and_real():
    arguments = ["verify", RULES / "corners.ca", "--network", corner_template(-1.25)]
    result = report(*arguments, "--counterexample", "found/here", status=1)
    assert result["verdict"] == "refuted"
    image = load("found/here/image.pbm")
    found = result["counterexample"]
    assert np.array_equal(cells(found["inputs"]["image"]), image)
    assert np.array_equal(cells(found["expected"]), corners(image))
    assert np.array_equal(cells(found["got"]), run("corner.tem", image))
    assert found["got"] != found["expected"]
    lines = cellc(*arguments, status=1).stdout.splitlines()
    assert lines[3].split() == ["input", "expected", "got"]
    assert lines[4].split() == [found["inputs"]["image"][0], found["expected"][0], found["got"][0]]


def test_each_input_gets_a_file_and_a_proof_writes_none():
    Path("wrong.ca").write_text(
        "input marker, image\noutput objects = propagate(from: marker, through: image, along: vonneumann)\n")
    cellc("verify", RULES / "reconstruct.ca", "--network", "wrong.ca", "--counterexample", "found", status=1)
    image, marker = load("found/image.pbm"), load("found/marker.pbm")
    assert not np.array_equal(ndimage.binary_propagation(marker & image, mask=image),
                              ndimage.binary_propagation(marker & image, np.ones((3, 3)), mask=image))
    cellc("verify", RULES / "reconstruct.ca", "--counterexample", "none")
    assert not Path("none").exists()


def test_the_yield_is_seeded_and_has_scipys_interval():
    arguments = ["verify", RULES / "corners.ca", "--network", corner_template(),
                 "--mismatch", 0.057, "--trials", 50]
    result = report(*arguments)["mismatch"]
    assert 0 < result["passed"] < 50 and result["weakest_layer"] == "result"
    interval = stats.binomtest(result["passed"], 50).proportion_ci(method="wilson")
    assert np.allclose(result["interval"], interval)
    assert report(*arguments, "--threads", 1)["mismatch"] == result
    assert f"{result['passed']} of 50 trials had no wrong cell" in cellc(*arguments).stdout


def test_a_cascade_says_what_was_shown():
    options = ["--target", "free-running", "--max-size", "20x12"]
    printed = cellc("verify", RULES / "large_objects.ca", *options).stdout
    assert printed.startswith("tested: ") and "images up to 20x12" in printed
    assert "The logic is proved" in printed


def test_bad_usage_is_named():
    corner_template()
    save("large.png", noise(1))
    Path("taken").write_text("")
    for arguments, message in [
            ([RULES / "holes.ca", "--trials", 5], "--trials needs --mismatch or --mismatch-capacitance"),
            (["corner.tem"], "write 'cellc verify RULE --network corner.tem'"),
            ([RULES / "reconstruct.ca", "--network", "corner.tem"],
             "the rule has 2 inputs (image, marker), but the network has 1 input (image)"),
            ([RULES / "holes.ca", "--network", "corner.tem", "--counterexample", "taken"],
             "cannot make the folder 'taken'"),
            ([RULES / "large_objects.ca", "large.png", "--target", "free-running", "--max-size", "9x9"],
             "this network is right only up to 9x9")]:
        assert message in cellc("verify", *arguments, status=2).stderr


def test_an_edge_template_is_a_one_line_rule():
    edge = template("EDGE.tem", centre(1), centre(8) - RING, -1, boundary="Zero-flux")
    assert "  output result = image and not all(image, moore)\n" in cellc("explain", edge).stdout
    result = report("explain", edge)
    assert result["proved"] and result["layers"][0]["depends_on_initial_state"] is False
    assert np.isclose(result["layers"][0]["robustness"], 1 / 18)


def test_an_explained_template_compiles_to_a_robust_replacement():
    old = template("old.tem", centre(2), centre(2) - RING / 4, -3, initial="P")
    printed = cellc("explain", old, "-o", "new.ca").stdout
    assert "warning: the sum is zero where image and count(image, moore) == 4" in printed
    cellc("compile", "new.ca", "-o", "new.json")
    assert report("explain", "new.json")["layers"][0]["robustness"] > 0.03
    assert report("verify", RULES / "corners.ca", "--network", "new.json")["verdict"] == "proved"
    assert np.array_equal(run("new.json", noise(3)), corners(noise(3)))


def test_the_hole_filler_reads_as_scipys_fill_holes():
    hole = template("hole.tem", [[0, 1, 0], [1, 3, 1], [0, 1, 0]], centre(4), -1, initial="1")
    cellc("explain", hole, "-o", "filled.ca")
    assert np.array_equal(run("filled.ca", noise(4, 0.45)), ndimage.binary_fill_holes(noise(4, 0.45)))


def test_no_rule_file_is_written_where_there_is_no_rule():
    detector = template("ccd.tem", [[0, 0, 0], [1, 2, -1], [0, 0, 0]], centre(0), 0, initial="P")
    process = cellc("explain", detector, "-o", "rule.ca", status=1)
    assert "No rule says what it does." in process.stdout
    assert "'rule.ca' is not written, as 'ccd.tem' has no rule" in process.stderr
    assert not Path("rule.ca").exists()
