// Reading an order's id from a barcode or a QR code.
import { closeButton, openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { parseId } from "./format.js";
import { callout } from "./widgets.js";
import { t } from "./words.js";

const LOOK_EVERY_MS = 150;

/**
 * A code may hold the id alone, or a text or an address with one number as long as an id.
 * @param {string} text
 */
export function orderIdIn(text) {
  const found = new Set(text.normalize("NFKC").match(/(?<!\d)\d{15,19}(?!\d)/g));
  return parseId(text.replace(/[\s-]/g, "")) ?? (found.size === 1 ? parseId([...found].join("")) : undefined);
}

/** The browser must read codes itself, and gives the camera only to a page on https. */
export const canScan = () => "BarcodeDetector" in window && "mediaDevices" in navigator;

/**
 * Shows the camera until it sees a code.
 * @returns {Promise<string | undefined>} its text, or nothing if the operator gave up
 */
export async function scanWithCamera() {
  const video = h("video", { autoplay: true, playsinline: true, "aria-label": t("till.camera") });
  const dialog = openDialog(t("till.scan"), video, h("div", { class: "actions" }, closeButton(t("cancel"))));
  /** @type {MediaStream | undefined} */
  let camera;
  try {
    video.srcObject = camera = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment" } });
    const detector = new BarcodeDetector();
    while (dialog.open) {
      const [code] = video.readyState >= video.HAVE_CURRENT_DATA ? await detector.detect(video) : [];
      if (code && dialog.open) {
        dialog.close();
        return code.rawValue;
      }
      await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY_MS));
    }
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    video.replaceWith(callout("bad", t("till.noCamera")));
  } finally {
    camera?.getTracks().forEach((track) => track.stop());
  }
  return undefined;
}
