"""Code as learners write it: (chapter, definition, words of the reply).

It replaces one function of the book's solution. With no words, it must pass.
"""

from planning import filled_in, lab_cells

TIED = "fails only on cases in which some scores are tied"
ROC = "def roc_points(is_positive, scores):\n    "
RANKS = "def auc_from_ranks(is_positive, scores):\n    "
BY_RANKS = """
    n, m = is_positive.sum(), (~is_positive).sum()
    return (ranks[is_positive].sum() - n * (n + 1) / 2) / (n * m)"""
BY_SUMS = """
    rates = [np.cumsum(rows) / rows.sum() for rows in (~hits, hits)]
    return [np.r_[0, each] for each in rates]"""
MCC = """def mcc_of(counts):
    {}
    n, t, p = counts.sum(), counts.sum(axis=1), counts.sum(axis=0)
    return (n * counts.trace() - t @ p) / np.sqrt((n * n - p @ p) * (n * n - t @ t))"""
SHUFFLE = """def permutation_test(a, b, seed):
    random = np.random.RandomState(seed)
    {}
    return np.mean(np.abs(means) >= abs({}))"""
SIGNS = "means = (random.choice([-1, 1], (2000, len(a))) * (a - b)).mean(axis=1)"
SWAPS = """swap = random.rand(2000, len(a)) < 0.5
    means = np.where(swap, b, a).mean(axis=1) - np.where(swap, a, b).mean(axis=1)"""
POOLED = """both = np.array([random.permutation([*a, *b]) for _ in range(2000)])
    means = both[:, : len(a)].mean(axis=1) - both[:, len(a) :].mean(axis=1)"""
AREA = "def area_under(x, y):\n    return "

ATTEMPTS = [
    (5, f"{ROC}hits = is_positive[np.argsort(-scores)]{BY_SUMS}", TIED),
    (5, f"{ROC}hits = is_positive[np.argsort(scores)[::-1]]{BY_SUMS}", TIED),
    (5, f"{ROC}hits = is_positive[np.lexsort([is_positive, -scores])]{BY_SUMS}", TIED),
    (5, f"{RANKS}ranks = scores.argsort().argsort() + 1{BY_RANKS}", TIED),
    (5, f"{RANKS}ranks = len(scores) - (-scores).argsort().argsort(){BY_RANKS}", TIED),
    (5, f"{RANKS}ranks = (scores[:, None] >= scores).sum(axis=1){BY_RANKS}", TIED),
    (5, f"{RANKS}ranks = np.unique_inverse(scores)[1] + 1{BY_RANKS}", TIED),
    (
        5,
        f"{RANKS}return np.mean(scores[is_positive, None] > scores[~is_positive])",
        TIED,
    ),
    (5, f"{AREA}-np.trapezoid(y, x)", "the wrong sign"),
    (5, f"{AREA}np.diff(x) @ (y[1:] + y[:-1])", "twice the right answer"),
    (5, f"{AREA}round(np.trapezoid(y, x), 2)", "has been rounded"),
    (5, f"{AREA}np.diff(x) @ y", "Print the .shape"),
    (5, f"{AREA}y[len(y) / 2]", "Use //"),
    (5, f"{AREA}x and y", "For arrays use &"),
    (5, f"{AREA}x.index(0)", "not lists"),
    (5, f"{AREA}list(x)[[0]]", "Convert it with np.array"),
    (5, f"{AREA}np.trapz(y, x)", "np.trapezoid"),
    (5, f"{AREA}risk", "none of the chapter's variables"),
    (5, f"{AREA}exit()", "It stopped with an error"),
    (
        3,
        "def ap_score(y, s):\n    p, r = pr_curve(y, s)\n"
        "    return np.diff(r) @ (p[1:] + p[:-1]) / 2",
        "joins the points by straight lines",
    ),
    (10, MCC.format(""), ""),
    (10, MCC.format("counts = np.array(counts, dtype=int)"), ""),
    (12, SHUFFLE.format(POOLED, "a.mean() - b.mean()) - (1e-9"), "not paired"),
    (12, SHUFFLE.format(SIGNS, "np.mean(a - b)"), "Sums of floats are not exact"),
    (12, SHUFFLE.format(SIGNS, "a.mean() - b.mean()"), "1e-9 apart"),
    (12, SHUFFLE.format(SWAPS, "a.mean() - b.mean()"), "1e-9 apart"),
    (12, SHUFFLE.format(SWAPS, "a.mean() - b.mean()) - (1e-9"), ""),
    (
        1,
        "def nearest_classes(X, y, X_new):\n"
        "    return y[(X_new[:, None] == X).sum(axis=2).argsort()[:, -1]]",
        "tied as the most similar",
    ),
]


def source_of(chapter, definition):
    outline, solution = lab_cells(chapter)
    return filled_in(outline, f"{solution}\n{definition}")
