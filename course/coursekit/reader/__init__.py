"""Read a derivation that is typed as text. docs/derivations.md describes the notation.

`steps` splits the text into lines, `tokens` admits the words of one formula, and `formula` has
SymPy's parser put them together as the `shapes` in which they were written. `to_tree` turns
those into plain data.
"""
