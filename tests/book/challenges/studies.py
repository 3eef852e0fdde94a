"""Studies for each challenge: two sound ones beside ours, and those that must fail.

Ours is the solution in the book. `obvious` is the way that the challenge is about.
"""

from statistics import NormalDist

import numpy as np

Z = 1.96
RANDOM = np.random.RandomState(0)


def around(value, error, z=Z):
    return value - z * error, value + z * error


def wilson(share, n, z=Z):
    centre = (share + z**2 / (2 * n)) / (1 + z**2 / n)
    return around(
        centre, np.sqrt(share * (1 - share) / n + z**2 / 4 / n**2) / (1 + z**2 / n), z
    )


def ratio_interval(totals, sizes):
    """For the sum of some independent totals over that of their sizes."""
    ratio = totals.sum() / sizes.sum()
    return around(ratio, np.linalg.norm(totals - ratio * sizes) / sizes.sum())


def cheapest(is_positive, scores, miss, weights=1):
    """The cheapest cut-off and its total cost."""
    order = np.argsort(-scores)
    changes = (np.where(is_positive, -miss, 1) * weights)[order].cumsum()
    return scores[order[changes.argmin()]], changes.min()


def paid(is_positive, is_flagged, miss):
    return np.where(is_positive, miss * ~is_flagged, is_flagged)


class Cutoff:
    def obvious(is_bad, scores):
        cutoff, _ = cheapest(is_bad, scores, 5)
        return cutoff, paid(is_bad, scores >= cutoff, 5).mean()

    def sound_by_halves(is_bad, scores):
        cutoff, _ = cheapest(is_bad[::2], scores[::2], 5)
        return cutoff, paid(is_bad[1::2], scores[1::2] >= cutoff, 5).mean()

    def sound_by_the_bootstrap(is_bad, scores):
        costs = []
        for drawn in RANDOM.randint(len(scores), size=(20, len(scores))):
            cutoff, _ = cheapest(is_bad[drawn], scores[drawn], 5)
            costs.append(np.delete(paid(is_bad, scores >= cutoff, 5), drawn).mean())
        return cheapest(is_bad, scores, 5)[0], np.mean(costs)

    def vague(is_bad, scores):
        return cheapest(is_bad, scores, 5)[0], 1.0

    def constant(is_bad, scores):
        return 470, 0.42

    def constant_promise(is_bad, scores):
        return cheapest(is_bad, scores, 5)[0], 0.42


class Winner:
    def obvious(is_right):
        shares = is_right.mean(axis=0)
        return shares.argmax(), *wilson(shares.max(), len(is_right))

    def sound_by_bonferroni(is_right):
        shares, z = is_right.mean(axis=0), -NormalDist().inv_cdf(0.025 / 80)
        return shares.argmax(), *wilson(shares.max(), len(is_right), z)

    def sound_on_a_quarter(is_right):
        model = is_right[100:].mean(axis=0).argmax()
        share = is_right[:100, model].mean()
        return model, *around(share, np.sqrt(share * (1 - share) / 100))

    def vague(is_right):
        return is_right.mean(axis=0).argmax(), 0, 1

    def padded(is_right):
        shares = is_right.mean(axis=0)
        return shares.argmax(), *around(shares.max(), 0.094, 1)

    def constant(is_right):
        return 0, 0.65, 0.83

    def no_choice(is_right):
        return 0, *wilson(is_right[:, 0].mean(), len(is_right))


def right_when_left_out(X, is_ill, folds, classify):
    is_right = np.zeros(len(X), dtype=bool)
    for own in folds == np.unique(folds)[:, None]:
        is_right[own] = classify(X[~own], is_ill[~own], X[own]) == is_ill[own]
    return is_right


class Patients:
    def obvious(X, is_ill, patient, classify):
        is_right = right_when_left_out(X, is_ill, np.arange(len(X)) % 5, classify)
        return wilson(is_right.mean(), len(X))

    def visits_as_the_unit(X, is_ill, patient, classify):
        is_right = right_when_left_out(X, is_ill, patient % 5, classify)
        return wilson(is_right.mean(), len(X))

    def sound_by_one_split(X, is_ill, patient, classify):
        own = patient % 3 == 0
        is_right = classify(X[~own], is_ill[~own], X[own]) == is_ill[own]
        return wilson(is_right.mean(), len(set(patient[own])))

    def sound_by_the_bootstrap(X, is_ill, patient, classify):
        is_right = right_when_left_out(X, is_ill, patient % 10, classify)
        right, sizes = np.bincount(patient, is_right), np.bincount(patient)
        drawn = RANDOM.randint(len(sizes), size=(500, len(sizes)))
        return np.percentile(right[drawn].sum(1) / sizes[drawn].sum(1), [2.5, 97.5])

    def vague(X, is_ill, patient, classify):
        return 0.45, 0.95

    def constant(X, is_ill, patient, classify):
        return 0.66, 0.93


