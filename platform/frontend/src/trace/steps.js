/** The steps of a trace, from the rows of `sandbox/trace_rows.py`. */
export function readSteps({ steps, variables }) {
  const lastSeen = new Map();
  const readScope = ([number, name, indexes]) => {
    const earlier = lastSeen.get(number) ?? new Map();
    const now = new Map(indexes.map((index) => variables[index]));
    lastSeen.set(number, now);
    const listed = [...now].map(([name, value]) => ({ name, value, before: earlier.get(name), isChanged: earlier.get(name) !== value }));
    return { name, isCall: number > 1, variables: listed };
  };
  return steps.map(([event, line, isInInput, detail, scopes, hiddenCalls, output]) => ({
    event,
    line,
    isInInput,
    detail,
    scopes: scopes.map(readScope),
    hiddenCalls,
    output,
  }));
}
