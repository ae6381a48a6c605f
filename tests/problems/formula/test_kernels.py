import numpy as np
from hypothesis import given, settings

from gdsim.errors import InputError
from gdsim.problems.formula import formula_problem
from tests.problems.strategies import formulas


@settings(max_examples=80, derandomize=True, deadline=None)
@given(formulas())
def test_a_tile_gives_the_bits_of_its_pieces_and_leaves_its_input_alone(text):
    try:
        problem = formula_problem(f"k*({text}) + (k + 1)/2; k = 3")
    except InputError:
        return
    piece = np.random.default_rng(0).uniform(-3, 3, (len(problem.weights), 200))
    tile = np.tile(piece, 260)  # large enough to be compiled for
    tile.flags.writeable = False
    with np.errstate(all="ignore"):
        for function in (problem.cost, problem.gradient, problem.hessian):
            np.testing.assert_array_equal(function(tile)[..., -200:], function(piece))
        whole = [problem.cost(piece), *problem.gradient(piece), *np.vstack(problem.hessian(tile))[:, :200]]
        np.testing.assert_array_equal(problem.expansion(piece), whole)
