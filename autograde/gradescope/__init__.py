"""An autograder for Gradescope. `bundle` writes it; the scripts, `run` and `results` work there."""
