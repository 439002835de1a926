import { syntaxTree } from "@codemirror/language";
import { Decoration, ViewPlugin } from "@codemirror/view";

const NO_BREAK_SPACE = /[\u00a0\u202f]/g;
const TEXT_NODE = /String|Comment|CharLiteral|FormatSpec/;
const DEEPEST_INDENT = 16;

/** Decorates each line on screen with what `ofLine(line, state)` gives. */
function byLine(ofLine) {
  const decorate = ({ state, viewport }) => {
    const [first, last] = [viewport.from, viewport.to].map((position) => state.doc.lineAt(position).number);
    const lines = Array.from({ length: last - first + 1 }, (_, index) => state.doc.line(first + index));
    return Decoration.set(lines.flatMap((line) => ofLine(line, state)));
  };
  const create = (view) => ({
    decorations: decorate(view),
    update({ docChanged, viewportChanged, startState, state }) {
      if (docChanged || viewportChanged || syntaxTree(startState) !== syntaxTree(state)) this.decorations = decorate(view);
    },
  });
  return ViewPlugin.define(create, { decorations: (plugin) => plugin.decorations });
}

/** Pasted from a handout, they look like spaces and are not code. In a string or a comment they are fine. */
export function markNoBreakSpaces(title) {
  const mark = Decoration.mark({ class: "no-break-space", attributes: { title } });
  return byLine(({ text, from }, state) =>
    [...text.matchAll(NO_BREAK_SPACE)]
      .map(({ index }) => from + index)
      .filter((position) => !TEXT_NODE.test(syntaxTree(state).resolveInner(position, 1).name))
      .map((position) => mark.range(position, position + 1)),
  );
}

/** The rest of a wrapped line starts under its own indentation, or it would seem to close its block. */
export const hangingIndent = (text) => `${Math.min(text.search(/[^ ]|$/), DEEPEST_INDENT) + 2}ch`;

export const indentWrappedLines = byLine(({ text, from }) => [
  Decoration.line({ attributes: { style: `--hang: ${hangingIndent(text)}` } }).range(from),
]);
