from ardoise_graders import mistake, program


@program(examples=["Ada"], cases=["Mary Ann"], secret=["Zoë", "Tariq"])
def main():
    """Ask for a name, then print the greeting."""
    name = input("Name? ")
    print(f"Hello, {name}!")


@mistake(main, "The braces were printed as they are. Put an `f` just before the opening quote.")
def no_f():
    input()
    print("Hello, {name}!")


@mistake(main, "The commas in `print` put a space before `!`. Use an f-string.")
def commas():
    print("Hello,", input(), "!")


@mistake(main, "Your program always greets Ada. Print the name that was typed.")
def always_ada():
    print("Hello, Ada!")
