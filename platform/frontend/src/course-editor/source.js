import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { yaml, yamlFrontmatter } from "@codemirror/lang-yaml";
import { HighlightStyle, LanguageSupport, StreamLanguage, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { lintGutter } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

import { typingOverSelection } from "../editor/editor.js";
import { colours } from "../editor/colours.js";
import { isKept } from "../editor/keys.js";
import { completeFrom } from "./completion.js";

const keyColours = HighlightStyle.define([
  { tag: [tags.definition(tags.propertyName), tags.heading], class: "token-definition" },
  { tag: tags.meta, class: "token-comment" },
]);

/** Only what a reader must tell from prose: headings, maths, code and placeholders. */
const statement = StreamLanguage.define({
  token(stream) {
    if (stream.sol() && stream.match(/#{1,6} .*/)) return "heading";
    if (stream.match(/\$[^$]+\$|`[^`]+`/)) return "string";
    if (stream.match(/<<.+?>>|!\[\[.+?\]\]/)) return "number";
    if (!stream.match(/[^$`<!]+/)) stream.next();
    return null;
  },
});

function languageOf(path) {
  if (/\.md$/i.test(path)) return [yamlFrontmatter({ content: new LanguageSupport(statement) }), EditorView.lineWrapping];
  if (/\.yaml$/i.test(path)) return [yaml(), EditorView.lineWrapping];
  return /\.py$/i.test(path) ? [pythonLanguage, indentUnit.of("    ")] : [];
}

/** An editor that stands in for a textarea, and keeps it up to date for its form. */
export function createSourceEditor(textarea, { path, schema }, words) {
  const view = new EditorView({
    doc: textarea.value,
    extensions: [
      EditorView.cspNonce.of(document.querySelector("script[nonce]").nonce),
      EditorView.contentAttributes.of({ tabindex: "0", "aria-label": path, "aria-describedby": "editor-keys" }),
      EditorState.phrases.of({ Completions: words.completions }),
      lintGutter(),
      lineNumbers(),
      history(),
      highlightSpecialChars(),
      languageOf(path),
      [colours, keyColours].map((style) => syntaxHighlighting(style)),
      schema ? autocompletion({ override: [completeFrom(schema, path !== "course.yaml")], icons: false }) : [],
      keymap.of([{ key: "Tab", run: acceptCompletion }, indentWithTab, ...[...defaultKeymap, ...historyKeymap].filter(isKept)]),
      typingOverSelection,
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        textarea.value = state.doc.toString();
        textarea.dispatchEvent(new Event("input", { bubbles: true }));
      }),
    ],
  });
  textarea.after(view.dom);
  textarea.hidden = true;
  return view;
}

export function goToLine(view, number) {
  const { to } = view.state.doc.line(Math.max(1, Math.min(number, view.state.doc.lines)));
  view.dispatch({ selection: { anchor: to }, scrollIntoView: true });
  view.focus();
}
