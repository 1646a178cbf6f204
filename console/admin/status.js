// What the service last said of its stores.

/** @type {Record<Store, string>} */
export const STORE_NAMES = { redis: "Redis", mysql: "MySQL", rabbitmq: "RabbitMQ" };
export const STORES = /** @type {Store[]} */ (Object.keys(STORE_NAMES));

/** Sends `change` after each reading. */
export const statusNews = new EventTarget();

/** @type {Partial<Status>} */
let latest = {};

export const serviceStatus = () => latest;

/** @param {Store} store */
export const isDown = (store) => latest[store] === false;

/** @param {Partial<Status>} status */
export function noteStatus(status) {
  // MySQL records a hold, and does not end it by falling silent.
  latest = { ...status, loss: status.mysql ? status.loss : latest.loss };
  statusNews.dispatchEvent(new Event("change"));
}
