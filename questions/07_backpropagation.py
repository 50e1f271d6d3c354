"""Questions on backpropagation."""

from random import Random

from firstnets.bank import Mistake, Question

DELTAS = [-0.4, -0.3, -0.2, -0.1, 0.1, 0.2, 0.3, 0.4]
WEIGHTS = [-4, -3, -2, 2, 3, 4]


def two_paths(rng: Random) -> Question:
    """A delta from two paths."""
    (to_q, to_r), (q, r) = rng.choices(WEIGHTS, k=2), rng.sample(DELTAS, 2)
    a, x = rng.choice([0.5, 0.2, 0.8]), rng.choice([-4, -2, 2, 4, 5])
    back, slope = to_q * q + to_r * r, a * (1 - a)
    return Question(
        f"The sigmoid unit P has the input x = {x} and the activation {a}. It feeds Q with the "
        f"weight {to_q}, and R with the weight {to_r}. The backward pass has found δ_Q = {q} and "
        f"δ_R = {r}. What is the gradient for the weight from x to P?",
        x * back * slope,
        f"What comes back is {to_q} · {q} + {to_r} · {r} = {back}.\n"
        f"P's own slope is {a} · {1 - a} = {slope}, so δ_P = {back} · {slope} = {back * slope}.\n"
        f"The gradient is x · δ_P = {x} · {back * slope} = {x * back * slope}.",
        [
            Mistake(back * slope, "The delta alone", "That is δ_P, the gradient for its bias. A "
                    "weight's is its input times that."),
            Mistake(x * back, "No slope", "The sum that comes back passes through P's sigmoid."),
            Mistake(x * (q + r) * slope, "No weights", "Each delta comes back along its wire, "
                    "and is multiplied by that wire's weight."),
            Mistake(x * to_q * q * slope, "One path", "P reaches the error by way of R too."),
            Mistake(x * to_q * q * to_r * r * slope, "Paths multiplied", "Factors multiply along "
                    "a path, but separate paths add."),
        ],
    )


def shapes(rng: Random) -> Question:
    """Shapes on the way back."""
    sizes, n, k = rng.sample(range(2, 10), 4), rng.choice([10, 16, 20, 32]), rng.choice([1, 2])
    before, units, after = sizes[k - 1 : k + 2]
    this, next_, last = "₀₁₂₃"[k], "₀₁₂₃"[k + 1], "₀₁₂₃"[k - 1]
    return Question(
        f"A batch of {n} examples goes through a {'-'.join(map(str, sizes))} network. What are "
        f"the shapes of the two tables that are multiplied to give dW{this}, in their order?",
        f"{before, n} @ {n, units}",
        f"dW{this} is A{last} transposed, times Δ{this}.\n"
        f"A{last} is {n, before}, and Δ{this} has the shape of A{this}, which is {n, units}.\n"
        f"So it is {before, n} @ {n, units} = {before, units}, the shape of W{this}.",
        [
            Mistake(f"{units, n} @ {n, before}", "Transposed", "A gradient has the shape of its "
                    "W, which is (inputs, units)."),
            Mistake(f"{units, n} @ {n, after}", "The next layer", f"That gives dW{next_}. Layers "
                    "count from 1, and the inputs are not one."),
            Mistake(f"{n, after} @ {after, units}", "The step back", "That carries the deltas "
                    "back by one layer. A gradient adds up over the examples."),
            Mistake(f"{n, before} @ {before, units}", "The forward pass", "That gives the "
                    "layer's sums. A gradient adds up over the examples."),
        ],
    )


