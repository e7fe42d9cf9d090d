// Gets the program and `data/` before the engine starts. The engine would take an error page for a file.

/** Milliseconds with no byte of any file, after which the connection counts as lost. */
const LONGEST_SILENCE = 30_000;

/**
 * The bytes of each file in files.json, by its path.
 *
 * The build writes the sizes there. A server's Content-Length may be missing, or count compressed bytes.
 */
export async function download(onProgress) {
  const connection = new AbortController();
  let timer;
  const keepWaiting = () => {
    clearTimeout(timer);
    timer = setTimeout(() => connection.abort(), LONGEST_SILENCE);
  };
  const get = async (path, read) => {
    try {
      // The cache's copy is checked with the server, so that files of two builds are never mixed.
      const response = await fetch(path, { cache: 'no-cache', signal: connection.signal });
      if (!response.ok) throw new Error(`The server answered ${response.status}.`);
      return await read(response);
    } catch (error) {
      throw new Error(`${path} could not be downloaded.`, { cause: error });
    }
  };

  try {
    keepWaiting();
    const sizes = Object.entries(await get('files.json', response => response.json()));
    const total = sizes.reduce((sum, [, size]) => sum + size, 0);
    let received = 0;
    const count = bytes => {
      keepWaiting();
      received += bytes;
      onProgress(received, total);
    };
    const getFile = async ([path, size]) => [path, await get(path, response => readWhole(response, size, count))];
    return new Map(await Promise.all(sizes.map(getFile)));
  } finally {
    clearTimeout(timer);
    // After a failure, the other files are of no use.
    connection.abort();
  }
}

async function readWhole(response, size, count) {
  const bytes = new Uint8Array(size);
  const reader = response.body.getReader();
  let filled = 0;
  for (;;) {
    const { done, value: chunk } = await reader.read();
    if (done && filled === size) return bytes;
    if (done || filled + chunk.length > size) throw new Error(`It should have ${size} bytes, by files.json.`);
    bytes.set(chunk, filled);
    filled += chunk.length;
    count(chunk.length);
  }
}

/** Answers the engine's requests for `data/`. It also asks for optional files, which need not trouble the server. */
export function serveFromMemory(files) {
  const fetchFromServer = fetch;
  globalThis.fetch = async (path, options) => {
    if (!String(path).startsWith('data/')) return fetchFromServer(path, options);
    if (!files.has(path)) throw `${path} is not in files.json`;
    return new Response(files.get(path));
  };
}
