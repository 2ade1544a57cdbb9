# Settings for optim. The file is optional, and a flag on the command line beats it.
# Every value shown is the default.

# Where operators run: a card if there is one, else the simulator.
backend: auto

# The chip to simulate. Ascend910B1 has 48 vector cores, Ascend910B4 has 40.
# soc: Ascend910B1

# The language of reports, en or zh. Without it, the locale decides.
# lang: en

# Changes to try in a run, and candidates to screen for each.
# rounds: 3
# budget: 24

# When a change counts as faster.
# gate:
#   min_gain_percent: 3
#   regression_percent: 3
#   regression_us: 2
