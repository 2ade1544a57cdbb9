optim_library(optim_card SOURCES *.c USES optim_workspace)
optim_data(python python *.py)
optim_data(scripts card *.bash)
