/** The switch that asks for notifications on this device. */

import { call } from "./api.js";
import { inform } from "./dialogs.js";
import { inputById, sentenceOf } from "./dom.js";
import { about } from "./frame.js";
import { recall, remember } from "./memory.js";
import { holdBack } from "./presses.js";
import { Sequence } from "./sequence.js";

const toggle = inputById("notify");
const isSupported = "PushManager" in window && "serviceWorker" in navigator;
/** Changes take turns, or the one made as a page loads could undo a switch that came after it. */
const changes = new Sequence();

function whyUnsupported() {
  if (!isSecureContext) return "Browsers allow them only on an address that begins with https.";
  // Only Safari on an iPhone or iPad has this property.
  if ("standalone" in navigator) {
    return (
      "They need iOS 16.4 or later, and the app on your home screen." +
      " Press Share and then Add to Home Screen, and switch them on there."
    );
  }
  return "This browser has none. A private window often has none.";
}

async function pushManager() {
  await navigator.serviceWorker.register("service-worker.js");
  return (await navigator.serviceWorker.ready).pushManager;
}

/** Subscribe, or tell the server again. It may have a new key, and this browser a new library. */
async function subscribe() {
  await about;
  const manager = await pushManager();
  const key = new Uint8Array(await call("GET /api/app/push/key"));
  const earlier = await manager.getSubscription();
  const earlierKey = new Uint8Array(earlier?.options.applicationServerKey ?? []);
  if (String(earlierKey) !== String(key)) await earlier?.unsubscribe();
  const made = await manager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  const { p256dh, auth } = made.toJSON().keys ?? {};
  const body = { endpoint: made.endpoint, keys: { p256dh, auth } };
  await call("POST /api/app/push/subscribe", { body });
}

async function unsubscribe() {
  const subscription = await (await pushManager()).getSubscription();
  if (!subscription) return;
  await call("POST /api/app/push/unsubscribe", { body: { endpoint: subscription.endpoint } });
  await subscription.unsubscribe();
}

async function switchOn() {
  if (!isSupported) throw new Error(whyUnsupported());
  // Safari asks only if this is the first thing that a tap does.
  if ((await Notification.requestPermission()) !== "granted") {
    throw new Error("This browser blocks them for this site. Allow them in its settings.");
  }
  await changes.add(subscribe);
}

async function onToggle() {
  const isWanted = toggle.checked;
  try {
    await (isWanted ? switchOn() : changes.add(unsubscribe));
    remember("notify", isWanted);
  } catch (error) {
    toggle.checked = !isWanted;
    inform(`Notifications are still ${isWanted ? "off" : "on"}`, [sentenceOf(error)]);
  }
}

toggle.onchange = () => holdBack(toggle, onToggle());
toggle.checked = isSupported && recall("notify", false) && Notification.permission === "granted";
// If this fails, the next page tries again.
if (toggle.checked) changes.add(subscribe).catch(() => null);
