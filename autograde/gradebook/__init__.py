"""Everything that reads or writes nbgrader's database. No other package holds SQL."""
