// Searches the series' names, and nothing else.
/* global report */
/* exported nameMatcher */

// A term is looked for as a whole "word", at a word's "start", or "anywhere". A
// number is never part of a longer one: "1 node" is not in "21 nodes". Unless it
// may be anywhere, it is not part of a word either: "2" is not in "cp2k".
function termRegex(term, place) {
  const text = term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "[\\s,]+");
  const letter = place === "anywhere" ? "" : "\\p{L}";
  const before = /^\d/.test(term) ? `${letter}\\d.` : letter;
  const after = /\d$/.test(term) || place === "word" ? `${letter}\\d` : "";
  return new RegExp(`(?<![${before}])${text}(?![${after}])`, "iu");
}

// Each term needs a part of the name to itself, so "hdf5 5" needs a second 5.
// The longest choose first.
function termsMatcher(terms, place) {
  const regexes = [...terms].sort((a, b) => b.length - a.length).map((term) => termRegex(term, place));
  return (name) => {
    let rest = name;
    return regexes.every((regex) => {
      const found = regex.test(rest);
      rest = rest.replace(regex, "\n");
      return found;
    });
  };
}

// A number stays with its noun, as in "2 nodes" and "step 2".
const searchWords = /\d+\s+(nodes?|bytes?)|\S+\s+\d+\b(?!\s+(node|byte))|\S+/gi;

// Takes the strictest reading that finds a name. So "io" does not find "ior" if
// there is an "io", and "wrf halo 4" finds "WRF, 4 nodes, halo exchange".
function phraseMatcher(phrase) {
  const readings = [
    termsMatcher([phrase], "word"),
    termsMatcher([phrase], "start"),
    termsMatcher([phrase], "anywhere"),
    termsMatcher(phrase.match(searchWords), "start"),
    termsMatcher(phrase.split(/\s+/), "start"),
    termsMatcher(phrase.split(/\s+/), "anywhere"),
  ];
  return readings.find((matches) => report.series.some(({ name }) => matches(name))) ?? readings[0];
}

// A name must hold each of the query's phrases, which commas separate.
function nameMatcher(query) {
  const matchers = query.split(",").map((phrase) => phrase.trim()).filter(Boolean).map(phraseMatcher);
  return (name) => matchers.every((matches) => matches(name));
}
