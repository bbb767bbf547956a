"""`run --until --states` against SciPy's integrator."""
import json

import numpy as np
import pytest
from scipy import integrate, ndimage

from conftest import cellc

RANDOM = np.random.default_rng(7)


def corridor():
    walls = np.ones((21, 45))
    walls[0:3, 2] = walls[2, 2:40] = walls[2:19, 39] = -1
    return walls


CASES = {
    "diffusion": dict(A=[[0, 1, 0], [1, -3, 1], [0, 1, 0]], B=0, I=0, initial="u", boundary="copy", until=3,
                      image=RANDOM.uniform(-1, 1, (20, 37))),
    "wave": dict(A=[[0, 1, 0], [1, 1, 1], [0, 1, 0]], B=-4, I=-1, initial=-1, boundary=1, until=60,
                 image=corridor()),
    "open wave": dict(A=[[0, 1, 0], [1, 3, 1], [0, 1, 0]], B=4, I=-1, initial=1, boundary=-1, until=12,
                      image=-np.ones((50, 70))),
    "lopsided wave": dict(A=[[0, 0, 0], [1, 2, -1], [0, 0, 0]], B=0, I=0, initial="u", boundary="wrap",
                          until=15, image=RANDOM.choice([-1.0, 1.0], (3, 40))),
}


def scipy_states(case):
    image, boundary = case["image"], case["boundary"]
    edge = {"copy": dict(mode="nearest"), "wrap": dict(mode="wrap")}.get(boundary)
    edge = edge or dict(mode="constant", cval=boundary)

    def slope(_, states):
        outputs = np.clip(states.reshape(image.shape), -1, 1)
        drive = ndimage.correlate(outputs, np.array(case["A"], float), **edge) + case["B"] * image + case["I"]
        return drive.ravel() - states

    start = image if case["initial"] == "u" else np.full(image.shape, float(case["initial"]))
    solution = integrate.solve_ivp(slope, (0, case["until"]), start.ravel(), rtol=1e-8, atol=1e-9,
                                   t_eval=[case["until"]])
    return solution.y.reshape(image.shape)


@pytest.mark.parametrize("name", CASES)
def test_states_follow_scipy(name):
    case = CASES[name]
    layer = {key: case[key] for key in ("I", "initial", "boundary")}
    with open("net.json", "w") as file:
        json.dump({"format": "cellc-network", "version": 1,
                   "inputs": [{"name": "u", "kind": "gray", "boundary": 0}],
                   "layers": [{"name": "y", "R": 1, "C": 1, "A": {"y": case["A"]}, "B": {"u": [[case["B"]]]},
                               **layer}],
                   "schedule": [{"settle": ["y"]}], "outputs": {"y": "y"}}, file)
    np.save("u.npy", case["image"])
    expected = scipy_states(case)
    for options, allowed in (((), 0.02), (("--tolerance", "1e-5"), 0.001)):
        cellc("run", "net.json", "u.npy", "--until", case["until"], "--states", "states.npy", *options)
        assert np.abs(np.load("states.npy")[0] - expected).max() < allowed
