import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import gdsim
from gdsim.cli import main


def test_the_parabola_by_hand(report):
    result = report("--formula (x+5)^2 --start=3 --alpha 0.01 --steps 1e4 --stop-step 1e-6")
    (run,) = result["runs"]
    assert (result["weights"], result["data"]) == (["x"], None)
    assert (run["optimizer"], run["alpha"], run["steps"], run["stopped_by"]) == ("gd", 0.01, 595, "step")
    assert_allclose(np.ravel(run["path"]), -5 + 8 * 0.98 ** np.arange(596), atol=1e-13)
    assert_allclose(run["costs"], 64 * 0.98 ** (2 * np.arange(596)))
    assert run["fit"] == run["path"][-1]


def test_a_table_is_fitted_with_no_further_option(report):
    result = report("--data line.csv")
    assert result["weights"] == ["bias", "x"]
    assert (result["data"]["rows_used"], result["data"]["rows_skipped"]) == (4, 0)
    assert_allclose(result["optimum"]["weights"], [1, 2])
    assert_allclose(result["runs"][0]["fit"], [1, 2])
    assert_allclose(result["runs"][0]["path"][-1], [5, 2 * np.std([0, 1, 2, 5])])
    assert result["runs"][0]["verdict"] == "minimum"


@pytest.mark.parametrize(
    ("options", "last"),
    [
        ("--formula -x^2 --start -1 --alpha 0,5 --steps 1", [-2]),
        ("--formula '-x - y' --start -1,-2e0 --alpha 1 --stop-cost -1e0", [1, 0]),
        ("--formula 'k*x^2; k=1' --constant k=2 --start 1 --alpha 0.1 --steps 1", [0.6]),
        ("--start 3,4 --alpha 1 --clip 1 --steps 1", [2.4, 3.2]),
        ("--start 4,8 --alpha 0.25 --schedule step:every=1,gamma=0.5 --steps 2", [1.5, 3]),
        ("--start 1,0 --optimizer momentum --set beta=0.5 --alpha 0.25 --steps 2", [0, 0]),
        ("--start 4,0 --alpha 0.25 --stop-gradient 2", [1, 0]),
        ("--data line.csv --scale none --batch-size 1 --no-shuffle --alpha 0.1 --steps 2", [0.59, 0.98]),
        ("--data line.csv --scale none --no-bias --loss sse --alpha 0.01 --steps 1", [1.36]),
        ("--data line.csv --l2 1 --optimizer newton --steps 1", [5, 3.5**0.5]),
        ("--data line.csv --model -a*x+b --optimizer newton --steps 1", [-2, 1]),
        ("--data line.csv --target 1 --features y --scale none --optimizer newton --steps 1", [-0.5, 0.5]),
    ],
)
def test_options_give_the_steps_worked_by_hand(report, options, last):
    assert_allclose(report(options)["runs"][0]["path"][-1], last, atol=1e-12)


def test_a_race_shares_settings_with_those_that_have_them(report):
    report("--optimizer gd --alpha 0.1 --optimizer adam --alpha 0.5 --set beta1=0.5 --save a.gdsim")
    assert [run.optimizer for run in gdsim.load("a.gdsim").runs] == [
        gdsim.GradientDescent(alpha=0.1),
        gdsim.Adam(alpha=0.5, beta1=0.5),
    ]


@pytest.mark.parametrize(
    "problem", ["--surface bowl", "--data line.csv --test-split 0.3", "--data line --model network"]
)
def test_divergence_is_a_result_in_strict_json(report, command, problem):
    (run,) = report(f"{problem} --alpha 1e6 --steps 500")["runs"]
    assert (run["stopped_by"], run["verdict"]) == ("not-finite", "diverged")
    assert len(run["costs"]) == len(run["path"]) == run["steps"] + 1 < 500
    assert run["summary"] in command(f"run {problem} --alpha 1e6 --steps 500")


def test_epochs_splits_and_mistakes_are_reported(report):
    result = report("--data blobs --loss perceptron --test-split 0.25 --batch-size 10 --stop-epochs 2")
    (run,) = result["runs"]
    assert (result["optimum"], result["data"]["test_rows"]) == (None, 50)
    assert (run["stopped_by"], run["steps"], run["epochs"]) == ("epochs", 30, 2)
    assert run["mistakes"][0] == 150 and run["mistakes"][-1] < 30
    assert len(run["test_costs"]) == 31


def test_a_saved_scene_gives_the_same_numbers_here_and_in_python(report):
    first = report(
        "--data line.csv --model network --hidden 3,2 --activation relu --batch-size 2 --steps 20"
        " --noise 0.01 --noise-on gradient --noise-shape normal --seed 4 --save a.gdsim"
    )
    Path("line.csv").unlink()
    assert report("a.gdsim") == first != report("a.gdsim --seed 5")
    assert gdsim.simulate(gdsim.load("a.gdsim"))[0].path.tolist() == first["runs"][0]["path"]


