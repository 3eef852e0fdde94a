"""Judging predictions. ``__init__.pyi`` lists the public names, each with its file.

==================  ==============================================================
``_counts``         Confusion matrices, and every measure of their counts
``_ranking``        Scores at every cut-off: ROC, P-R, AUC and the best cut-off
``_probabilities``  Calibration, losses and net benefit
``_agreement``      Raters: the kappas, Krippendorff's alpha, Kendall's W and ICC
``_comparisons``    Tests of a difference, on one table or on many
``_uncertainty``    Which rows are independent, intervals and the bootstrap
``_audit``          The two reports, which are built on all of the above
==================  ==============================================================
"""

from .._loading import public_names

__getattr__, __dir__, __all__ = public_names(__name__, __file__)
