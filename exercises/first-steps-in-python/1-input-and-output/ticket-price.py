from ardoise_graders import mistake, program

child = 12
senior = 65


def draw(rng):
    return {"child": int(rng.integers(6, 19)), "senior": int(rng.integers(60, 71))}


@program(
    examples=["3", "30", "80"],
    cases=[str(age) for age in (child - 1, child, senior - 1, senior)],
    secret=["0", "5", "41", "102"],
)
def main():
    """Ask for an age, then print the price."""
    age = int(input("Age? "))
    if age < child:
        print("Free")
    elif age >= senior:
        print("Reduced")
    else:
        print("Full price")


@mistake(main, "A visitor of exactly <<child>> is not *under* <<child>>. Compare with `<`.")
def free_at_the_limit():
    age = int(input())
    print("Free" if age <= child else "Reduced" if age >= senior else "Full price")


@mistake(main, "A visitor of exactly <<senior>> pays the reduced price. Compare with `>=`.")
def full_at_the_limit():
    age = int(input())
    print("Free" if age < child else "Reduced" if age > senior else "Full price")


@mistake(main, "A child gets two answers. With `elif`, only one branch runs.")
def two_ifs():
    age = int(input())
    if age < child:
        print("Free")
    print("Reduced" if age >= senior else "Full price")
