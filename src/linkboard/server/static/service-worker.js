/** Showing what the server pushes, and opening its game. No page or request is cached here. */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/**
 * Bring forward a page that has this address already, or else open one.
 * @param {string} address
 */
async function bringUp(address) {
  const pages = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const page = pages.find(({ url }) => url === address);
  await (page ? page.focus() : worker.clients.openWindow(address));
}

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("push", (event) => {
  /** @type {{title: string, body: string, game: string}} */
  const { title, body, game } = event.data?.json();
  const address = new URL(`play.html?game=${game}`, worker.registration.scope).href;
  // The tag makes this replace the game's earlier notification, and `renotify` makes it heard.
  const options = { body, tag: game, renotify: true, icon: "icon-192.png", data: address };
  event.waitUntil(worker.registration.showNotification(title, options));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(bringUp(event.notification.data));
});
