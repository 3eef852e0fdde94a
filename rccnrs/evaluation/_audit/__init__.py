"""The two reports, which run on one engine.

``reports`` checks the input, and makes an *audit*: the rows, and each model at its
best. There is one kind for the scores of ``two_classes``, and one for ``many_classes``.
The ``engine`` then takes the audit through the ``sections``, each of which owns one
subject. What they find makes one of the ``results``, which ``document`` writes as text
and ``markup`` as HTML.
"""
