// Against the `ecmh` command, which runs on this CPU's own back end.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import test from "node:test";

import { Client, Digest, Namespace, Server, Sketch } from "ecmh";
import { WebSocket } from "ws";

import { sync } from "../example/sync.js";
import { BEACON, ECMH, file, hex, lines, listed, live, relay, serve, texts } from "./common.js";

const namespace = Namespace.derive(BEACON);

/** Status 1 says only that the sets differ. @param {string[]} words @returns {Promise<Buffer>} */
const ecmh = (...words) =>
  new Promise((resolve, reject) => {
    execFile(ECMH, words, { encoding: "buffer" }, (error, output) =>
      error && error.code !== 1 ? reject(error) : resolve(output),
    );
  });

/**
 * Listens until the test ends, and returns the address.
 * @param {import("./common.js").Test} t @param {(socket: import("node:net").Socket) => void} handle
 */
async function listen(t, handle) {
  const listener = createServer(handle).listen(0, "127.0.0.1");
  t.after(() => listener.close());
  await once(listener, "listening");
  return `127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (listener.address()).port}`;
}

test("both write the same sketches and digests, for items of every length and for many IDs", async (t) => {
  const words = Array.from({ length: 300 }, (_, length) => "abcdefg".repeat(50).slice(0, length + 1));
  const ids = lines(0, 20_000).map((line) => createHash("sha256").update(line).digest());
  for (const [hint, items, path] of /** @type {const} */ ([
    ["lines", words, listed(t, words)],
    ["hex", ids, listed(t, ids.map(hex))],
  ])) {
    const flags = [path, "--beacon", BEACON, "--format", hint];
    for (const layout of /** @type {const} */ (["trees", "walk"])) {
      const theirs = await ecmh("sketch", ...flags, "--layout", layout, "--diffs", "100", "-o", "-");
      assert.equal(hex(Sketch.build(items, { namespace, differences: 100, layout, hint }).toBytes()), hex(theirs));
    }
    assert.equal(`${Digest.build(items, namespace)}\n`, String(await ecmh("digest", ...flags)));
  }
});

test("each reads a sketch for which the other drew the namespace", async (t) => {
  const path = listed(t, lines(0, 1000));
  const theirs = Sketch.fromBytes(await ecmh("sketch", path, "--diffs", "50", "-o", "-"));
  assert.deepEqual(texts(theirs.diffItems(lines(1, 1001))), [["line 0"], ["line 1000"]]);
  const ours = file(t, Sketch.build(lines(1, 1001), { differences: 50 }).toBytes());
  assert.equal(String(await ecmh("diff", ours, path)), "< line 1000\n> line 0\n");
});

test("items that the command rewrote are not compared with plain ones", async (t) => {
  const rows = ["tree,id", "ash,1"];
  const refusal = { kind: "Mismatch", message: /rewrote/ };
  for (const flag of ["--multiset", "--format=csv", "--key=id"]) {
    const theirs = Sketch.fromBytes(await ecmh("sketch", listed(t, rows), flag, "--diffs", "9", "-o", "-"));
    assert.throws(() => theirs.diffItems(rows), refusal);
    assert.throws(() => Sketch.build(rows, { differences: 9, namespace: theirs.namespace }).diff(theirs), refusal);
    const server = new Server(live(namespace, rows), { hint: theirs.hint });
    assert.throws(() => new Client(rows).receive(server.offer), refusal);
  }
});

test("`ecmh sync` reconciles with a server here", async (t) => {
  const set = live(namespace, lines(1, 1001));
  const address = await listen(t, (socket) => {
    const server = new Server(set, { hint: "lines" });
    socket.on("data", (chunk) => socket.write(server.receive(chunk))).write(server.offer);
  });
  assert.equal(String(await ecmh("sync", listed(t, lines(0, 1000)), address)), "< line 0\n> line 1000\n");
});

/** @param {string} url @param {import("ws").ClientOptions} options */
const through = (url, options) =>
  sync(new Client(lines(0, 1000)), /** @type {never} */ (new WebSocket(url.replace("http", "ws"), options)));

test("the relay joins the origins that it knows to `ecmh serve`, and no others", async (t) => {
  const url = await relay(t, await serve(t, lines(1, 1001)), "--origin", "https://app.example");
  for (const origin of [url, "https://app.example"]) {
    assert.deepEqual(texts(await through(url, { origin })), [["line 0"], ["line 1000"]]);
  }
  const rebound = { origin: "http://other.example", headers: { host: "other.example" } };
  for (const options of [{}, { origin: "null" }, { origin: "http://app.example" }, rebound]) {
    const [error] = await once(new WebSocket(url.replace("http", "ws"), options), "error");
    assert.match(error.message, /403/);
  }
  const paths = ["/", "/dist/core_bg.wasm", "/package.json", "/dist/..%2fbuild.js", "/dist/absent.js"];
  const statuses = await Promise.all(paths.map(async (path) => (await fetch(url + path)).status));
  assert.deepEqual(statuses, [200, 200, 404, 404, 404]);
});

test("the relay outlives a server that fails, and the page is told", async (t) => {
  const url = await relay(t, await listen(t, (socket) => socket.resetAndDestroy()));
  await assert.rejects(through(url, { origin: url }), /failed or was closed/);
  assert.equal((await fetch(url)).status, 200);
});

test("the relay passes on a server's last word", async (t) => {
  const url = await relay(t, await serve(t, lines(500, 1500), "--max-bytes", "500"));
  await assert.rejects(through(url, { origin: url }), { kind: "Limit", message: /gave up/ });
});
