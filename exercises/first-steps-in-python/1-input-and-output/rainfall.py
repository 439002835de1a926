from ardoise_graders import Close, mistake, program


def readings(rng, size):
    return "\n".join([*(str(tenths / 10) for tenths in rng.integers(0, 200, size)), "end"])


main = program(
    "rainfall_solution.py",
    examples=["2\n5.5\nend", "end"],
    cases=["0\nend", "0\n4\nend"],
    inputs=readings,
    draws=16,
    compare=Close(absolute=0.0051),
)


@mistake(main, "A dry day is a day too: count it in the average.")
def skips_dry_days():
    wet = [float(line) for line in iter(input, "end") if float(line)]
    print(f"Average: {sum(wet) / len(wet)}" if wet else "No data")


@mistake(main, "That is the total. Divide it by the number of days.")
def total():
    days = [float(line) for line in iter(input, "end")]
    print(f"Average: {sum(days)}" if days else "No data")
