/** By `Runner.language`. Each is fetched only by a page that needs it. */
const LANGUAGES = {
  c: async () => (await import("@codemirror/lang-cpp")).cppLanguage,
  python: async () => (await import("@codemirror/lang-python")).pythonLanguage,
  sql: async () => (await import("@codemirror/lang-sql")).SQLite.language,
};

/** Null for a language with no mode, which is edited as plain text. */
export const loadLanguage = async (name) => (Object.hasOwn(LANGUAGES, name) ? LANGUAGES[name]() : null);
