import re
import subprocess
import sys
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

import gdsim


def test_importing_gdsim_imports_nothing_heavy():
    script = "import gdsim, sys; print({'numpy', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_every_public_name_exists():
    assert {"Scene", "Adam", "Cosine", "simulate"} <= set(dir(gdsim))
    assert all(getattr(gdsim, name).__name__ == name for name in dir(gdsim))
    assert not hasattr(gdsim, "Eve")


def test_a_scene_is_built_saved_and_simulated(tmp_path):
    run = gdsim.RunSpec(optimizer=gdsim.GradientDescent(alpha=0.25), start=(4, -8), steps=2)
    gdsim.save(gdsim.Scene(problem=gdsim.FormulaSpec(text="x^2 + y^2"), runs=[run]), tmp_path / "a.gdsim")
    (result,) = gdsim.simulate(gdsim.load(str(tmp_path / "a.gdsim")))
    assert_allclose(result.path, [[4, -8], [2, -4], [1, -2]])
    assert_allclose(result.costs, [80, 20, 5])
    with pytest.raises(gdsim.InputError, match="no slide 2"):
        gdsim.load(tmp_path / "a.gdsim", slide=2)


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    page = (Path(__file__).parents[1] / "docs" / "python.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    Path("houses.csv").write_text("area,rooms,price\n50,2,100\n80,3,170\n65,3,150\n")
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert_allclose(names["fit"], [1, 2])
    assert gdsim.load_lecture("lecture.gdsim").slides[0].answer