def test_options_change_only_what_they_name(report):
    report("--optimizer adam --set beta2=0.9 --alpha 0.2 --start 1,2 --clip 3 --noise 0.1 --save a.gdsim")
    report("a.gdsim --optimizer adam --optimizer gd --noise-shape normal --clip none --save b.gdsim")
    (before,), (adam, plain) = gdsim.load("a.gdsim").runs, gdsim.load("b.gdsim").runs
    assert adam == before.replace(clip=None, noise=gdsim.Noise(size=0.1, shape="normal"))
    assert plain == adam.replace(optimizer=gdsim.GradientDescent())
    assert report("a.gdsim --surface himmelblau")["runs"][0]["path"][0] == [1, 2]
    assert len(report("a.gdsim --surface parabola")["runs"][0]["path"][0]) == 1


def test_saving_over_a_lecture_keeps_its_other_slides(report):
    slides = [gdsim.Slide(scene=gdsim.Scene().with_run(0, steps=n), caption=f"{n}") for n in (1, 2)]
    gdsim.save(gdsim.Lecture(slides=slides), "a.gdsim")
    assert [report(f"a.gdsim {slide}")["runs"][0]["steps"] for slide in ("", "--slide 2")] == [1, 2]
    report("a.gdsim --slide 2 --steps 7 --save ./a.gdsim")
    saved = gdsim.load_lecture("a.gdsim").slides
    assert [(slide.caption, slide.scene.runs[0].steps) for slide in saved] == [("1", 1), ("2", 7)]


def test_the_text_shows_the_first_steps_and_the_fit(command):
    rows = [line.split() for line in command("run --formula (x+5)^2 --start 3 --alpha 0.01").splitlines()]
    assert ["1", "2.84", "61.4656"] in rows and ["100", "-3.939044", "1.125629"] in rows
    assert "own units: bias = 1, x = 2\n" in command("run --data line.csv")


def test_a_columns_name_cannot_steer_the_terminal(command):
    data = gdsim.Dataset("t", ["\x1b[2Jx"], ["y"], [[0], [1]], [[0], [2]])
    gdsim.save(gdsim.Scene(problem=gdsim.DataSpec(data=data)), "a.gdsim")
    assert "\x1b" not in command("run a.gdsim") + command("run a.gdsim --start 1", status=2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--alpha nan", "not a finite number"),
        ("--alpha -1", "alpha should be greater than or equal to 0"),
        ("--alpha", "--alpha: expected one argument"),
        ("--alpha=--", "needs a value"),
        ("--start 1,2,3", "3 numbers"),
        ("--start 1,inf", "not a finite number"),
        ("--steps 1000000000000", "steps should be less"),
        ("--steps 1,000", "not a whole number"),
        ("--seed -1", "seed should be"),
        ("--noise -1", "noise's size"),
        ("--formula 9^9^9^9*x", "too large"),
        ("--formula ''", "Type a formula"),
        ("--formula x --surface bowl", "not allowed with"),
        ("--surface hill", "hill"),
        ("--constant k=1", "“k”"),
        ("--optimizer sgd", "no optimizer “sgd”"),
        ("--optimizer gd " * 13, "at most 12 runs"),
        ("--optimizer gd --optimizer adam --alpha 1 --alpha 2 --alpha 3", "3 times for 2 runs"),
        ("--set beta=0.5", "no setting “beta” in gd"),
        ("--set beta", "NAME=VALUE"),
        ("--schedule slow", "no schedule “slow”"),
        ("--schedule cosine:gamma=1", "gamma"),
        ("--loss mae", "needs --data"),
        ("--target y", "needs --data"),
        ("--batch-size 1", "need --data"),
        ("--data empty.gdsim", "empty.gdsim"),
        ("--data gone.csv", "no file or sample “gone.csv”"),
        ("--data iris --skip-rows 1", "is a sample"),
        ("--data iris --model linear", "Choose two classes"),
        ("--data line.csv --model lineal", "no model “lineal”"),
        ("--data line.csv --hidden 4", "needs --model network"),
        ("--data line.csv --huber-delta 4", "--huber-delta has no effect"),
        ("--data line.csv --model network --hidden 1,1,1,1", "at most 3"),
        ("--data line.csv --test-split 20", "test_split should be"),
        ("--data line.csv --save line.csv", "must end in .gdsim"),
        ("--save gone/a.gdsim", "Cannot write"),
        ("empty.gdsim", "It is empty"),
        ("line.csv", "put --data before"),
        ("--slide 2", "needs a lecture"),
        ("--step 3", "unrecognized"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(command, options, cause):
    Path("empty.gdsim").touch()
    assert cause in command(f"run {options}", status=2)


def test_notes_on_the_table_are_shown_and_stay_out_of_the_json(command, capsys, tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n0,1\n2,5\n1,3\nTotal,9\n")
    note = "Left out as titles, comments, totals or footers: line 5."
    assert note in command("run --data t.csv")
    assert main(["run", "--data", "t.csv", "--json"]) == 0
    out, err = capsys.readouterr()
    assert (json.loads(out)["data"]["rows_used"], err) == (3, note + "\n")


def test_three_classes_arrive_by_a_stated_penalty_unless_a_model_is_chosen(command):
    text = command("run --data iris")
    assert "L2 penalty of 0.01" in text
    assert "Reached a minimum" in text
    assert "L2 penalty of" not in command("run --data iris --model network --steps 1")
