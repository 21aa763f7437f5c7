"""A check has two halves.

`probe` runs a student's answer and yields plain values. A check's `judge` is a pure function of
those values, so it can run in the notebook or in another process. There are three kinds of check:
of a function, of a number and of a derivation.
"""
