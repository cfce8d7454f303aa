// Reads a vector file off the page's thread. probing/sieve.py explains the rules, and is the twin
// of `sifter` for the command. Given no sieve, it answers with the sample that the server needs.
// Given one, it says when its scripts have loaded, and then sends the rows as it packs them.

const SAMPLE_BYTES = 1 << 20;
const BLOCK_BYTES = 8 << 20;
const PIECE_BYTES = 2 << 20;
const [TAB, NEWLINE, SPACE] = [9, 10, 32];
const isSpace = (byte) => byte === SPACE || (byte >= TAB && byte <= 13);

onmessage = async ({ data: { file, sieve, piece } }) => {
  try {
    if (piece) return postMessage(await gzip(piece.stream()));
    const content = await contentOf(file);
    if (!sieve) return postMessage({ content: await gzip(content.pipeThrough(sampler())) });
    const loaded = await Promise.all([import("./checksum.js"), startHelpers()]).catch(() => null);
    postMessage({ isNotLoaded: !loaded });
    if (!loaded) return;
    const [{ checker, trailer }, helpers] = loaded;
    const crcs = [];
    await gzipOnAllCores(content.pipeThrough(checker(crcs)).pipeThrough(sifter(sieve)), helpers);
    postMessage({ content: trailer(crcs), isLast: true });
  } catch {
    postMessage(piece ? null : { content: null });
  }
};

async function gzip(stream) {
  const packed = new Response(stream.pipeThrough(new CompressionStream("gzip")));
  return new Blob([await packed.arrayBuffer()]);
}

function packedBy(worker, piece) {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => (data ? resolve(data) : reject());
    worker.onerror = reject;
    worker.postMessage({ piece });
  });
}

async function startHelpers() {
  const length = Math.min(navigator.hardwareConcurrency || 2, 4);
  const helpers = Array.from({ length }, () => ({ worker: new Worker(location.href) }));
  await Promise.all(helpers.map(({ worker }) => packedBy(worker, new Blob())));
  return helpers;
}

/** Pieces of one size, so that the same file always gives the same bytes and can be resumed. */
async function gzipOnAllCores(stream, helpers) {
  let pieces = 0;
  let sent;
  const pack = async (piece) => {
    const helper = helpers[pieces++ % helpers.length];
    await helper.member;
    helper.member = packedBy(helper.worker, piece);
    sent = Promise.all([helper.member, sent]).then(([content]) => postMessage({ content }));
  };
  let rest = new Blob();
  const write = async (block) => {
    rest = new Blob([rest, block]);
    for (; rest.size > PIECE_BYTES; rest = rest.slice(PIECE_BYTES)) {
      await pack(rest.slice(0, PIECE_BYTES));
    }
  };
  await stream.pipeTo(new WritableStream({ write }));
  await pack(rest);
  await sent;
}

async function contentOf(file) {
  let read = 0;
  const stored = new ReadableStream({
    async pull(stream) {
      if (read >= file.size) return stream.close();
      stream.enqueue(new Uint8Array(await file.slice(read, (read += BLOCK_BYTES)).arrayBuffer()));
      if (read > 2 * BLOCK_BYTES) postMessage({ read: Math.min(read, file.size) });
    },
  });
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const isGzip = first === 0x1f && second === 0x8b;
  return isGzip ? stored.pipeThrough(new DecompressionStream("gzip")) : stored;
}

function sampler() {
  let missing = SAMPLE_BYTES;
  return new TransformStream({
    transform(block, stream) {
      stream.enqueue(block.subarray(0, missing));
      if ((missing -= block.length) <= 0) stream.terminate();
    },
  });
}

function joined(parts) {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}

function sifter({ letters, words, head_bytes, stand_in, accented_stand_in }) {
  const [table, wanted] = [new Map(Object.entries(letters)), new Set(words)];
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const [plain, accented] = [stand_in, accented_stand_in].map((text) =>
    new TextEncoder().encode(text),
  );

  function sifted(line) {
    if (line.length > head_bytes) throw new Error("a line is too long");
    let end = 0;
    while (end < line.length && line[end] !== SPACE && line[end] !== TAB) end++;
    if (line[0] <= SPACE || end === line.length) return line;
    const key = decoder.decode(line.subarray(0, end));
    let bare = "";
    for (const letter of key) bare += table.get(letter) ?? letter;
    if (wanted.has(bare) || key.includes("\ufffd")) return line;
    return key.length === end ? plain : accented;
  }

  // The latest row is held back, with any blank lines after it, because the last one is kept.
  let held = [];
  let unfinished = new Uint8Array();
  let offset = 0;
  const release = (output, isLast) => {
    for (const line of held) {
      output.push(isLast || offset <= head_bytes ? line : sifted(line));
      offset += line.length;
    }
    held = [];
  };
  const take = (line, output) => {
    if (!line.every(isSpace)) release(output, false);
    held.push(line);
  };

  return new TransformStream({
    transform(block, stream) {
      const output = [];
      let start = 0;
      for (let end; (end = block.indexOf(NEWLINE, start) + 1); start = end) {
        const line = block.subarray(start, end);
        take(start ? line : joined([unfinished, line]), output);
      }
      unfinished = start ? block.subarray(start) : joined([unfinished, block]);
      if (unfinished.length > head_bytes) throw new Error("a line is too long");
      stream.enqueue(joined(output));
    },
    flush(stream) {
      const output = [];
      take(unfinished, output);
      release(output, true);
      stream.enqueue(joined(output));
    },
  });
}
