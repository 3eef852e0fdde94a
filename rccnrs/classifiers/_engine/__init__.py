"""What RCCNRS and its ensembles run on.

``encoding`` turns a table into small whole numbers, with ``cells`` and ``vocabulary``.
``similarity`` and ``weights`` say how alike two rows are. ``covering`` finds each row's
neighbourhood and holds the election, through the compiled loops in ``kernels``.
``committee``, ``trainers`` and ``voting`` fit the members of ERC1 to ERC3, and count
their votes.
"""
