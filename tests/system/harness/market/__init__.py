"""Random trade under random faults, for `test_model.py`.

`books` is what the replies say must be true, `actors` trade and keep those books, `storm` strikes, and
`verdict` compares the books with the stores at the end. `line`, `draw` and `listener` each have the actors
and checks of one subject. For money, `cashier` has the calls and the provider, and `money` the checks.
"""
