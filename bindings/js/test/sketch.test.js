import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import test from "node:test";

import { Digest, EcmhError, LiveSet, Namespace, Sketch } from "ecmh";

import { BEACON, hex, lines, live, texts } from "./common.js";

const namespace = Namespace.derive(BEACON);
const shape = { namespace, differences: 20 };
const bytesOf = (/** @type {import("ecmh").Items} */ items) => hex(Sketch.build(items, shape).toBytes());

test("every form of an item and of a list gives the same bytes, and duplicates count once", () => {
  const padded = Buffer.from("..café..");
  const forms = [padded.subarray(2, 7), new DataView(padded.buffer, padded.byteOffset + 2, 5), "café"];
  const expected = bytesOf(["café", ""]);
  for (const form of [...forms, new TextEncoder().encode("café").buffer]) assert.equal(bytesOf([form, ""]), expected);
  assert.equal(bytesOf(new Set(["", ...forms])), expected);
  assert.equal(bytesOf(["", "café"].values()), expected);
  assert.equal(bytesOf(live(namespace, ["café", ""])), expected);
});

test("a long item comes out as its SHA-256, unless it is at hand", () => {
  const [theirs, ours] = ["t".repeat(129), "o".repeat(5000)];
  const found = Sketch.build([theirs, "ash"], shape).diffItems([ours, "ash"]);
  assert.deepEqual(texts(found), [[`#${createHash("sha256").update(theirs).digest("hex")}`], [ours]]);
});

test("sketches and digests that are merged or changed equal those that are built", () => {
  const sketch = Sketch.build(lines(0, 500), shape);
  sketch.merge(Sketch.build(lines(500, 900), shape));
  const digest = Digest.build(lines(0, 500), namespace);
  digest.merge(Digest.build(lines(500, 900), namespace));
  for (const sum of [sketch, digest]) {
    sum.insertAll(lines(900, 1000));
    sum.removeAll(lines(0, 10));
  }
  assert.equal(hex(sketch.toBytes()), bytesOf(lines(10, 1000)));
  assert.equal(digest.toString(), Digest.build(lines(10, 1000), namespace).toString());
});

test("a live set changes, and moves to the next epoch", () => {
  const [set, next] = [new LiveSet(namespace), Namespace.random({ domain: "next" })];
  assert.deepEqual([set.insertAll(["ash", "elm", "ash"]), set.insert("elm"), set.insert("oak")], [2, false, true]);
  set.open(next);
  assert.deepEqual([set.remove("elm"), set.remove("elm"), set.has("elm"), set.has("oak")], [true, false, false, true]);
  assert.equal(hex(set.sketch(shape).toBytes()), bytesOf(["ash", "oak"]));
  assert(set.sketch({ cells: 5 }).namespace.equals(next));
  set.close(namespace);
  assert.deepEqual(set.namespaces.map(String), [String(next)]);
  assert.throws(() => set.close(next), { kind: "InvalidInput" });
  assert.deepEqual([set.removeAll(set), set.size], [2, 0]);
});

test("each failure has its kind, and leaves the module working", () => {
  const sketch = Sketch.build(lines(0, 500), shape);
  const bytes = sketch.toBytes();
  assert.throws(() => sketch.diffItems([]), { kind: "NeedMoreCells" });
  assert.throws(() => Sketch.fromBytes(bytes, { namespace: Namespace.random() }), { kind: "Mismatch" });
  assert.throws(() => Sketch.fromBytes(bytes, { layout: "walk" }), { kind: "Mismatch" });
  assert.throws(() => Sketch.fromBytes(bytes.subarray(0, -1)), { kind: "Corrupt" });
  assert.throws(() => Sketch.fromBytes(bytes, { maxCells: 5 }), { kind: "Limit", limit: "maxCells" });
  for (const differences of [1e8, 2 ** 32 + 5, 1e30]) {
    assert.throws(() => Sketch.build([], { namespace, differences }), { kind: "Limit", limit: "maxMemory" });
  }
  const roomy = Sketch.build([], { namespace, cells: 300_000, inline: 4096 });
  assert.throws(() => roomy.insertAll([new Uint8Array(4096)]), { kind: "Limit" });
  assert.deepEqual(texts(Sketch.fromBytes(bytes.buffer).diffItems(lines(1, 501))), [["line 0"], ["line 500"]]);
});

test("a call that the types forbid is refused by name, and changes nothing", () => {
  const [set, sketch, freed] = [live(namespace, ["ash"]), Sketch.build([], shape), Sketch.build([], shape)];
  freed.free();
  freed.free();
  /** @type {[RegExp, () => unknown][]} */
  const mistakes = [
    // @ts-expect-error
    [/iterable of items, not String/, () => set.insertAll("elm")],
    // @ts-expect-error
    [/iterable of items, not Uint8Array/, () => set.insertAll(Buffer.from("elm"))],
    // @ts-expect-error
    [/a string or bytes, not Null/, () => set.insertAll(["elm", null])],
    // @ts-expect-error
    [/a string or bytes, not 7/, () => set.insert(7)],
    [/lone surrogate/, () => set.insertAll(["elm", "\ud800"])],
    // @ts-expect-error
    [/differences and cells/, () => Sketch.build([], { namespace })],
    // @ts-expect-error
    [/must be an object/, () => Sketch.build([])],
    [/whole number, not -1/, () => Sketch.build([], { cells: -1 })],
    [/whole number, not NaN/, () => Sketch.build([], { differences: NaN })],
    // @ts-expect-error
    [/maxCell is no option/, () => Sketch.fromBytes(sketch.toBytes(), { maxCell: 5 })],
    // @ts-expect-error
    [/a Namespace, not String/, () => new LiveSet(BEACON)],
    // @ts-expect-error
    [/static method/, () => new Namespace(BEACON)],
    // @ts-expect-error
    [/ArrayBuffer, not Blob/, () => Sketch.fromBytes(new Blob([]))],
    [/32 bytes, not 31/, () => Namespace.derive(new Uint8Array(31))],
    [/64 hexadecimal digits/, () => Namespace.derive("beacon")],
    [/itself/, () => sketch.merge(sketch)],
    [/freed/, () => sketch.diff(freed)],
  ];
  for (const [message, call] of mistakes) {
    assert.throws(call, EcmhError);
    assert.throws(call, { kind: "InvalidInput", message });
  }
  assert.deepEqual([set.size, sketch.size], [1, 0]);
  // @ts-expect-error
  assert.throws(() => new LiveSet(namespace, { layout: "tree" }), { kind: "Unsupported", message: /walk or trees/ });
  // @ts-expect-error
  assert.throws(() => new LiveSet(namespace, { hashing: "md5" }), { kind: "Unsupported", message: /it has sha256/ });
});
