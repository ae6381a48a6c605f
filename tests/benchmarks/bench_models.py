"""Models of data against plain NumPy, PyTorch and scikit-learn. Each time includes building the problem."""

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression, SGDRegressor

import gdsim
from tests.benchmarks.timing import Row, best, best_in_turns


def table(seed, rows, features):
    random = np.random.default_rng(seed)
    x = random.normal(random.normal(0, 5, features), random.uniform(0.5, 3, features), (rows, features))
    return x, x @ random.normal(size=features) + random.normal(0, 3, rows)


def standardised(x):
    return (x - x.mean(axis=0)) / x.std(axis=0)


def scene(x, y, model, alpha, **run):
    data = gdsim.Dataset("table", [f"x{i}" for i in range(x.shape[1])], ["y"], x, y[:, None].astype(float))
    runs = [gdsim.RunSpec(optimizer=gdsim.GradientDescent(alpha=alpha), **run)]
    return gdsim.Scene(problem=gdsim.DataSpec(data=data, **model), runs=runs)


def least_squares(seed):
    x, y = table(seed, 1_000_000, 9)
    ours, design = scene(x, y, {}, 0.005, steps=1000), np.c_[np.ones(len(x)), standardised(x)]
    grid = np.random.default_rng(seed).normal(size=(10, 200, 200))
    w = np.zeros(10)

    def with_surface(scene):
        (run,) = gdsim.simulate(scene)
        return run.path, run.costs, run.problem.cost(grid)

    def plain():
        for _ in range(1000):
            w[:] -= 0.005 * ((design @ w - y) @ design) / len(y)

    peer = best(plain, 1)
    np.testing.assert_allclose(with_surface(ours)[0][-1], w, rtol=1e-11)
    what = "1,000 least-squares steps and the surface"
    yield Row(f"{what}, 10⁶ rows by 10", best(lambda: with_surface(ours)), "1,000 NumPy passes", peer, "50×")
    larger = scene(np.tile(x, (10, 1)), np.tile(y, 10), {}, 0.005, steps=1000)
    tenfold = 10 * best(lambda: with_surface(ours))
    yield Row(f"{what}, 10⁷ rows", best(lambda: with_surface(larger), 2), "10 × the time for 10⁶", tenfold)


def online(seed):
    for rows in (1_000, 1_000_000):
        x, y = table(seed, rows, 9)
        ours, epochs = scene(x, y, {}, 0.001, steps=20_000, batch_size=1), 20 if rows == 1_000 else 1
        peer = SGDRegressor(penalty=None, learning_rate="constant", eta0=0.001, max_iter=epochs, tol=None)
        seen = 20_000 // epochs
        inputs, targets = standardised(x)[:seen], y[:seen]
        yield Row(
            f"20,000 online updates among {rows:,} rows",
            best(lambda ours=ours: gdsim.simulate(ours), 3),
            "SGDRegressor (compiled; keeps no path)",
            best(lambda peer=peer, inputs=inputs, targets=targets: peer.fit(inputs, targets), 3),
        )


def logistic(seed):
    x, y = table(seed, 100_000, 9)
    labels = y > np.median(y)
    spec = scene(x, labels, {"model": "logistic"}, 1.0).problem
    peer = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-14)
    inputs = standardised(x)
    theirs = best(lambda: peer.fit(inputs, labels), 3)
    optimum = gdsim.build_problem(spec).optimum.weights
    np.testing.assert_allclose(optimum, [*peer.intercept_, *peer.coef_[0]], atol=1e-8)
    ours = best(lambda: gdsim.build_problem(spec).optimum, 3)
    yield Row("The logistic optimum, 10⁵ rows by 10", ours, "LogisticRegression (Newton)", theirs)


def network(seed):
    x, _ = table(seed, 200, 2)
    labels = np.prod(standardised(x), axis=1) > 0
    ours = scene(x, labels, {"model": "network", "hidden": (8, 8)}, 0.3, steps=1000)
    (run,) = gdsim.simulate(ours)
    inputs, targets = torch.tensor(standardised(x)), torch.tensor(labels[:, None], dtype=torch.float64)

    def with_torch():
        layers = [torch.nn.Linear(*shape, dtype=torch.float64) for shape in ((2, 8), (8, 8), (8, 1))]
        for layer, matrix in zip(layers, run.problem.model.matrices(run.path[0]), strict=True):
            layer.bias.data, layer.weight.data = torch.tensor(matrix[:, 0]), torch.tensor(matrix[:, 1:])
        net = torch.nn.Sequential(layers[0], torch.nn.Tanh(), layers[1], torch.nn.Tanh(), layers[2])
        optimizer = torch.optim.SGD(net.parameters(), lr=0.3)
        for _ in range(1000):
            optimizer.zero_grad()
            loss = torch.nn.functional.binary_cross_entropy_with_logits(net(inputs), targets)
            loss.backward()
            optimizer.step()
        return loss.item()

    np.testing.assert_allclose(run.costs[999], with_torch(), rtol=1e-7)
    what = "1,000 steps of a 2-8-8-1 network on 200 rows, with their costs"
    taken, peer = best_in_turns(lambda: gdsim.simulate(ours)[0].costs, with_torch, 5)
    yield Row(what, taken, "PyTorch", peer, "3×")


def rows(seed):
    torch.set_num_threads(1)  # its fastest at this size
    for group in (network, online, logistic, least_squares):
        yield from group(seed)
