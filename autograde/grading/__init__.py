"""`mlcourse grade`: read, repair, run, score and store each submission. Start at `batch`."""
