from ardoise_graders import mistake, reference


def journeys(rng, size):
    payments = [f"card.pay({10 * fare})" for fare in rng.integers(5, 30, size)]
    return "\n".join([f"card = Card({10 * rng.integers(10, 60)})", *payments, "card.balance"])


@reference(
    examples=["card = Card(500)\ncard.pay(180)\ncard.pay(400)\ncard.balance\ncard.is_empty"],
    cases=[
        "card = Card(180)\ncard.pay(180)\ncard.is_empty",
        "Card(1).is_empty",
        "mine, yours = Card(300), Card(200)\nmine.pay(100)\nyours.balance",
    ],
    inputs=journeys,
    draws=12,
    raises=ValueError,
    same_message=True,
)
class Card:
    """A card with some credit, in cents."""

    def __init__(self, balance):
        self.balance = balance

    def pay(self, fare):
        if fare > self.balance:
            raise ValueError("not enough credit")
        self.balance -= fare

    @property
    def is_empty(self):
        return self.balance == 0


@reference(
    examples=["card = StudentCard(500)\ncard.pay(181)\ncard.balance"],
    cases=["isinstance(StudentCard(0), Card)", "StudentCard(100).pay(200)"],
    secret=["card = StudentCard(70)\ncard.pay(150)\ncard.pay(33)\ncard.balance"],
    raises=ValueError,
    same_message=True,
)
class StudentCard(Card):
    """Pays half of each fare."""

    def pay(self, fare):
        super().pay(fare // 2)


@mistake(Card, "A refused fare must cost nothing. Test the balance before you change it.")
class PaysFirst(Card):
    def pay(self, fare):
        self.balance -= fare
        if self.balance < 0:
            raise ValueError("not enough credit")


@mistake(Card, "A card that holds exactly the fare can pay it.")
class RefusesTheLastCent(Card):
    def pay(self, fare):
        if fare >= self.balance:
            raise ValueError("not enough credit")
        self.balance -= fare


@mistake(StudentCard, "There are no half cents. Round down, with `//`.")
class HalfCents(Card):
    def pay(self, fare):
        super().pay(fare / 2)