def batch_gradient(rng: Random) -> Question:
    """A weight's gradient on a mini-batch."""
    A = [rng.sample([0.1, 0.2, 0.5, 0.8, 1], 2) for _ in range(2)]
    D = [rng.choices(DELTAS, k=2) for _ in range(2)]
    i, j = rng.sample([0, 1], 2)
    entry = A[0][i] * D[0][j] + A[1][i] * D[1][j]
    return Question(
        "A layer of two units gets a mini-batch of two examples. What is the gradient for the "
        f"weight from its input {i + 1} to its unit {j + 1}?",
        entry,
        f"Multiply input {i + 1} by the delta of unit {j + 1}, and add up over the examples.\n"
        f"{A[0][i]} · {D[0][j]} + {A[1][i]} · {D[1][j]} = {entry}.",
        [
            Mistake(A[0][j] * D[0][i] + A[1][j] * D[1][i], "Transposed", "Entry (i, j) of dW is "
                    "input i times the delta of unit j."),
            Mistake(entry / 2, "A mean", "The error is a sum over the examples."),
            Mistake(D[0][j] + D[1][j], "The bias's gradient", "A weight's share is the delta "
                    "times its input."),
            Mistake((A[0][i] + A[1][i]) * (D[0][j] + D[1][j]), "Added before multiplying",
                    "Each input goes with the delta of its own example."),
        ],
        table=[
            ["example", "input 1", "input 2", "δ of unit 1", "δ of unit 2"],
            *([row + 1, *A[row], *D[row]] for row in (0, 1)),
        ],
    )


def count_steps(rng: Random) -> Question:
    """Steps and epochs."""
    size, full, epochs = rng.choice([8, 10, 16, 20, 50]), rng.randint(4, 12), rng.randint(3, 9)
    left = rng.randint(1, size - 1)
    n = size * full + left
    return Question(
        f"We train on {n} examples for {epochs} epochs, in mini-batches of {size}. Every example "
        "is used once in each epoch. How many times do the weights move?",
        (full + 1) * epochs,
        f"{n} = {full} · {size} + {left}, so an epoch has {full} full batches and a short one.\n"
        f"There is a step after each: {full + 1} · {epochs} = {(full + 1) * epochs}.",
        [
            Mistake(full * epochs, "The short batch dropped", "The examples left over make a "
                    "batch too."),
            Mistake(full + 1, "One epoch", "Each epoch goes through all the batches again."),
            Mistake(epochs, "Batch descent", "The weights move after each mini-batch."),
            Mistake(n * epochs, "One example at a time", "A batch's examples share one step."),
        ],
    )


def failed_check(rng: Random) -> Question:
    """Reading a gradient check."""
    case = rng.randrange(4)
    lines = [
        Mistake("The deltas at the output", "The output blamed", "Everything is made from those "
                "deltas, so every dW and db would be off."),
        Mistake("The step one layer back", "The step back blamed", "That would spare the last "
                "layer, and spoil both dW and db before it."),
        Mistake("dW, from the inputs and deltas", "dW blamed", "That would spoil each dW, and "
                "leave each db right."),
        Mistake("db, from the deltas", "db blamed", "That would spoil each db, and leave each dW "
                "right."),
    ]
    reasons = [
        "Even the last layer is off, in both dW and db, and all that those share is its deltas.",
        "The last layer agrees, so its deltas and the lines for dW and db are sound. The trouble "
        "starts with the first step back.",
        "Every db agrees, so the deltas are right in every layer. What is left is the line for dW.",
        "Every dW agrees, so the deltas are right in every layer. What is left is the line for db.",
    ]

    def gap(layer: int, part: str) -> float:
        off = [True, layer < 3, part == "dW", part == "db"][case]
        return rng.randint(20, 95) / 100 if off else rng.randint(1, 9) / 1e8

    return Question(
        "One of the four lines of backpropagation has a slip in it. A gradient check on three "
        "layers finds these gaps, each divided by the gradient's size. Which line is it?",
        lines[case].answer,
        "Gaps below a millionth are only rounding. Read from the output backward.\n"
        + reasons[case],
        lines[:case] + lines[case + 1:],
        table=[["layer", "gap in dW", "gap in db"],
               *([k, gap(k, "dW"), gap(k, "db")] for k in (1, 2, 3))],
    )
