from ardoise_graders import mistake, reference


class Duration:
    def __init__(self, seconds):
        self.seconds = seconds

    @reference(
        examples=["str(Duration(187))"],
        cases=["str(Duration(59))", "str(Duration(60))"],
        secret=["str(Duration(0))", "str(Duration(3725))"],
    )
    def __str__(self):
        return f"{self.seconds // 60}:{self.seconds % 60:02}"

    @reference(
        examples=["Duration(90) == Duration(90)\nDuration(90) == Duration(30)"],
        secret=["Duration(5) == Duration(6)\nDuration(0) == Duration(0)"],
    )
    def __eq__(self, other):
        return self.seconds == other.seconds

    @reference(
        examples=["song = Duration(100)\nboth = song + Duration(45)\nboth.seconds\nsong.seconds"],
        secret=["(Duration(1) + Duration(20) + Duration(300)).seconds"],
    )
    def __add__(self, other):
        return Duration(self.seconds + other.seconds)


@mistake(Duration.__str__, "Seconds take two digits: `3:07`, not `3:7`.")
def one_digit(self):
    return f"{self.seconds // 60}:{self.seconds % 60}"


@mistake(Duration.__add__, "`a + b` must leave `a` as it was. Return a new `Duration`.")
def changes_self(self, other):
    self.seconds += other.seconds
    return self
