// Searches the series' names, and nothing else.
/* global report */
/* exported nameMatcher */

// A number matches only as a whole: "1 node" is not in "21 nodes".
function termPattern(term, start, end = "") {
  const text = term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "[\\s,]+");
  const before = /^\d/.test(term) ? "(?<![\\d.])" : start;
  return new RegExp(before + text + (/\d$/.test(term) ? "(?!\\d)" : end), "iu");
}

// A number stays with its noun, as in "2 nodes" and "step 2".
const searchWords = /\d+\s+(nodes?|bytes)|\S+\s+\d+\b(?!\s+(node|byte))|\S+/gi;

// The strictest reading that finds a name: as whole words, so that "io" is not
// in "ior"; at the start of a word; anywhere; or as separate words.
function phrasePatterns(phrase) {
  const wordStart = "(?<!\\p{L})";
  const readings = [
    [termPattern(phrase, wordStart, "(?![\\p{L}\\d])")],
    [termPattern(phrase, wordStart)],
    [termPattern(phrase, "")],
    phrase.match(searchWords).map((word) => termPattern(word, wordStart)),
  ];
  const finds = (patterns) => report.series.some(({ name }) => matches(patterns, name));
  return readings.find(finds) ?? readings[0];
}

function matches(patterns, name) {
  return patterns.every((pattern) => pattern.test(name));
}

// A name must hold each of the query's phrases, which commas separate.
function nameMatcher(query) {
  const phrases = query.split(",").map((phrase) => phrase.trim()).filter(Boolean);
  const patterns = phrases.flatMap(phrasePatterns);
  return (name) => matches(patterns, name);
}
