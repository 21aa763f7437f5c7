"""Find work that is alike, for the class report. It changes no score, and accuses nobody.

Every right `sigmoid` looks the same, so only what is rare in the class counts. Each finder is a
pure function of the class's `Work`.
"""
