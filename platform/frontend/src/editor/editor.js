import { closeBrackets, insertBracket } from "@codemirror/autocomplete";
import { history } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { HighlightStyle, bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightSpecialChars, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

import { failingLines } from "./failing-lines.js";
import { INDENT, keys } from "./keys.js";

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], class: "token-keyword" },
  { tag: tags.string, class: "token-string" },
  { tag: tags.number, class: "token-number" },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className)], class: "token-definition" },
  { tag: tags.comment, class: "token-comment" },
]);

// Left to itself, Chromium types over a selection with an inline style, which our CSP refuses.
const typingOverSelection = EditorView.domEventHandlers({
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
export function createEditor(textarea, { run, attributes }) {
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
      // No-break spaces, pasted from a handout, look like spaces and are not Python.
      highlightSpecialChars({ addSpecialChars: /[\u00a0\u202f]/ }),
      pythonLanguage,
      syntaxHighlighting(colours),
      indentUnit.of(" ".repeat(INDENT)),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      failingLines,
      keys(run),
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
