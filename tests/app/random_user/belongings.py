"""What the random user has to type, paste and open: good, extreme and bad."""

import random

from gdsim.scene import file
from gdsim.scene.lessons import lesson_names, lesson_path
from tests.teacher import LECTURE, UNCOMPUTABLE, bowl

_GOOD = ["0.1", "0.5", "0,25", "0.9", "0.01", "1e-3", "1", "2", "3", "5", "8", "20", "40", "-1", "-2.5", ""]
_EXTREME = ["0", "-0", "1e-300", "5e-324", "1e-12", "1e12", "1e99", "1e154", "1e308", "-1e308", "0.999999999"]
_EXTREME += ["9" * 30, "1e7", "3, 2", "1 2 3 4"]
_BAD = [
    "nan",
    "inf",
    "1e999",
    "abc",
    "1..2",
    "-",
    " ",
    "<b>x",
    "$x^{$",
    r"$\frac$",
    "&&",
    "½",
    "٣",
    "😀",
    "%s{}",
]
_FORMULAS = [
    *("x^2 + k*y^2; k = 10", "sin(x)*cos(y)", "x^4 - x^2", "a^2 + b^2 + 3c^2", "|x| + |y|", "x*y", "x"),
    *("log(x) + y^2", "sqrt(x)", "1/x", "1/(x*y)", "tan(x) + y", "exp(exp(x + y))", "x^x", "max(x, y, 0)"),
    *("0*x", "0*x*y", "1e300*x^2", "1e-300*(x^2 + y^2)", "sqrt(-1 - x^2)", "(x - 1e9)^2 + y^2", "-x^2 - y^2"),
    *("k*x^2; k = 0", "x^k + y^2; k = -2", "7", "x +", "((x)", "x;", "a*x + b", "a*exp(b*x)", "a*x1", "a/x"),
    *("1+x*(" * 16 + "y" + ")" * 16, "1/(x^2+" * 8 + "y^2" + ")" * 8),
]
TABLES = {
    "line.csv": "hours,mark\n" + "".join(f"{n},{2 * n + n % 3}\n" for n in range(12)),
    "plane.tsv": "a\tb\tprice\n" + "".join(f"{n % 5}\t{n % 7}\t{n / 3:.2f}\n" for n in range(20)),
    "classes.csv": "u;v;kind\n" + "".join(f"{n % 4},5;{n % 9};{'ab'[n % 9 > 3]}\n" for n in range(24)),
    "three.csv": "u,v,w,kind\n" + "".join(f"{n % 4},{n},{n % 5},{'abc'[n % 3]}\n" for n in range(18)),
    "flat.csv": "x,y\n1,5\n1,5\n1,5\n",
    "two rows.csv": "x,y\n0,0\n1,1\n",
    "huge.csv": "x,y\n1e150,1\n-1e150,2e140\n3,3\n4,5\n",
    "tiny.csv": "x,y\n1e-200,1e-200\n2e-200,3e-200\n4e-200,4e-200\n",
    "names.csv": f"<b>$a_{{$,{'long ' * 30}&\n1,2\n2,\n3,5\n4,9\n",
    "words.txt": "Not a table,\njust some words.\n",
    "empty.csv": "",
}


def number(dice: random.Random):
    return dice.choice(dice.choices([_GOOD, _EXTREME, _BAD], [6, 3, 1])[0])


def formula(dice: random.Random):
    return dice.choice(_FORMULAS)


class Folder:
    """All that is opened or written lies in here, but for the built-in lessons."""

    def __init__(self, path):
        self.path = path
        for name, text in TABLES.items():
            (path / name).write_text(text, encoding="utf-8")
        file.save(LECTURE, path / "lecture.gdsim")
        file.save(bowl(1.1), path / "diverges.gdsim")
        file.save(UNCOMPUTABLE, path / "uncomputable.gdsim")
        broken = LECTURE.replace(slides=(file.Slide(scene=UNCOMPUTABLE), *LECTURE.slides) * 2)
        file.save(broken, path / "bad slides.gdsim")
        for name in ("cut.gdsim", "not a picture.png", "not a workbook.xlsx"):
            (path / name).write_text(file.to_text(LECTURE)[:90], encoding="utf-8")

    def to_open(self, dice):
        if dice.random() < 0.3:
            return lesson_path(dice.choice(lesson_names()))
        return dice.choice([*sorted(self.path.iterdir()), self.path / "missing.gdsim", self.path])

    def to_write(self, dice):
        return self.path / dice.choice(["mine", "mine", "mine.gdsim", "é & <ü>", "no such folder/mine"])
