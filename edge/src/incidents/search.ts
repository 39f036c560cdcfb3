const MOST_WORDS = 10;
const FIELDS = ["title", "host", "container", "note", "diagnosis.cause"];
const QUOTES =
  "(SELECT group_concat(value ->> 'text', ' ') FROM json_each(incident, '$.diagnosis.evidence'))";
const TEXT = `concat_ws(' ', ${FIELDS.map((field) => `incident ->> '$.${field}'`).join()}, ${QUOTES})`;

/** A clause and its value for each word, all of which an incident must have. */
export function searchFilters(query: string): [string, string][] {
  const clause = `EXISTS (SELECT 1 FROM json_each(?) AS spelling WHERE instr(lower(${TEXT}), lower(spelling.value)))`;
  const words = query.split(/\s+/).filter(Boolean).slice(0, MOST_WORDS);
  return words.map((word) => [clause, JSON.stringify(spellingsOf(word))]);
}

/** SQLite knows the letter case of ASCII alone. */
function spellingsOf(word: string): string[] {
  if (/^\p{ASCII}*$/u.test(word)) return [word];
  const small = word.toLowerCase();
  return [word, small, word.toUpperCase(), small.replace(/^./u, (first) => first.toUpperCase())];
}
