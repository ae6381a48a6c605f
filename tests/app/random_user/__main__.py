"""Long runs: `python -m tests.app.random_user act 20000 --seed 1`, or `... play 30`."""

import argparse
import faulthandler
import os
import sys
import tempfile
from statistics import median

from gdsim.app.main import application
from tests.app.random_user.machine import act
from tests.app.random_user.playing import play
from tests.app.random_user.watch import growth, watching

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("what", choices=["act", "play"])
parser.add_argument("amount", type=int, help="actions, or minutes")
parser.add_argument("--seed", type=int, default=0)
options = parser.parse_args()
faulthandler.enable()
app = application()
with tempfile.TemporaryDirectory() as home:
    os.environ["GDSIM_HOME"] = home
    if options.what == "act":
        tally = act(options.amount, options.seed)
        print(", ".join(f"{count:,} {name}" for name, count in tally.counts.items()))
        # The first third brings in the libraries, dialogs and fonts. One reading alone can be 10% off.
        faults, levels = tally.faults, tally.megabytes[len(tally.megabytes) // 3 :]
        warm, final = median(levels[:3]), median(levels[-3:])
    else:
        with watching() as faults:
            warm, final = play(options.amount)
        print(*faults, sep="\n")
print(f"{len(faults)} faults. {growth(warm, final)}")
sys.exit(bool(faults) or final > 1.1 * warm)
