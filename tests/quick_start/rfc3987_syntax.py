"""`make test` puts this in front of a grammar of URIs that jsonschema can do without.

The real one takes seconds to import, in each of the many programs that the tests start.
"""

raise ImportError("not needed in the tests")
