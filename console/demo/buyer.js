// The buyer's routes, as a shop's own front end would call them.
import { call } from "./client.js";

/**
 * The sale and its sizes. Any other `cache` would make the browser ask every cache on the way for a fresh copy.
 * @type {(sale: string) => Promise<Shop.Reply<Shop.Status>>}
 */
export const readStatus = (sale) => call("GET", `/voucher/seckill/${sale}/status`, { cache: "default" });

/** @type {() => Promise<Shop.Reply<{serverTime: string}>>} */
export const readTime = () => call("GET", "/time");

export class Buyer {
  /** @param {string} token */
  constructor(token) {
    this.token = token;
  }

  /**
   * A win has the order's id in `orderId`. Never read it from `data`, which JavaScript rounds.
   * @type {(sale: string, quantity?: number) => Promise<Shop.Reply>}
   */
  buy = (sale, quantity = 1) => this.#call("POST", `/voucher-order/seckill/${sale}`, { body: { quantity } });

  /** @type {(sale: string, wait?: Shop.Wait) => Promise<Shop.Reply<Shop.Order>>} */
  readOrder = (sale, wait) => this.#call("GET", `/voucher-order/seckill/${sale}`, { wait });

  /**
   * The newest hundred, of all sales.
   * @type {() => Promise<Shop.Reply<Shop.Order[]>>}
   */
  readOrders = () => this.#call("GET", "/voucher-order/of/me");

  /** @type {(orderId: string) => Promise<Shop.Reply<Shop.Order>>} */
  cancel = (orderId) => this.#call("POST", `/voucher-order/${orderId}/cancel`);

  /**
   * A real shop starts its own checkout here, and its server tells seckill of the payment.
   * @type {(orderId: string) => Promise<Shop.Reply<Shop.Order>>}
   */
  pay = (orderId) => this.#call("POST", `/demo/orders/${orderId}/pay`);

  /** @type {(sale: string, quantity?: number) => Promise<Shop.Reply<Shop.Entry>>} */
  enter = (sale, quantity = 1) => this.#call("POST", `/voucher-order/seckill/${sale}/entry`, { body: { quantity } });

  /** @type {(sale: string, wait?: Shop.Wait) => Promise<Shop.Reply<Shop.Entry>>} */
  readEntry = (sale, wait) => this.#call("GET", `/voucher-order/seckill/${sale}/entry`, { wait });

  /** @type {(sale: string) => Promise<Shop.Reply<Shop.Entry>>} */
  leave = (sale) => this.#call("DELETE", `/voucher-order/seckill/${sale}/entry`);

  /**
   * @template Data
   * @param {string} method
   * @param {string} path
   * @param {{body?: object, wait?: Shop.Wait}} [options]
   * @returns {Promise<Shop.Reply<Data>>}
   */
  #call(method, path, options) {
    return call(method, path, { token: this.token, ...options });
  }
}
