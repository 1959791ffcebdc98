// The run, unpacked. U utterances hold T tokens of N phones; a token belongs to a lexicon entry.

const run = JSON.parse(document.getElementById("data").textContent);
const { lexicon, utterances } = run;

/** The inverse of `packing.pack`. */
async function unpack(packed) {
  if (!packed) return null;
  const binary = atob(packed.data);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const Type = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array }[packed.width];
  return new Type(await new Response(stream).arrayBuffer());
}

function runningTotal(sizes) {
  const offsets = new Float64Array(sizes.length + 1);
  sizes.forEach((size, i) => (offsets[i + 1] = offsets[i] + size));
  return offsets;
}

/** A function of no arguments that does its work on the first call only. */
function once(compute) {
  let result;
  return () => (result ??= compute());
}

const phones = await unpack(run.phones); // [N]
const referenceEnds = await unpack(run.referenceEnds); // [N]
const tokenEntry = await unpack(run.tokens.entry); // [T]
const tokenSpelling = await unpack(run.tokens.spelling); // [T] in `run.spellings`
const tokenConfidence = await unpack(run.tokens.confidence); // [T] per cent
const tokenAligned = await unpack(run.tokens.aligned); // [T]
const tokenUnderlying = await unpack(run.tokens.underlying); // [T] in `run.underlyingForms`
const firstPhone = runningTotal(await unpack(run.tokens.length)); // [T + 1]
const firstToken = runningTotal(await unpack(utterances.length)); // [U + 1]
const utteranceFile = await unpack(utterances.file); // [U] in `run.files`
const isKnown = await unpack(utterances.known); // [U]

const everyUtterance = range(0, utterances.id.length);
const tokensOf = (u) => range(firstToken[u], firstToken[u + 1]);
const phonesOf = (u) => range(firstPhone[firstToken[u]], firstPhone[firstToken[u + 1]]);
const symbolAt = (position) => run.inventory[phones[position]];
const formOf = (token) => lexicon.form[tokenEntry[token]];
const spellingOf = (token) => run.spellings[tokenSpelling[token]];
const underlyingOf = (token) => run.underlyingForms[tokenUnderlying[token]];
const sourceWords = (u) => (utterances.sourceWords[u] ? utterances.sourceWords[u].split("\t") : []);
const translationOf = (u) => utterances.translation[u] || sourceWords(u).join(" ");

/** The word of the translation that a token is aligned with, if any. */
const alignedWord = (u, token) => (tokenAligned ? sourceWords(u)[tokenAligned[token]] : undefined);

function meanConfidence(u) {
  const own = tokenConfidence.subarray(firstToken[u], firstToken[u + 1]);
  return own.reduce((sum, value) => sum + value, 0) / own.length / 100;
}

/** Every [utterance, token] of a lexicon entry. */
function occurrencesOf(entry) {
  const found = [];
  let u = 0;
  for (
    let token = tokenEntry.indexOf(entry);
    token >= 0;
    token = tokenEntry.indexOf(entry, token + 1)
  ) {
    while (firstToken[u + 1] <= token) u++;
    found.push([u, token]);
  }
  return found;
}

/** An utterance's alignment, row by row, in per cent. Only its own block is unpacked. */
async function alignmentOf(u) {
  const { blockSize, blocks } = run.alignments;
  const values = await unpack(blocks[Math.floor(u / blockSize)]);
  const size = (v) => phonesOf(v).length * (sourceWords(v).length + 1);
  const start = range(u - (u % blockSize), u).reduce((sum, v) => sum + size(v), 0);
  return values.subarray(start, start + size(u));
}
