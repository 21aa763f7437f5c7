"""Run students' code in processes of its own.

`launcher`, `session`, `ways` and `users` are the grader's side. `zygote`, `worker`, `shell`,
`confine` and `files` are the other side, and must never import `mlcore` or the exercises.
"""
