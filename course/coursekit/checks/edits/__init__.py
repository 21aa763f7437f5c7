"""Find a slip that nobody listed, by trying small edits of the student's own code.

`source` reads the answer, and `program` runs it on a budget. `rules` and `statements` list the
edits, `patterns` and `places` make them, `bench` tries one, and `progress` says how far it got.
`search` chooses which to try, `rivals` which line to blame, and `remarks` what else to say.
All of that runs in the student's process.
`wording` turns what was found into a hint, in the judge's.
"""
