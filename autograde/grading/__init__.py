"""`mlcourse grade`: read, repair, run, score and store each submission. `batch` ties it together."""