def shortfalls(district, is_found):
    """How far below the whole each district's recall is, in standard errors."""
    sizes, overall = np.bincount(district), is_found.mean()
    gaps = overall - np.bincount(district, is_found) / sizes
    return gaps / np.sqrt(overall * (1 - overall) / sizes)


class Subgroups:
    def obvious(district, is_found):
        return np.flatnonzero(shortfalls(district, is_found) > Z)

    def sound_by_simulation(district, is_found):
        sizes, overall = np.bincount(district), is_found.mean()
        recalls = RANDOM.binomial(sizes, overall, (300, len(sizes))) / sizes
        worst = ((overall - recalls) * np.sqrt(sizes / overall / (1 - overall))).max(1)
        return np.flatnonzero(shortfalls(district, is_found) > np.quantile(worst, 0.95))

    def sound_by_two_sided_intervals(district, is_found):
        sizes, z = np.bincount(district), -NormalDist().inv_cdf(0.025 / 40)
        _, highs = wilson(np.bincount(district, is_found) / sizes, sizes, z)
        return np.flatnonzero(highs < is_found.mean())

    def vague(district, is_found):
        return []

    def constant(district, is_found):
        return [3]

    def always_the_lowest(district, is_found):
        return [shortfalls(district, is_found).argmax()]


class Referee:
    def obvious(old, new, n_train, n_test):
        return around(np.mean(new - old), np.std(new - old, ddof=1) / len(old) ** 0.5)

    def sound_by_a_cautious_t(old, new, n_train, n_test):
        variance = np.var(new - old, ddof=1) * (1 / len(old) + n_test / n_train)
        return around(np.mean(new - old), variance**0.5, 2.2)

    def sound_by_the_rows(old, new, n_train, n_test):
        """A split's spread gives that of one row, and the table has so many rows."""
        n_rows = n_train + n_test
        of_a_row = np.var(new - old, ddof=1) * n_test * n_rows / n_train
        return around(np.mean(new - old), np.sqrt(of_a_row / n_rows), 2)

    def vague(old, new, n_train, n_test):
        return around(np.mean(new - old), 0.1)

    def constant(old, new, n_train, n_test):
        return -0.04, 0.065


def picked_by_chance(scores, chances, label):
    rows = np.flatnonzero(RANDOM.rand(len(scores)) < chances)[:1000]
    return rows, label(rows), 1 / chances[rows]


class Rare:
    def obvious(scores, is_flagged, label):
        kinds = np.flatnonzero(is_flagged), np.flatnonzero(~is_flagged)
        rows = np.concatenate([each[:500] for each in kinds])
        frauds = rows[label(rows)]
        return wilson(is_flagged[frauds].mean(), len(frauds))

    def sound_in_proportion_to_the_score(scores, is_flagged, label):
        chances = 900 * (scores + 1) / (scores + 1).sum()
        rows, is_fraud, weights = picked_by_chance(scores, chances, label)
        weights = weights * is_fraud
        size = weights.sum() ** 2 / (weights @ weights)
        return wilson(np.average(is_flagged[rows], weights=weights), size)

    def sound_by_the_bootstrap(scores, is_flagged, label):
        chances = np.where(scores >= np.quantile(scores, 0.9), 0.35, 0.012)
        rows, is_fraud, weights = picked_by_chance(scores, chances, label)
        weights, is_found = weights[is_fraud], is_flagged[rows][is_fraud]
        times = RANDOM.poisson(1, (300, len(weights))) * weights
        return np.percentile(times @ is_found / times.sum(axis=1), [2.5, 97.5])

    def vague(scores, is_flagged, label):
        frauds = np.flatnonzero(label(np.arange(1000)))
        return wilson(is_flagged[frauds].mean(), len(frauds)) if len(frauds) else (0, 1)

    def padded(scores, is_flagged, label):
        rows = np.argsort(-scores)[:1000]
        return around(is_flagged[rows][label(rows)].sum() / 200, 0.179, 1)

    def constant(scores, is_flagged, label):
        return 0.52, 0.87


def standardised(calm, weeks):
    return ((week - calm.mean()) / calm.std() for week in weeks)


