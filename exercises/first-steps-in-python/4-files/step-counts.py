from ardoise_graders import mistake, variables


def days(rng, size):
    return (500 * rng.integers(4, 25, size + 1)).tolist(), 1000 * int(rng.integers(5, 10))


@variables(examples=[([4000, 9500, 8000], 8000)], inputs=days, draws=12)
def summary(steps, goal):
    """`steps` and `goal` are given."""
    return {
        "average": sum(steps) / len(steps),
        "best_day": steps.index(max(steps)) + 1,
        "active_days": len([count for count in steps if count >= goal]),
    }


@mistake(summary, "Positions in a list start at 0, but days start at 1.")
def from_zero(steps, goal):
    return {"best_day": steps.index(max(steps))}


@mistake(summary, "That is the highest count. Give the number of its day.")
def the_count(steps, goal):
    return {"best_day": max(steps)}


@mistake(summary, "A day with exactly the goal has reached it. Compare with `>=`.")
def above_only(steps, goal):
    return {"active_days": len([count for count in steps if count > goal])}
