// Makes Sphinx's search forgive a term's spelling, and lead to the place that it quotes.

const FIND = "?find=";

// So that "p value", "McNemar" and "equalized odds" each meet the glossary's term.
const spellingOf = (term) =>
  term
    .toLowerCase()
    .replace(/['’]s?(?!\p{L})|(?<=\S) (test|score|curve|method|correction)s?$/gu, "")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .replace(/z/g, "s")
    .replace(/our/g, "or")
    .replace(/s$/, "");

// The first block with all of these stems, or else with the longest. Prose comes first.
function firstMention(page, stems) {
  const blocks = [...page.querySelectorAll("article :is(h1, h2, h3, p, td, dt, pre)")];
  const isProse = (block) => !block.closest(".cell, details, fieldset, .onlyprint");
  const longest = stems.reduce((a, b) => (b.length > a.length ? b : a));
  for (const words of [stems, [longest]]) {
    // A stem may end in an i where its word has a y.
    const starts = words.map((stem) => stem.replace(/i$|[^\p{L}\p{N}]/gu, ""));
    const patterns = starts.map((start) => new RegExp(`(?<![a-z])${start}`, "i"));
    const found = blocks.filter((b) => patterns.every((p) => p.test(b.textContent)));
    if (found.length) return found.find(isProse) ?? found[0];
  }
  return null;
}

const stemsIn = (search) => new URLSearchParams(search).get("find")?.split(" ");

function leadToMentions(search) {
  const performSearch = search._performSearch;
  search._performSearch = (query, stems, ...others) => {
    const terms = Object.keys(search._index.indexentries);
    const alike = terms.filter((each) => spellingOf(each) === spellingOf(query));
    const term = alike.includes(query.toLowerCase()) ? query : (alike[0] ?? query);
    const all = performSearch(term, stems, ...others);
    // The best result is the last. Of those that look alike, only that one is kept.
    const titleOf = ([page, title]) => `${page} ${title}`;
    const last = new Map(all.map((result) => [titleOf(result), result]));
    const results = all.filter((result) => last.get(titleOf(result)) === result);
    const find = FIND + encodeURIComponent([...stems].join(" "));
    for (const result of results) result[2] ||= stems.size ? find : "";
    return results;
  };
}

// A result quotes the page's prose: no formula, no code and no solution.
function quoteProse(search) {
  const htmlToText = search.htmlToText;
  search.htmlToText = (source, anchor) => {
    const page = new DOMParser().parseFromString(source, "text/html");
    for (const formula of page.querySelectorAll("span.math")) {
      const tex = formula.textContent.slice(2, -2);
      formula.textContent = /[\\_^]/.test(tex) ? "…" : tex;
    }
    const unquotable =
      "div.math, .cell, details, form, .reply, .onlyprint, .headerlink, " +
      ".bd-header-article, .prev-next-area, .bd-sidebar-secondary, footer";
    for (const part of page.querySelectorAll(unquotable)) part.remove();
    const isMention = anchor?.startsWith(FIND);
    // A term's anchor is empty, so quote the paragraph that holds it.
    const block = isMention
      ? firstMention(page, stemsIn(anchor))
      : anchor?.startsWith("#term-") && page.querySelector(`p:has(${anchor})`);
    if (block?.matches?.("p")) return block.textContent;
    return htmlToText(page.documentElement.outerHTML, isMention ? "" : anchor);
  };
}

document.addEventListener("DOMContentLoaded", () => {
  if (typeof Search === "undefined") return;
  leadToMentions(Search);
  quoteProse(Search);
});

addEventListener("load", async () => {
  const stems = stemsIn(location.search);
  if (!stems || location.hash) return;
  history.replaceState(null, "", location.pathname); // A reload keeps the reader's place.
  await window.MathJax?.startup?.promise;
  const block = firstMention(document, stems);
  // A solution stays folded.
  const place = block?.closest("details:not([open])") ?? block;
  place?.scrollIntoView({ block: "center", behavior: "instant" });
});
