"""Parts to build exercises from, in `common`. The exercises lie in each course's exercises/."""