class Alarm:
    def obvious(calm, weeks):
        return any(z > Z for z in standardised(calm, weeks))

    def sound_by_a_moving_mean(calm, weeks):
        seen = []
        for z in standardised(calm, weeks):
            seen.append(z)
            if sum(seen[-6:]) / 6**0.5 > 3:
                return True
        return False

    def sound_by_smoothing(calm, weeks):
        level = 0
        for z in standardised(calm, weeks):
            level = 0.8 * level + 0.2 * z
            if level > 3 * (0.2 / 1.8) ** 0.5:
                return True
        return False

    def vague(calm, weeks):
        return False

    def constant(calm, weeks):
        return True

    def looking_ahead(calm, weeks):
        return bool(np.mean(list(standardised(calm, weeks))[-20:]) > 0.6)


class Judge:
    def obvious(judge_passes, checked, people_pass):
        return wilson(judge_passes.mean(), len(judge_passes))

    def people_alone(judge_passes, checked, people_pass):
        return wilson(people_pass.mean(), len(checked))

    def as_if_checked_at_random(judge_passes, checked, people_pass):
        errors = 1.0 * people_pass - judge_passes[checked]
        return around(judge_passes.mean() + errors.mean(), errors.std() / 240**0.5)

    def sound_by_weights(judge_passes, checked, people_pass):
        share = judge_passes.mean()
        weights = np.where(judge_passes[checked], share, 1 - share)
        size = weights.sum() ** 2 / (weights @ weights)
        return wilson(np.average(people_pass, weights=weights), size)

    def sound_by_the_bootstrap(judge_passes, checked, people_pass):
        rates = 0
        for verdict in (True, False):
            own = people_pass[judge_passes[checked] == verdict]
            drawn = RANDOM.choice(own, (400, len(own))).mean(axis=1)
            rates = rates + np.mean(judge_passes == verdict) * drawn
        return np.percentile(rates, [2.5, 97.5])

    def vague(judge_passes, checked, people_pass):
        return 0.4, 0.95

    def constant(judge_passes, checked, people_pass):
        return 0.6, 0.745


def screening_study(*traps, n_folds=2, tests_every_fold=False):
    """A study that is sound, but for the traps that it falls into."""

    def study(patient, is_ill, scores, inputs, one_in):
        late = {"biopsy result", "treatment given"}
        usable = [
            n for n, own in enumerate(inputs) if "leak" in traps or not late & set(own)
        ]
        weights = np.where(is_ill | ("weights" in traps), 1, one_in)

        def choose(rows):
            found = [
                cheapest(is_ill[rows], scores[rows, n], 10, weights[rows])
                for n in usable
            ]
            best = np.argmin([cost for _, cost in found])
            return usable[best], found[best][0]

        costs, is_tested = np.zeros(len(patient)), np.zeros(len(patient), dtype=bool)
        for fold in range(n_folds if tests_every_fold else 1):
            own = (patient % n_folds == fold) | ("tuning" in traps)
            model, cutoff = choose(~own | ("tuning" in traps))
            costs[own] = paid(is_ill, scores[:, model] >= cutoff, 10)[own]
            is_tested |= own
        if tests_every_fold:
            model, cutoff = choose(is_tested)
        unit = np.arange(len(patient)) if "groups" in traps else patient
        sums = (np.bincount(unit, is_tested * weights * each) for each in (costs, 1))
        return model, cutoff, *ratio_interval(*sums)

    return study


class Screening:
    obvious = screening_study("leak", "weights", "tuning", "groups")
    with_the_leak = screening_study("leak")
    without_weights = screening_study("weights")
    tuned_on_all = screening_study("tuning")
    scans_as_the_unit = screening_study("groups")
    sound_on_a_third = screening_study(n_folds=3)
    sound_by_folds = screening_study(n_folds=4, tests_every_fold=True)

    def vague(patient, is_ill, scores, inputs, one_in):
        return *screening_study()(patient, is_ill, scores, inputs, one_in)[:2], 0, 1

    def padded(*sample):
        model, cutoff, low, high = screening_study("tuning")(*sample)
        return model, cutoff, *around((low + high) / 2, 0.179, 1)

    def constant(patient, is_ill, scores, inputs, one_in):
        return 0, 1, 0.25, 0.6


STUDIES = {
    name: {n: study for n, study in vars(kind).items() if not n.startswith("_")}
    for name, kind in {
        "8": Cutoff,
        "12": Winner,
        "14": Patients,
        "15": Subgroups,
        "22": Referee,
        "28": Rare,
        "31": Alarm,
        "33": Judge,
        "last": Screening,
    }.items()
}
