from ardoise_graders import mistake, program


def length(rng, size):
    return str(rng.integers(1, 60 * size))


@program(examples=["135", "45"], cases=["60", "59"], inputs=length, draws=12)
def main():
    """Ask for a number of minutes, then print the hours and the minutes."""
    minutes = int(input("Minutes? "))
    print(f"{minutes // 60} h {minutes % 60} min")


@mistake(main, "`/` keeps the decimals. For whole hours, divide with `//`.")
def true_division():
    minutes = int(input())
    print(f"{minutes / 60} h {minutes % 60} min")


@mistake(main, "Rounding makes an hour of 45 minutes. Count only whole hours, with `//`.")
def rounded():
    minutes = int(input())
    print(f"{round(minutes / 60)} h {minutes % 60} min")
