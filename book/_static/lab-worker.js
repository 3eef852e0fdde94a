// Python, on a thread of its own, so that the page can stop a loop that never ends.

const RUNTIME = new URL("../_runtime/", import.meta.url);
// Characters of one run's output: from its start, and from its end, where the verdict is.
const [HEAD, TAIL] = [20_000, 3_000];
let [room, tail] = [HEAD, ""];

function print(text) {
  if (room > 0) {
    const sign = text.length < room ? "" : "\n\nThe output is cut short here.\n\n";
    postMessage({ printed: text.slice(0, room) + sign });
  }
  tail = (tail + text.slice(room)).slice(-TAIL);
  room = Math.max(room - text.length, 0);
}

function printer() {
  const decoder = new TextDecoder();
  function write(bytes) {
    print(decoder.decode(bytes, { stream: true }));
    return bytes.length;
  }
  return { write };
}

// Pyodide would wait for ever for a file that does not come, or does not compile.
function failing(error) {
  postMessage({ failure: String(error) });
  throw error;
}

// Pyodide does not report its downloads, so count the bytes as they pass.
function countDownloads(total) {
  const plainFetch = fetch;
  let bytes = 0;
  async function count(response) {
    const reader = response.body.getReader();
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      bytes += part.value.length;
      postMessage({ progress: Math.min(bytes / total, 1) });
    }
  }
  self.fetch = async (...request) => {
    const response = await plainFetch(...request).catch(failing);
    if (!response.ok) failing(new Error(`${response.url} is missing`));
    count(response.clone()).catch(failing);
    return response;
  };
}

// The browser's own refuses a file that the host does not label as WebAssembly.
WebAssembly.instantiateStreaming = async (response, imports) =>
  WebAssembly.instantiate(await (await response).arrayBuffer(), imports).catch(failing);

async function start() {
  const { numpy, bytes } = await (await fetch(new URL("files.json", RUNTIME))).json();
  countDownloads(bytes);
  const { loadPyodide } = await import(new URL("pyodide.mjs", RUNTIME)).catch(() => {
    throw new Error(
      "pyodide.mjs is missing, or the host does not send it as JavaScript",
    );
  });
  const pyodide = await loadPyodide({ env: { PYTHONUNBUFFERED: "1" } });
  pyodide.setStdout(printer());
  pyodide.setStderr(printer());
  await pyodide.loadPackage(new URL(numpy, RUNTIME).href, { messageCallback() {} });
  const labs = await fetch(new URL("labs.zip", import.meta.url));
  pyodide.unpackArchive(await labs.arrayBuffer(), "zip");
  const page = pyodide.pyimport("labs.page");
  page.connect((news) => postMessage(JSON.parse(news)));
  return page;
}

const started = start();
started.then(() => postMessage({ isReady: true }), failing);

function answer(page, { chapter, challenge, source, earlierLabs, wantsHint }) {
  if (wantsHint)
    return challenge ? page.hint_for_challenge(challenge) : page.hint(chapter);
  if (challenge) return JSON.parse(page.run_challenge(challenge, source));
  return JSON.parse(page.run(chapter, source, JSON.stringify(earlierLabs)));
}

self.onmessage = async ({ data }) => {
  const page = await started;
  [room, tail] = [HEAD, ""];
  try {
    const verdict = answer(page, data);
    postMessage({ printed: tail, hasEnded: true, ...verdict });
  } catch (error) {
    postMessage({ failure: String(error) });
  }
};
