"""What runs at the card, in its own Python. Importing the package alone loads nothing else."""
