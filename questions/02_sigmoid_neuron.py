"""Questions on the sigmoid neuron."""

from fractions import Fraction
from math import exp
from random import Random

from firstnets.bank import Mistake, Question

SIGMA = {h / 2: round(1 / (1 + exp(-h / 2)), 2) for h in range(9)}
SMALL = [-3, -2, -1, 1, 2, 3]
TENTHS = [0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9]


def activation(rng: Random) -> Question | None:
    """A neuron's activation."""
    w, x = tuple(rng.choices(SMALL, k=3)), (rng.choice(SMALL), rng.choice(SMALL) / 2)
    unbiased = x[0] * w[1] + x[1] * w[2]
    h = w[0] + unbiased
    if not -4 <= h < 0 or abs(unbiased) > 4:
        return None
    a = 1 - SIGMA[-h]
    return Question(
        f"A sigmoid neuron has the bias w₀ = {w[0]} and the weights (w₁, w₂) = {w[1:]}. What is "
        f"its activation on (x₁, x₂) = {x}? Take the values in the table as exact.",
        a,
        f"h = {w[0]} + {x[0]} · {w[1]} + {x[1]} · {w[2]} = {h}.\n"
        f"The sigmoid treats the classes alike: σ({h}) = 1 − σ({-h}) = 1 − {SIGMA[-h]} = {a}.",
        [
            Mistake(SIGMA[-h], "The sign of h dropped", "A negative sum gives an activation "
                    "below ½."),
            Mistake(-SIGMA[-h], "A negative activation", "The sigmoid lies between 0 and 1. Its "
                    "values at h and at −h add up to 1."),
            Mistake(SIGMA[unbiased] if unbiased >= 0 else 1 - SIGMA[-unbiased], "No bias",
                    "The bias is added to the sum before it is squashed."),
            Mistake(h, "Not squashed", "That is the weighted sum h. The activation is σ(h)."),
            Mistake(0, "The step", "A threshold unit would say 0. A sigmoid never quite does."),
        ],
        table=[["h", *SIGMA], ["σ(h)", *SIGMA.values()]],
    )


def nudge(rng: Random) -> Question:
    """How far a nudge moves the activation."""
    a, x = rng.choice(TENTHS), rng.choice([-5, -4, -3, -2, 2, 3, 4, 5])
    change = rng.choice([0.01, 0.02, 0.05])
    slope, moved = a * (1 - a), x * change
    return Question(
        f"A sigmoid neuron has the activation a = {a} on an example with x₁ = {x}. We raise w₁ by "
        f"{change}. Going by the sigmoid's slope there, what is the change in a, with its sign?",
        slope * moved,
        f"h changes by x₁ · {change} = {moved}.\n"
        f"σ′(h) = a(1 − a) = {a} · {1 - a} = {slope}.\n"
        f"So a changes by about {slope} · {moved} = {slope * moved}.",
        [
            Mistake(slope * change, "No input", "A weight moves h by way of its input."),
            Mistake(a * moved, "The activation for the slope", "The slope is a(1 − a)."),
            Mistake(moved / 4, "The steepest slope", "The slope is ¼ only where a = ½."),
            Mistake(moved, "The change in h", "The sigmoid passes on only part of that."),
            Mistake(a + slope * moved, "The new activation", "Give only the change."),
        ],
    )


def error(rng: Random) -> Question:
    """The squared error."""
    activations, targets = rng.sample(TENTHS, 3), rng.sample([0, 0, 1, 1], 3)
    misses = [a - y for a, y in zip(activations, targets, strict=True)]
    total = sum(miss**2 for miss in misses)
    return Question(
        "What is the squared error E of a neuron on these three examples?",
        total / 2,
        f"The misses a − y are {tuple(misses)}.\n"
        f"E = ½ ({' + '.join(str(miss**2) for miss in misses)}) = {total / 2}.",
        [
            Mistake(total, "No half", "The course's error is half the sum of the squares."),
            Mistake(total / 3, "A mean", "The error is half a sum, however many examples there "
                    "are."),
            Mistake(total / 6, "Half a mean", "Add up the examples, and do not average them."),
            Mistake(sum(misses) ** 2 / 2, "Added before squaring", "Square each miss first, or "
                    "those of opposite signs cancel."),
            Mistake(sum(map(abs, misses)) / 2, "Not squared", "Each miss is squared, so that the "
                    "large ones count most."),
        ],
        table=[["example", 1, 2, 3], ["activation a", *activations], ["target y", *targets]],
    )


def honest_odds(rng: Random) -> Question:
    """The activation that the error rewards."""
    n = rng.choice([5, 8, 10, 16, 20, 25, 40, 50, 100, 200])
    ones = rng.randint(1, n - 1)
    zeros = n - ones
    return Question(
        f"Some examples have exactly the same inputs, so a neuron gives them all one activation. "
        f"The target is 1 for {ones} of them and 0 for {zeros}. Which activation makes their "
        "squared error least?",
        Fraction(ones, n),
        f"E = ½ [{ones}(a − 1)² + {zeros}a²], whose slope is {n}a − {ones}.\n"
        f"That is 0 at a = {ones} / {n} = {ones / n}, the share of targets that are 1.",
        [
            Mistake(int(ones > zeros), "Siding with the majority", "That makes the fewest "
                    "mistakes, but each is a whole miss, and squaring makes those costly."),
            Mistake(0.5, "A shrug", "The two targets pull with different strengths."),
            Mistake(zeros / n, "The other class", "The activation is the confidence that the "
                    "target is 1."),
            Mistake(ones / zeros, "Odds for a share", "Compare with all the examples, and not "
                    "with the other class."),
        ],
    )


def scaled_weights(rng: Random) -> Question:
    """Scaling the weights."""
    a = rng.choice([0.15, 0.25, 0.35, 0.65, 0.75, 0.85, *TENTHS])
    factor = rng.choice([2, 3, 5, 0.2, 0.25, 0.5]) * rng.choice([1, -1])
    edge = round(a)

    def between(one: float, other: float) -> str:
        return f"Between {min(one, other)} and {max(one, other)}"

    ranges = {  # By whether h changes its sign, and whether it grows.
        (False, True): between(a, edge),
        (False, False): between(a, 0.5),
        (True, True): between(1 - a, 1 - edge),
        (True, False): between(1 - a, 0.5),
    }
    flips, grows = factor < 0, abs(factor) > 1
    side = "h is multiplied by the same number, and its sign decides which side of ½ a is on."
    size = "The farther h is from 0, the farther a is from ½."
    return Question(
        f"A neuron has the activation {a} on some example. We multiply all its weights, the bias "
        f"too, by {factor}. Where is its activation now?",
        ranges[flips, grows],
        f"h is multiplied by {factor} too.\n"
        + (f"It changes sign, which alone would give 1 − {a} = {1 - a}.\n" if flips else
           "It keeps its sign, so a stays on its side of ½.\n")
        + ("It moves away from 0, so the neuron is surer than it was." if grows else
           "It moves toward 0, so the neuron is less sure than it was."),
        [
            Mistake(ranges[not flips, grows], "The wrong side of the border", side),
            Mistake(ranges[flips, not grows], "The wrong confidence", size),
            Mistake(ranges[not flips, not grows], "Both side and confidence", f"{side} {size}"),
            Mistake(f"Still {a}", "Scale ignored", "Only a threshold unit ignores the size of "
                    "its weights."),
        ],
    )
