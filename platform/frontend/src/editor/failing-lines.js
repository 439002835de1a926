import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

const setLines = StateEffect.define();
const failing = Decoration.line({ class: "failing-line" });

/** The marks last until the next edit, after which they may no longer be true. */
export const failingLines = StateField.define({
  create: () => Decoration.none,
  update(marks, transaction) {
    const effect = transaction.effects.find((each) => each.is(setLines));
    if (effect) return Decoration.set(effect.value.map((start) => failing.range(start)), true);
    return transaction.docChanged ? Decoration.none : marks;
  },
  provide: (field) => EditorView.decorations.from(field),
});

export function markLines(view, numbers) {
  const { doc } = view.state;
  const starts = [...new Set(numbers)].filter((n) => n >= 1 && n <= doc.lines).map((n) => doc.line(n).from);
  view.dispatch({ effects: setLines.of(starts) });
}
