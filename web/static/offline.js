// The service worker. It keeps one whole version of the site, so that the files always fit together.

/** scripts/build-web.sh fills this in. @type {{hash: string, files: string[]}} */
const SITE = { hash: "", files: [] };

const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

// Other sites may share the host, and with it the caches.
const PREFIX = `puzzlepipe ${scope.registration.scope} `;
const CACHE = PREFIX + SITE.hash;

async function keepSite() {
  const cache = await caches.open(CACHE);
  await cache.addAll(["./", ...SITE.files].map((file) => new Request(file, { cache: "no-cache" })));
}

/** A new version takes over when the user says so, or once no page of the old one is open. */
async function dropOldSites() {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await scope.clients.claim();
}

/** @param {Request} request What another app sends to the manifest's `share_target`. */
async function keepSharedPicture(request) {
  const picture = (await request.formData()).get("picture");
  if (picture instanceof Blob) await (await caches.open("puzzlepipe-shared")).put("shared", new Response(picture));
  return Response.redirect("./#ballsort?shared", 303);
}

/** @param {Request} request */
async function respond(request) {
  if (request.method === "POST" && request.url === `${scope.registration.scope}shared`)
    return keepSharedPicture(request);
  const kept = await caches.match(request, { cacheName: CACHE, ignoreSearch: true });
  // Some hosts redirect `index.html`, and a browser refuses a redirected response for a page.
  return kept?.redirected ? new Response(kept.body, kept) : (kept ?? fetch(request));
}

scope.addEventListener("install", (event) => event.waitUntil(keepSite()));
scope.addEventListener("activate", (event) => event.waitUntil(dropOldSites()));
scope.addEventListener("message", () => scope.skipWaiting());
scope.addEventListener("fetch", (event) => event.respondWith(respond(event.request)));
