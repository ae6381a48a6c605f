from gdsim.optimizers.base import Optimizer
from gdsim.settings import setting


def test_a_new_optimizer_reaches_the_command_line_and_its_file(command, report, monkeypatch):
    monkeypatch.setattr(Optimizer, "registry", dict(Optimizer.registry))

    class Shrink(Optimizer):
        name = "shrink"
        title = "Shrink"
        share: float = setting(0.5, "Share", "How much is taken off.", le=1)

        def update(self, w, g, state, alpha, t, probe):
            return -self.share * w, state

    assert command("list optimizers").splitlines()[-1].startswith("shrink ")
    race = "--surface bowl --start=4,8 --steps 1 --alpha 0.25 --optimizer shrink --optimizer gd"
    runs = report(f"{race} --set share=0.25 --save race.gdsim")["runs"]
    assert [run["path"][1] for run in runs] == [[3, 6], [2, 4]]
    assert report("race.gdsim")["runs"] == runs
    assert "share should be" in command(f"run {race} --set share=2", status=2)


def test_a_greek_constant_can_be_spelled_out(report):
    # With θ = 0 the ravine is x²/κ + y².
    run = report("--surface ravine --constant kappa=4 --constant theta=0 --start=2,3 --steps 0")["runs"][0]
    assert run["costs"] == [10]


def test_none_takes_a_schedule_back(report):
    report("--start=4,8 --alpha 0.25 --steps 2 --schedule exponential:gamma=0.5 --save a.gdsim")
    assert report("a.gdsim --schedule none")["runs"][0]["path"][2] == [1, 2]
