"""Pure functions from submitted cells to the cells that are run. Nothing here touches a file.

`rebuild` is the way in. It lays a submission out twice: repaired, in the template's order, and as
it was written. The repairs are guesses; the second layout is why a bad guess costs no points.
"""
