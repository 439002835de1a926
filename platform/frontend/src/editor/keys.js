import { closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { countColumn } from "@codemirror/state";
import { keymap } from "@codemirror/view";

export const INDENT = 4;

// On AZERTY, brackets and the backslash are typed with AltGr (Ctrl+Alt on Windows) or Option.
const typesACharacter = ({ key = "" }) => /Alt-(Shift-)?.$/.test(key);
// Escape then Tab is the way out of the editor, and works only if nothing else takes Escape.
export const isKept = (binding) => binding.key !== "Escape" && !typesACharacter(binding);

/** Spaces up to the next stop at a cursor; one level more for a selection. */
function indent(view) {
  const { state } = view;
  if (state.readOnly) return false;
  const { empty, head } = state.selection.main;
  if (!empty) return indentMore(view);
  const line = state.doc.lineAt(head);
  const column = countColumn(line.text, INDENT, head - line.from);
  view.dispatch(state.replaceSelection(" ".repeat(INDENT - (column % INDENT))), { userEvent: "input" });
  return true;
}

export function keys(run, toggleFullScreen) {
  return keymap.of([
    { key: "Ctrl-Enter", run },
    { key: "Mod-Enter", run },
    { key: "Mod-Shift-f", run: () => (toggleFullScreen?.(), Boolean(toggleFullScreen)) },
    { key: "Tab", run: indent, shift: indentLess },
    ...[...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap].filter(isKept),
  ]);
}
