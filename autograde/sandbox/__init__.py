"""Run students' code in processes of its own.

`launcher` and `session` are the grader's side. `zygote`, `worker`, `shell` and `confine` are the
other side, and must never import `mlcore` or the exercises.
"""
