import { closeBrackets, insertBracket } from "@codemirror/autocomplete";
import { history } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightSpecialChars, lineNumbers } from "@codemirror/view";

import { colours } from "./colours.js";
import { failingLines } from "./failing-lines.js";
import { INDENT, keys } from "./keys.js";
import { indentWrappedLines, markNoBreakSpaces } from "./spaces.js";

// Left to itself, Chromium types over a selection with an inline style, which our CSP refuses.
export const typingOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const range = getSelection().rangeCount && getSelection().getRangeAt(0);
    if (inputType !== "insertText" || !data || view.state.readOnly || !range || range.collapsed) return false;
    // A selection made from outside, by dictation for one, may not have reached the editor yet.
    if (view.state.selection.main.empty) {
      const anchor = view.posAtDOM(range.startContainer, range.startOffset);
      view.dispatch({ selection: { anchor, head: view.posAtDOM(range.endContainer, range.endOffset) } });
    }
    const { state } = view;
    view.dispatch(insertBracket(state, data) ?? state.update(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true }));
    return true;
  },
});

/** An editor that stands in for a textarea, and keeps it up to date for its form. */
export function createEditor(textarea, { language, run, toggleFullScreen, attributes }) {
  const mirror = EditorView.updateListener.of(({ docChanged, state }) => {
    if (!docChanged) return;
    textarea.value = state.doc.toString();
    textarea.dispatchEvent(new Event("input", { bubbles: true }));
  });
  const view = new EditorView({
    doc: textarea.value,
    extensions: [
      EditorView.cspNonce.of(document.querySelector("script[nonce]").nonce),
      EditorView.contentAttributes.of({ tabindex: "0", ...attributes }),
      EditorState.readOnly.of(textarea.readOnly),
      lineNumbers(),
      history(),
      EditorView.lineWrapping,
      indentWrappedLines,
      highlightSpecialChars(),
      markNoBreakSpaces(textarea.dataset.noBreakSpace),
      language ?? [],
      syntaxHighlighting(colours),
      indentUnit.of(" ".repeat(INDENT)),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      failingLines,
      keys(run, toggleFullScreen),
      typingOverSelection,
      mirror,
    ],
  });
  const hadFocus = document.activeElement === textarea;
  textarea.after(view.dom);
  textarea.hidden = true;
  if (hadFocus) view.focus();
  return view;
}
