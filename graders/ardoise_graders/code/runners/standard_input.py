"""What the runners of whole programs share, in any language. An input is `(text,)`."""

from ardoise_graders.base.results import Argument, Call
from ardoise_graders.code.runners.base import Runner, Spec, if_typable
from ardoise_graders.values.codec import decode_trusted
from ardoise_graders.values.text_comparison import NUMBER
from ardoise_graders.values.text_display import show_typed


class StandardInputRunner(Runner):
    """Its results are `values.terminal` values. The printed text alone is one."""

    channel = "text"
    layout = "input"

    def show(self, spec: Spec, encoded: bytes) -> Call:
        (text,) = decode_trusted(encoded)
        typed = Argument(name="input", value=show_typed(text))
        return Call(source=if_typable(text), layout=self.layout, arguments=(typed,))

    def size(self, spec: Spec, encoded: bytes) -> tuple[int, int, int]:
        """How many words there are, how long they are, then how large the numbers are."""
        (text,) = decode_trusted(encoded)
        numbers = (min(abs(float(number)), 1e18) for number in NUMBER.findall(text))
        return len(text.split()), len(text.strip()), round(sum(numbers))
