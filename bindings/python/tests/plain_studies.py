"""The studies by their definitions, over all arrangements. Data is [trials, samples, channels]."""

import itertools

import numpy as np
import oracle


def scaled(*recordings):
    """Each channel is normalised over all of the recordings together."""
    pooled = np.concatenate([np.concatenate(recording) for recording in recordings])
    mean, deviation = np.nanmean(pooled, axis=0), np.nanstd(pooled, axis=0)
    return [[(trial - mean) / deviation for trial in recording] for recording in recordings]


def lagged(trials, columns, start, end=None):
    """[trial][time, column] of (channel, lag) columns, for the present samples from `start`."""
    return [
        np.stack([trial[start - lag : (end or len(trial)) - lag, i] for i, lag in columns], axis=1)
        for trial in trials
    ]


def estimate(variables, **arguments):
    """Each variable is a list of its rows in each trial."""
    lengths = [len(rows) for rows in variables[0]]
    return oracle.information(*map(np.concatenate, variables), trials=lengths, **arguments)


def best(trials, link, start, end=None, order=None, **arguments):
    """A link is its candidates for X, and then the columns of Y and of any Z."""
    candidates, *others = link
    sources = trials if order is None else [trials[i] for i in order]
    fixed = [lagged(trials, columns, start, end) for columns in others if columns]
    return max(estimate([lagged(sources, x, start, end), *fixed], **arguments) for x in candidates)


def te(source, target, delays=(1,), given=()):
    return [[(source, delay)] for delay in delays], [(target, 0)], [(target, 1), *given]


def share_reaching(null, scores):
    """`null` has the arrangements on its first axis. Rounding must not break a tie."""
    return (null >= scores - 1e-9).mean(axis=0)


def corrected(scores, correction):
    """`scores` is [arrangement, ...], and begins with the original."""
    if correction == "max":
        largest = scores.reshape(len(scores), -1).max(axis=1)
        return share_reaching(largest.reshape(-1, *[1] * (scores.ndim - 1)), scores[0])
    p = share_reaching(scores, scores[0])
    if correction is None:
        return p
    rates = p * p.size / np.searchsorted(np.sort(p, axis=None), p, side="right")
    return np.vectorize(lambda own: min(rates[p >= own].min(), 1))(p)


def cluster_masses(scores, is_above):
    """Gives each window the sum of the scores in its run."""
    masses = np.zeros(len(scores))
    for is_run, run in itertools.groupby(range(len(scores)), lambda window: is_above[window]):
        windows = list(run)
        masses[windows] = is_run * scores[windows].sum()
    return masses


def time_course(data, links, starts, window, **arguments):
    """Returns the estimates as [order, link, window], and the p-values of each correction."""
    (trials,) = scaled(data)
    values = np.array(
        [
            [
                [best(trials, link, t, t + window, order, **arguments) for t in starts]
                for link in links
            ]
            for order in itertools.permutations(range(len(trials)))
        ]
    )
    scores = (values - values.mean(axis=0)) / values.std(axis=0)
    is_above = values > np.sort(values, axis=0)[-1 - len(values) // 20] + 1e-12
    masses = np.zeros_like(scores)
    for place in np.ndindex(scores.shape[:2]):
        masses[place] = cluster_masses(scores[place], is_above[place])
    p_values = {kind: corrected(scores, kind) for kind in ("max", "fdr", None)}
    return values, {**p_values, "cluster": corrected(masses, "max")}


def divisions(in_a, in_b, paired):
    """The units of each side in every arrangement, the original first."""
    if paired:
        flips = itertools.product([0, 1], repeat=in_a)
        sides = [[i + in_a * flip for i, flip in enumerate(signs)] for signs in flips]
    else:
        sides = [list(side) for side in itertools.combinations(range(in_a + in_b), in_a)]
    others = [[(i + in_a) % (2 * in_a) for i in side] for side in sides]
    rests = [sorted(set(range(in_a + in_b)) - set(side)) for side in sides]
    return list(zip(sides, others if paired else rests, strict=True))


def conditions(a, b, links, start=1, paired=False, **arguments):
    """Returns the estimates as [side, link], the differences, and the scores."""
    trials = list(itertools.chain(*scaled(a, b)))
    values = np.array(
        [
            [
                [best([trials[i] for i in side], link, start, **arguments) for link in links]
                for side in sides
            ]
            for sides in divisions(len(a), len(b), paired)
        ]
    )
    differences = values[:, 0] - values[:, 1]
    differences -= differences.mean(axis=0)
    return values[0], differences[0], np.abs(differences / differences.std(axis=0))


def t_scores(a, b, paired):
    """[arrangement, link], of estimates that are [link, recording]."""
    values = np.hstack([a, b])

    def variance_of_mean(group):
        return group.var(axis=1, ddof=1) / group.shape[1]

    def t(first, second):
        """As a normal deviate, by Wallace's approximation."""
        groups = [first - second] if paired else [first, second]
        variance = sum(map(variance_of_mean, groups))
        freedom = variance**2 / sum(variance_of_mean(g) ** 2 / (g.shape[1] - 1) for g in groups)
        difference = first.mean(axis=1) - second.mean(axis=1)
        size = np.sqrt(freedom * np.log1p(difference**2 / variance / freedom))
        return np.sign(difference) * size * (8 * freedom + 1) / (8 * freedom + 3)

    arrangements = divisions(a.shape[1], b.shape[1], paired)
    return np.array([t(values[:, first], values[:, second]) for first, second in arrangements])
