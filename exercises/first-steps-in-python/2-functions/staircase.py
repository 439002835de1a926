from ardoise_graders import mistake, reference


@reference(examples=[(3,), 'staircase(2, brick="o")'], cases=[(1,), (0,)], secret=[(6,), (4, "[]")])
def staircase(steps, brick="#"):
    """Print a staircase of that many steps."""
    for width in range(1, steps + 1):
        print(brick * width)


@mistake(staircase, "`range(steps)` starts at 0 and stops before `steps`. Go from 1 to `steps`.")
def from_zero(steps, brick="#"):
    for width in range(steps):
        print(brick * width)


@mistake(staircase, "Your staircase is always made of `#`. Use the parameter `brick`.")
def ignores_brick(steps, brick="#"):
    for width in range(1, steps + 1):
        print("#" * width)
